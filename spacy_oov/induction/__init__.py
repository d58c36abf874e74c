"""The fit as data, and all that turns words into vectors with it."""
