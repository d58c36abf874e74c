"""Labelled data as people have it: one plain record, and a reader for each family of formats."""
