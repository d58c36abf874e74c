"""Arrays, hashing and strings."""
