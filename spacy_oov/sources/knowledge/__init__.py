"""Knowledge sources: lexicons and donor tables, their packs, and a reader per format."""
