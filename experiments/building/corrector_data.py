"""What the corrector trains on. All of it has a licence that lets us ship what is learned.

Most of it is right text, since most text is. A group's `weight` scales it to the share that it has in use: planted
mistakes are drawn far more often than they occur, so that there are enough to learn from.
"""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from experiments.assets import asset, nltk_corpus
from experiments.building.english_words import listed_typos, word_counts
from experiments.building.speller_data import like_real, real_typos
from experiments.datasets import planted_typos as planted
from experiments.datasets.job_data import read_intents
from experiments.datasets.manuals import technical_texts
from experiments.datasets.planted_typos import WORD, Marked, Mistake, plant
from experiments.datasets.running_text import read_checked
from experiments.datasets.tagging_data import read_tagged
from spacy_oov.spelling.chat import listed_forms

# By spaCy's code: nltk's parts of Europarl.
EUROPARL = {
    "da": "danish",
    "de": "german",
    "el": "greek",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
    "sv": "swedish",
}
DETERMINER = re.compile(r"\b(?:the|my|our|your) ")
_VARIABLE = re.compile(r"(?<=[\s(])[ijxnkmpt](?=[\s,.)])")


class Group(NamedTuple):
    name: str
    texts: list[Marked]
    weight: float
    is_tokenized: bool = False  # its tokens are what spaces part
    unheard: Counter[str] | None = None  # the counts of jargon without its own source, which would give it away


def is_unseen(meant: str) -> bool:
    """The real misspellings of one word in four are kept out of training."""
    return zlib.crc32(meant.lower().encode()) % 4 == 0


def real_pairs(data: Path) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """codespell's and TOEFL's, to train on."""
    listed = [pair for pair in listed_typos().items() if pair[0].isalpha() and pair[1].isalpha()]
    learners = real_typos(data)[0]
    return [pair for pair in listed if not is_unseen(pair[1])], [pair for pair in learners if not is_unseen(pair[1])]


def english_groups(data: Path, debian: Path) -> Iterator[Group]:
    rng, typos, (listed, learners) = random.Random(0), listed_typos(), real_pairs(data)
    manuals, web = technical_texts(debian), _web_sentences(data)
    questions = [text.strip() for text, _ in read_intents(asset(data, "intents/banking77-train.csv"))]
    abstracts, tweets = (
        [" ".join(word for word, _ in sentence) for sentence in read_tagged(asset(data, f"entities/{name}"))]
        for name in ("BC5CDR-train.tsv", "wnut17train.conll")
    )
    everyday = [*web, *questions[::2], *_paragraphs(web, rng)]
    common = [word for word in word_counts([*everyday, *abstracts]) if len(word) > 3]
    by_ear = planted.from_list([(wrong, right or "") for wrong, right in like_real(common * 3, learners, rng)])
    real = planted.from_list(listed, planted.slip)
    spaces: dict[Mistake, float] = {planted.run_together: 0.5, planted.cut: 0.5, planted.moved_space: 0.25}
    typing = spaces | {real: 7, planted.slip: 2, planted.scanned: 0.3}
    learning = typing | {planted.from_list(learners, by_ear): 5, by_ear: 3}
    forms = list(listed_forms())
    chat = planted.from_list([(item.form, item.meant) for item in forms if (item.log_odds or 0) > -1])
    rare_chat = planted.from_list([(item.form, item.meant) for item in forms])
    chatting = {chat: 5, rare_chat: 1, planted.apostrophe: 3, planted.slip: 0.1}

    def as_found(texts: Sequence[str], known: dict[str, str] = typos) -> list[Marked]:
        return [Marked(text, listed_mistakes(text, known)) for text in texts]

    def with_planted(
        texts: Sequence[str], count: int, rates: list[float], mistakes: dict[Mistake, float]
    ) -> list[Marked]:
        chosen = [text for text in rng.choices(texts, k=count) if not listed_mistakes(text, typos)]
        return [
            plant(_recased(text, rng), rate := rng.choice(rates), mistakes, rng, int(rate < 0.1)) for text in chosen
        ]

    counts = {name: word_counts(texts) for name, texts in manuals.items()}
    total = sum(counts.values(), Counter[str]())
    for name, texts in manuals.items():
        others = total - counts[name] - sum((counts[kin] for kin in _KIN.get(name, ())), Counter[str]())
        texts = rng.sample(texts, min(len(texts), 9_000 if name == "docstrings" else 4_500))
        yield Group("manuals", as_found(texts), 1.0, unheard=others)
        yield Group("manuals, planted", with_planted(texts, 1_200, [0], typing), 0.12, unheard=others)
    maths = [text for texts in manuals.values() for text in texts if _VARIABLE.search(text)]
    renamed = [_VARIABLE.sub(rng.choice("uurrynbcdw"), text) for text in rng.sample(maths, min(len(maths), 2_500))]
    yield Group("variables", as_found(renamed), 0.8)
    yield Group("abstracts", as_found([*abstracts, *_paragraphs(abstracts, rng)]), 1.0, is_tokenized=True)
    yield Group("abstracts, planted", with_planted(abstracts, 2_000, [0], typing), 0.1)
    yield Group("web", _marked_web(data, typos), 2.0, is_tokenized=True)
    slang = {item.form: item.meant for item in forms if item.log_odds is None or item.log_odds > 0}
    yield Group("tweets", as_found(tweets, typos | slang), 2.0, is_tokenized=True)
    yield Group("everyday", as_found([_recased(text, rng) for text in everyday]), 1.0)
    yield Group("everyday, planted", with_planted(everyday, 14_000, [0, 0, 0, 0.03, 0.1, 0.2], learning), 0.35)
    # Text that was pasted or scanned has many such mistakes together.
    yield Group("spaces, planted", with_planted(everyday, 4_000, [0.05, 0.15, 0.25], spaces), 0.2)
    yield Group("chat, planted", with_planted([*everyday, *tweets], 7_000, [0.3, 0.6, 1], chatting), 0.25)
    yield Group(
        "apostrophes", with_planted([t for t in everyday if "'" in t], 1_500, [1], {planted.apostrophe: 1}), 0.6
    )
    rare = [word for texts in (abstracts, tweets, manuals["docstrings"]) for word in word_counts(texts)]
    lone = [rng.choice([word, word, word.title()]) for word in rare]
    yield Group("lone words", as_found(lone), 0.3, unheard=total - counts["docstrings"])
    running = WORD.findall(" ".join([*everyday, *abstracts]))
    alone = learning | dict.fromkeys(spaces, 0.2) | {planted.scanned: 2}
    yield Group("lone words, planted", with_planted([w for w in running if len(w) > 4], 7_000, [0], alone), 0.3)
    foreign = [text for lang in EUROPARL if lang != "el" for text in rng.sample(europarl(lang), 250)]
    shortened = [" ".join(text.split()[: rng.randint(4, 20)]) for text in foreign]
    bare = [plant(text, rng.randrange(2), {planted.without_accents(""): 1}, rng).text for text in shortened]
    yield Group("foreign", [Marked(text, {}) for text in bare], 1.0)
    yield Group("acronyms", as_found(with_acronyms(everyday, [*abstracts, *manuals["docstrings"]])), 0.5)
    yield Group("variables in clauses", as_found(with_variables(maths)), 0.3)


