"""A document's one analysis: how it is stored, and how every consumer gets it."""
