"""spaCy's entity recogniser, with a score for each entity, for any pipeline and documents of any length."""
