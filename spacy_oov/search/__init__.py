"""The term index, and the table words nearest to a vector."""
