"""`assist`: trained components read the words that were meant."""
