"""What the text around a word says of it, in the user's corpus or in one document."""
