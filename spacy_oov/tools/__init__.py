"""What the commands do: evaluation, coverage, export, and the files that those read."""
