"""Coverage, evaluation and export."""
