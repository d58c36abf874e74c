"""Knowledge sources: one lexicon type, a reader per format, and graph embedding."""
