"""From a string to its vector: read, induce, revise, compose."""
