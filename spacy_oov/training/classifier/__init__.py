"""A text classifier: kernel ridge regression on a text's vector, its letters and its words."""
