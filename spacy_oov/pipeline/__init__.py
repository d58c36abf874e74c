"""spaCy's objects, in three parts: the table, `oov_context` and `assist`."""
