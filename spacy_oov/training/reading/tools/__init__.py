"""Annotation tools' exports. Each is known by its own marks, and read as the tool writes it."""
