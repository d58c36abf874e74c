"""Build the shipped file of emoji keywords from a copy of the Unicode CLDR's JSON data."""

from experiments.command import run
from spacy_oov.sources.knowledge.build.emoji import write_keywords

if __name__ == "__main__":
    run(write_keywords)
