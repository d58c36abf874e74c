"""The user's own text, and the contexts of its words."""
