"""A word's vector: the fit, its evidence, the four stages, and fitting."""
