"""Building the shipped packs."""
