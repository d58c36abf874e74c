"""What spaCy sees: the components, the `Vectors` subclass and the token attributes."""
