"""Evidence from a word's letters."""
