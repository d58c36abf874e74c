"""The papers' tables, and the ablation."""
