"""All that only earlier releases' files need. Importing it gives each stored format its migrations.

A migration writes down what an old file used, and puts in a part that does nothing where the file lacked one. So the
rest of the package never asks how old a file is.
"""

from spacy_oov.formats import fits, indexes, packs, vectorizers, vocabularies  # noqa: F401
