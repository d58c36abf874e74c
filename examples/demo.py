"""What `nlp.add_pipe("oov_vectors")` gives a blank English pipeline, with nothing to download."""

import spacy

# A sentence, a word of it that spaCy's tables lack, and a word to compare that with.
CASES = [
    ("The numbat startled a reflexologist.", "numbat", "marsupial"),
    ("The numbat startled a reflexologist.", "reflexologist", "therapist"),
    ("I read it in the newsspaper.", "newsspaper", "newspaper"),
    ("The bronchoalveolar lavage was clear.", "bronchoalveolar", "lung"),
    ("That gig was amaaaazinggg!", "amaaaazinggg", "wonderful"),
    ("Who wants 🍕 tonight?", "🍕", "pasta"),
]


def main() -> None:
    nlp = spacy.blank("en")
    nlp.add_pipe("oov_vectors")
    nlp.add_pipe("oov_context")
    print(f"{'':5} {'source':9} similarity of")
    for sentence, word, other in CASES:
        token = next(token for token in nlp(sentence) if token.text == word)
        print(f'{token.similarity(nlp.vocab[other]):5.2f} {token._.oov_source:9} {word} and {other}, in "{sentence}"')
    print(nlp("Teh paymnet to my acount was de clined.")._.oov_corrected)


if __name__ == "__main__":
    main()
