"""The two papers' neural models, as registered architectures."""