def with_variables(texts: Sequence[str]) -> list[str]:
    """Short clauses, where nothing but its neighbours tells a variable from a chat form."""
    rng, clauses = random.Random(0), (part for text in texts for part in re.split(r"[.,;:] ", text))
    short = [clause for clause in clauses if clause.count(" ") < 14 and _VARIABLE.search(clause)]
    return [_VARIABLE.sub(rng.choice("uuurrynbcdw"), clause) for clause in short]


def with_acronyms(texts: Sequence[str], technical: Sequence[str]) -> list[str]:
    """Everyday text as a workplace writes it, with acronyms that no list has."""
    rng, acronyms = random.Random(0), sorted(set(re.findall(r"\b[A-Z]{3,5}\b", " ".join(technical))))
    chosen = rng.sample([text for text in texts if DETERMINER.search(text)], 2_500)
    return [DETERMINER.sub(f"\\g<0>{rng.choice(acronyms)} ", text, 1) for text in chosen]


# Manuals that share their jargon.
_KIN = {"docstrings": ["python3.11"], "python3.11": ["docstrings"], "clang-14": ["llvm-14-doc"]}


def europarl(lang: str) -> list[str]:
    corpus = nltk_corpus("europarl_raw", EUROPARL[lang])
    lines = (" ".join(line.split()) for line in corpus.raw().splitlines())
    return [re.sub(r"(?<=\w') | (?=[,.;:?!)])", "", line) for line in lines if line.count(" ") > 4]


def _web_sentences(data: Path) -> list[str]:
    """Those of EWT that have no marked mistake, as they were written."""
    blocks = asset(data, "tagging/ud-ewt/en_ewt-ud-train.conllu").read_text("utf8").split("\n\n")
    return [found[1] for block in blocks if "Typo=Yes" not in block and (found := re.search("# text = (.*)", block))]


def _marked_web(data: Path, typos: dict[str, str]) -> list[Marked]:
    marked = []
    for sentence in read_checked(asset(data, "tagging/ud-ewt/en_ewt-ud-train.conllu")):
        text, start = " ".join(word for word, _ in sentence), 0
        right = listed_mistakes(text, typos)
        for word, meant in sentence:
            right |= {(start, start + len(word)): meant} if meant != word else {}
            start += len(word) + 1
        marked.append(Marked(text, right))
    return marked


def listed_mistakes(text: str, known: dict[str, str]) -> dict[tuple[int, int], str]:
    return {match.span(): known[match[0].lower()] for match in WORD.finditer(text) if match[0].lower() in known}


def _paragraphs(sentences: Sequence[str], rng: random.Random) -> list[str]:
    return [" ".join(sentences[i : i + rng.randint(2, 12)]) for i in range(0, len(sentences), 20)]


def _recased(text: str, rng: random.Random) -> str:
    """Some people use no capitals, and some shout a word."""
    if (draw := rng.random()) < 0.05:
        return WORD.sub(lambda word: word[0].upper() if len(word[0]) > 4 and rng.random() < 0.4 else word[0], text)
    return text.lower() if draw < 0.25 else text
