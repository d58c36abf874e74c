"""Speed and memory. Not part of the package."""
