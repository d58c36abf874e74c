"""Typos and run-together words: candidates, splits, their cues, and what differs between languages."""
