"""Public data, and text of our own making, as the experiments read it."""
