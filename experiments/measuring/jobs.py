"""Users' jobs, each beside the plain table and the simple tool that a user would pick instead."""

import textwrap
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

from experiments.assets import asset
from experiments.command import run
from experiments.datasets import job_data
from experiments.datasets.tagging_data import Sentence, read_tagged
from experiments.results import Results, label
from experiments.rivals import simple_tools
from experiments.scoring import span_f1
from spacy_oov.pipeline.loading import expand, load_pipeline
from spacy_oov.training.reading.tags import entities_of
from spacy_oov.util.arrays import Array, dots, unit

Figures = dict[str, float]

TYPOS = {"TOEFL": "noise/toefl-spell-even.txt", "Wikipedia": "noise/wikipedia-misspellings.txt"}
ENTITIES = {
    "BC5CDR": ("entities/BC5CDR-train.tsv", "entities/BC5CDR-devel.tsv"),
    "WNUT-17": ("entities/wnut17train.conll", "entities/emerging.dev.conll"),
}
SETUPS: dict[str, dict[str, Any]] = {
    "default": {},
    "typos": {"revise": ["typos"]},
    "context": {"revise": True, "context": True},
}
# Words that are no misspellings, listed by a model for this check.
RIGHTLY_SPELT = {
    "slang": "gonna wanna gotta kinda sorta lemme gimme dunno yeah nah yep nope lol lmao omg bruh dude bro hella legit "
    "fave pics vibes meh yikes ugh awesomeness chillin nuthin ya y'all innit dope noob pwned selfie bae yolo swag",
    "British spellings": "colour honour favour neighbour labour humour flavour behaviour centre theatre litre metre "
    "fibre "
    "realise organise recognise apologise analyse paralyse travelled cancelled jewellery programme catalogue defence "
    "licence offence cheque tyre grey mould plough sceptical aluminium anaemia oestrogen paediatric manoeuvre "
    "organisation optimisation customisable prioritise tumours haemoglobin modelling labelled favourites",
}


def word_vectors(nlp: Language, words: Iterable[str]) -> Array:
    docs = nlp.pipe([Doc(nlp.vocab, words=list(words))], disable=["oov_context"])
    return unit(np.array([token.vector for token in next(iter(docs))]))


def text_vectors(nlp: Language, texts: Iterable[str]) -> Array:
    return unit(np.array([doc.vector for doc in nlp.pipe(texts)]))


def typos(plain: Language, ours: Language, pairs: Sequence[tuple[str, str]]) -> Figures:
    """The cosine with the right word's row, for misspellings that the table lacks and for those that it has."""
    wrong, right = zip(*(pair for pair in pairs if plain.vocab.has_vector(pair[1])), strict=True)
    has_row, truth = np.array([plain.vocab.has_vector(word) for word in wrong]), word_vectors(plain, right)
    guesses = {"table": word_vectors(plain, wrong), "ours": word_vectors(ours, wrong)}
    guesses["rival"] = word_vectors(plain, map(simple_tools.spell_checked, wrong))
    parts = {"missing": ~has_row, "listed": has_row}
    return {
        f"{who} {part}": dots(guess, truth)[kept].mean()
        for who, guess in guesses.items()
        for part, kept in parts.items()
    }


def harm(plain: Language, ours: Language, words: Iterable[str]) -> Figures:
    """The share of rightly spelt table words that are corrected all the same."""
    listed = sorted({word for word in words if word.isalpha() and plain.vocab.has_vector(word)})
    return {
        "words": len(listed),
        "ours": float(np.mean([bool(token._.oov_correction) for token in ours(Doc(ours.vocab, words=listed))])),
        "rival": float(np.mean([simple_tools.spell_checked(word) != word for word in listed])),
    }


def hashtags(plain: Language, ours: Language, pairs: Sequence[tuple[str, str]]) -> Figures:
    tags, readings = zip(*(pair for pair in pairs if not plain.vocab.has_vector(pair[0].lower())), strict=True)
    truth = text_vectors(plain, map(str.lower, readings))
    guesses = {
        "as written": word_vectors(ours, tags),
        "lower": word_vectors(ours, map(str.lower, tags)),
        "rival": text_vectors(plain, map(simple_tools.split_by_frequency, tags)),
    }
    return {who: dots(guess, truth).mean() for who, guess in guesses.items()}


