"""Right words that look wrong, for the corrector to train on: names and codes, where real text has such."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

from experiments.assets import asset
from experiments.building.corrector_data import DETERMINER, Group, listed_mistakes
from experiments.building.english_words import listed_typos
from experiments.building.speller_data import coined_from
from experiments.datasets import planted_typos as planted
from experiments.datasets.job_data import read_intents
from experiments.datasets.planted_typos import WORD, Marked, plant
from experiments.datasets.tagging_data import read_tagged
from spacy_oov.sources.knowledge.word_lists import commonest
from spacy_oov.spelling.chat import listed_forms

_WEB = "tagging/ud-ewt/en_ewt-ud-train.conllu"
T = TypeVar("T")
_SHARES = {"people": 1.0, "places": 5.0, "drugs": 2.0, "brands": 1.0, "coined": 0.7}
_CODE = re.compile(r"[A-Za-z]\d\d?|\d{1,3}[A-Za-z]?")


class Slot(NamedTuple):
    """A place in a sentence."""

    before: list[str]
    own: list[str]
    after: list[str]

    def around(self, filling: str, rng: random.Random) -> tuple[str, str, str]:
        """Half of the time with only a few words on each side, as in a message or a form."""
        before, after = self.before, self.after
        if rng.random() < 0.5:
            before, after = before[-rng.randint(2, 7) :], [*after[: rng.randrange(4)], *rng.choice([[], ["."]])]
        return "".join(word + " " for word in before), filling, "".join(" " + word for word in after)


def name_groups(data: Path, names: dict[str, list[str]]) -> Iterator[Group]:
    """`names` holds them by their kind."""
    rng, typos = random.Random(0), listed_typos()
    web = _web_sentences(data)
    tagged = [read_tagged(asset(data, f"entities/{name}")) for name in ("BC5CDR-train.tsv", "wnut17train.conll")]
    proper = _slots(web, lambda word, tag: tag == "PROPN")
    slots = [*proper, *(slot for part in tagged for slot in _slots(part, lambda word, tag: tag != "O")[::2])]
    nouns = _slots(web, lambda word, tag: tag == "NOUN")
    slots += nouns[::8]
    slots = [slot for slot in slots if not listed_mistakes(" ".join([*slot.before, *slot.after]), typos)]
    names = names | {
        "coined": [coined_from(word, rng).title() for word in commonest("en", 20_000)[500:] if len(word) > 4]
    }

    def drawn(count: int) -> list[str]:
        found = (rng.choice(names[kind]) for kind in rng.choices(list(_SHARES), list(_SHARES.values()), k=count))
        found = (f"{rng.choice(names['people'])} {name}" if rng.random() < 0.15 else name for name in found)
        return [name for name in found if not listed_mistakes(name, typos)]

    def some(items: Sequence[T], most: int) -> list[T]:
        return rng.sample(items, min(len(items), most))

    def placed(fillings: Sequence[str], places: Sequence[Slot]) -> list[str]:
        return ["".join(rng.choice(places).around(filling, rng)) for filling in fillings]

    def right(name: str, texts: Sequence[str], weight: float) -> Group:
        return Group(name, [Marked(text, {}) for text in texts], weight, is_tokenized=True)

    yield right("names", placed(drawn(16_000), slots), 0.42)
    yield right("names, lower case", [text.lower() for text in placed(drawn(20_000), slots)], 0.17)
    yield right("names, alone", drawn(16_000), 0.42)
    yield Group("names, planted", [_misspelt(slot, rng) for slot in some(proper, 3_000)], 0.2, is_tokenized=True)
    # Else a short text, or an odd word in a noun's place, would by itself be a sign of a name.
    yield Group("nouns, planted", [_misspelt(slot, rng) for slot in some(nouns, 9_000)], 0.35, is_tokenized=True)
    yield right("terms, alone", [name.lower() for name in some(names["drugs"], 6_000)], 0.3)
    yield right("as chat: names", placed(_chat_as_names(names["people"], names["places"], rng), proper), 0.5)
    codes = [item.form for item in listed_forms() if _CODE.fullmatch(item.form)]
    numbered = [slot for slot in _slots(web, lambda word, tag: bool(_CODE.fullmatch(word))) if slot.before]
    yield right(
        "as chat: codes", placed([rng.choice([c, c.upper()]) for c in rng.choices(codes, k=900)], numbered), 0.3
    )
    questions = [
        text for text, _ in read_intents(asset(data, "intents/banking77-train.csv")) if DETERMINER.search(text)
    ]
    modified = [re.sub(r"\b(?:an?|the) ", f"\\g<0>{rng.choice(codes)} ", text, count=1) for text in questions[::12]]
    yield Group("as chat: codes", [Marked(text, {}) for text in modified], 0.3)


def _web_sentences(data: Path) -> list[list[tuple[str, str]]]:
    """Those without a marked mistake: words with their universal tags."""
    blocks = [block for block in asset(data, _WEB).read_text("utf8").split("\n\n") if "Typo=Yes" not in block]
    rows = ([line.split("\t") for line in block.splitlines()] for block in blocks)
    return [[(row[1], row[3]) for row in sentence if row[0].isdigit()] for sentence in rows]


def _slots(sentences: Sequence[Sequence[tuple[str, str]]], is_inside: Callable[[str, str], bool]) -> list[Slot]:
    """One for each run of the words that pass."""
    slots = []
    for sentence in sentences:
        words, start = [word for word, _ in sentence], 0
        for is_slot, run in groupby(is_inside(*pair) for pair in sentence):
            end = start + len(list(run))
            if is_slot:
                slots.append(Slot(words[:start], words[start:end], words[end:]))
            start = end
    return slots


def _misspelt(slot: Slot, rng: random.Random) -> Marked:
    """With a slip in the slot's own words."""
    before, name, after = slot.around(" ".join(slot.own), rng)
    wrong = plant(name, 0, {planted.slip: 1}, rng, int(any(len(word) > 4 for word in WORD.findall(name))))
    right = {(start + len(before), end + len(before)): meant for (start, end), meant in wrong.right.items()}
    return Marked(before + wrong.text + after, right)


def _chat_as_names(people: Sequence[str], places: Sequence[str], rng: random.Random) -> list[str]:
    """A chat form as a surname, a forename or a brand; and a short one as the particle of a name."""
    forms = [item.form for item in listed_forms() if item.form.isalpha() and len(item.form) > 1]
    forms += [word[:-1] for word in commonest("en", 3_000) if word.endswith("ing")]
    particles = [item.form for item in listed_forms() if item.log_odds is not None and len(item.form) == 2]
    found = []
    for form in rng.choices(forms, k=2_500):
        first, last, name = rng.choice(people), rng.choice(places).split()[0], form.title()
        found += rng.choices(
            [f"{first} {name}", f"{name} {last}", name, f"{first} {rng.choice(particles)} {last}"], k=2
        )
    return found
