"""The senses and forms of a Wiktionary entry that only point at another word."""

import re
from enum import Enum, auto
from typing import Any

from rapidfuzz.fuzz import ratio


class Pointer(Enum):
    MISSPELLING = auto()
    INFLECTION = auto()
    VARIANT = auto()


# Where a sense has no `form_of` or `alt_of`, its English gloss may still point. It then opens with nothing but the
# words of grammar, which tells "Plural of goose" from "An intense form of anger" and "Indicative of disease".
_OPENING = re.compile(r"(an? |the )?((?:[\w/-]+,? ){1,9}?)of ([^.,;:(“\[]{1,60}?) ?(?:[.,;:(“\[]|$)", re.IGNORECASE)
_INFLECTED = frozenset("plural participle tense gerund singular comparative superlative past inflection".split())
_VARIED = frozenset("spelling synonym abbreviation initialism acronym clipping contraction".split())
_KINDS_OF_FORM = frozenset(
    "alternative alternate obsolete archaic dated nonstandard standard rare uncommon informal dialectal".split()
)
_GRAMMAR = (
    _INFLECTED
    | _VARIED
    | _KINDS_OF_FORM
    | set(
        """misspelling form and or simple present first second third person indicative subjunctive imperative degree
        masculine feminine neuter nominative genitive dative accusative common eye dialect pronunciation letter case
        british american english us uk commonwealth canadian australian oxford non deliberate censored syllabic
        superseded""".split()
    )
)
_AMBIGUOUS = {"form", "contraction", "clipping", "past"}  # after an article, these open definitions
_LEAST_LIKENESS = 40  # of a form with its lemma, in percent


def pointer(sense: dict[str, Any], tags: list[str], gloss: str) -> tuple[Pointer, str] | None:
    """How the sense points at another word, and that word.

    >>> [pointer({}, [], gloss) for gloss in ("A rare form of leukemia.", "Rare form of colour.")]
    [None, (<Pointer.VARIANT: 3>, 'colour')]
    """
    for key, kind in (("form_of", Pointer.INFLECTION), ("alt_of", Pointer.VARIANT)):
        if sense.get(key):
            misspelt = "misspelling" in tags or gloss.lower().startswith("misspelling")
            return Pointer.MISSPELLING if misspelt else kind, sense[key][0].get("word", "")
    match = _OPENING.match(gloss) if " of " in gloss else None
    if not match:
        return None
    article, opening, target = match.groups()
    words = re.findall(r"\w+", opening.lower())
    is_phrase = target.count(" ") > 3 or re.match(r"(an?|the) .", target)
    if (
        is_phrase
        or not _GRAMMAR.issuperset(words)
        or (article and words[-1] in _AMBIGUOUS and not _INFLECTED & {*words[:-1]})
    ):
        return None
    if "misspelling" in (*words, *tags):
        return Pointer.MISSPELLING, target
    if _INFLECTED.intersection(words) or "person" in words:
        return Pointer.INFLECTION, target
    return (Pointer.VARIANT, target) if (_VARIED | _KINDS_OF_FORM).intersection(words) else None


def inflected_word(form: str, lemma: str) -> str:
    """The lemma's own word in a form that comes with a pronoun, an article or an auxiliary; or "".

    >>> [inflected_word(*pair) for pair in [("je mangerais", "manger"), ("j'aime", "aimer"), ("gehe aus", "ausgehen")]]
    ['mangerais', 'aime', '']
    """
    words = re.split(r"[ /]+|(?<=\b[jlmts])['’]|(?<=\bqu)['’]", form.strip("!"))
    if len(words) == 1 or " " in lemma:
        return form
    best = max(words, key=lambda word: ratio(word.lower(), lemma.lower()))
    if best != words[-1] and lemma.startswith(words[-1]):
        return ""  # a separable verb, whose first word alone is another verb
    return best if ratio(best.lower(), lemma.lower()) >= _LEAST_LIKENESS else ""
