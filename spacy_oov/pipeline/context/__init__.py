"""`oov_context`, and what a document holds of ours: its vectors and its attributes."""
