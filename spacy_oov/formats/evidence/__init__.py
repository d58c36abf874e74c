"""Kinds of evidence that only fits of format 1 hold. They are never fitted anew, and must not change."""
