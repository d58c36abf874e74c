"""thinc layers that read induced vectors, and the papers' models."""
