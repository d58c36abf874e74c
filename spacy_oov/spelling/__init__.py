"""What was meant: a language's words, the speller's proposals, and a document's edits."""
