"""Arrays, hashing, text, files and progress."""
