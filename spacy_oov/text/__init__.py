"""Several words at once, on strings and arrays: weights, the mean, phrases, abbreviations and contexts."""
