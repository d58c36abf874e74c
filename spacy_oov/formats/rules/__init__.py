"""How fits of formats 1 to 3 correct a document. Models that were trained on them depend on every number here."""
