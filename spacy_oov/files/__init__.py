"""Users' files, read and rewritten, and the form in which we store our own."""
