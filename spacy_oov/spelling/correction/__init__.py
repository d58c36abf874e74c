"""A document's edits: what is no prose, the candidates, their cues, and the scorer that decides among them."""
