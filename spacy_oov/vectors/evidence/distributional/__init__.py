"""Evidence from how a word is used: in the user's corpus, or according to another table."""
