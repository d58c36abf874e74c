"""Evidence from WordNet, dictionaries, ontologies and glossaries."""
