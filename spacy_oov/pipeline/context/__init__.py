"""`oov_context`, and what a document holds of ours: its overlay, its edits and its attributes."""
