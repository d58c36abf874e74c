"""`oov_vectors`, and the `Vectors` subclass that answers for missing words."""
