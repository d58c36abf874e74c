"""Writing the results' pages from the metrics."""
