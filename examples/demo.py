"""Before and after `nlp.add_pipe("oov_vectors")`, on en_core_web_lg."""

import warnings

import spacy

# A sentence, a word of it that the table lacks, and a word to compare that with.
CASES = [
    ("The numbat startled a reflexologist.", "numbat", "marsupial"),
    ("The numbat startled a reflexologist.", "reflexologist", "therapist"),
    ("I read it in the newsspaper.", "newsspaper", "newspaper"),
    ("The bronchoalveolar lavage was clear.", "bronchoalveolar", "lung"),
    ("That gig was amaaaazinggg!", "amaaaazinggg", "wonderful"),
    ("Who wants 🍕 tonight?", "🍕", "pasta"),
]


def main() -> None:
    nlp = spacy.load("en_core_web_lg")

    def measure(sentence: str, word: str, other: str) -> tuple[float, str]:
        token = next(token for token in nlp(sentence) if token.text == word)
        return token.similarity(nlp.vocab[other]), token._.oov_source

    with warnings.catch_warnings(action="ignore"):  # spaCy warns of each empty vector
        before = [measure(*case)[0] for case in CASES]
    nlp.add_pipe("oov_vectors")
    print(f"{'before':>6} {'after':>6}  {'source':9} similarity of")
    for (sentence, word, other), old in zip(CASES, before, strict=True):
        new, source = measure(sentence, word, other)
        print(f'{old:6.2f} {new:6.2f}  {source:9} {word} and {other}, in "{sentence}"')


if __name__ == "__main__":
    main()