def abbreviations(plain: Language, ours: Language, abstracts: Sequence[dict[str, Any]]) -> Figures:
    """How often a recurring abbreviation's last mention is nearest to its own long form, among all long forms."""
    forms = sorted({form.lower() for abstract in abstracts for form in abstract["abbreviations"].values()})
    texts = [abstract["text"] for abstract in abstracts]
    cases = [
        (doc[places[-1]], ours_doc[places[-1]], forms.index(form.lower()))
        for abstract, doc, ours_doc in zip(abstracts, plain.pipe(texts), ours.pipe(texts), strict=True)
        for short, form in abstract["abbreviations"].items()
        if len(places := [token.i for token in doc if token.text == short]) > 1
    ]
    mentions, our_mentions, truth = zip(*cases, strict=True)

    def accuracy(items: Iterable[Any], nlp: Language) -> float:
        return float(
            np.mean((np.array([item.vector for item in items]) @ text_vectors(nlp, forms).T).argmax(1) == truth)
        )

    by_rule = map(simple_tools.words_before_bracket, mentions)
    return {"table": accuracy(mentions, plain), "rival": accuracy(by_rule, plain), "ours": accuracy(our_mentions, ours)}


def linear_tagger(nlp: Language, train: Sequence[Sentence], test: Sequence[Sentence]) -> float:
    """Span F1 of logistic regression on the vectors of a word and its two neighbours, and its capitals."""

    def features(sentences: Sequence[Sentence]) -> Array:
        rows = []
        for doc in nlp.pipe(Doc(nlp.vocab, words=[word for word, _ in sentence]) for sentence in sentences):
            own = unit(np.array([token.vector for token in doc]))
            edge, capitals = np.zeros_like(own[:1]), np.array([(token.is_title, token.is_upper) for token in doc])
            rows.append(np.hstack([np.vstack([edge, own[:-1]]), own, np.vstack([own[1:], edge]), capitals], dtype="f"))
        return np.vstack(rows)

    model = LogisticRegression(C=10, max_iter=150).fit(features(train), [tag for s in train for _, tag in s])
    return span_f1(
        entities_of(model.predict(features(test)).tolist()), entities_of([tag for s in test for _, tag in s])
    )


def jobs(data: Path, out: Path, model: str = "en_core_web_lg") -> None:
    """Score each job with the settings that it calls for."""
    results, path = Results(out, {"model": label(model)}), partial(asset, data)
    plain = load_pipeline(model, trained=False)

    @cache
    def ours(setup: str) -> Language:
        nlp = load_pipeline(model, trained=False)
        expand(nlp, revise=SETUPS[setup].get("revise"))
        if SETUPS[setup].get("context"):
            nlp.add_pipe("oov_context")
        return nlp

    def measure(key: str, job: Any, setup: str, *inputs: object) -> None:
        results.get(f"{key}/{setup}", lambda: job(plain, ours(setup), *inputs))

    tagged = {name: [read_tagged(path(file)) for file in files] for name, files in ENTITIES.items()}
    edited = tagged["BC5CDR"][1] + read_tagged(path("tagging/GENIA-pos/devel.tsv"))
    people = [word for s in tagged["WNUT-17"][0] for word, tag in s if tag != "O" and word.istitle()]
    spelt = {"edited text": [word for sentence in edited for word, _ in sentence], "names": people}
    for name, words in (spelt | {name: words.split() for name, words in RIGHTLY_SPELT.items()}).items():
        measure(f"harm/{name}", harm, "typos", words)
    measure("hashtags", hashtags, "default", job_data.read_hashtags(path("hashtags/dev_corrected.tsv")))
    abstracts = job_data.read_abstracts(path("abbreviations/ab3p-even.jsonl"))
    wrapped = [
        abstract | {"text": textwrap.fill(abstract["text"], 72, break_on_hyphens=False)} for abstract in abstracts
    ]
    for name, texts in (("abbreviations", abstracts), ("wrapped abbreviations", wrapped)):
        measure(name, abbreviations, "context", texts)
    for name, parts in tagged.items():
        results.get(f"entities/{name}/table", partial(linear_tagger, plain, *parts))
        for setup in ("default", "context"):
            measure(f"entities/{name}", lambda _, nlp, *inputs: linear_tagger(nlp, *inputs), setup, *parts)


if __name__ == "__main__":
    run(jobs)
