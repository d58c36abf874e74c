"""The user's corpus: its tokens, its words and phrases, and what stands around them."""
