"""Searching for better constants, on tuning data alone."""
