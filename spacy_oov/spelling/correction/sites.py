"""The places in a document where something else may be meant, and the cues to each option there."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from spacy_oov.spelling.correction.edits import Kind, Tokens
from spacy_oov.spelling.correction.lookups import Lookups
from spacy_oov.spelling.correction.neighbours import APOSTROPHES, spanning_options
from spacy_oov.spelling.correction.prose import not_prose
from spacy_oov.spelling.correction.words import UNKNOWN, Cues, Option, Word, log_prob_of
from spacy_oov.spelling.word_pairs import BOUNDARY
from spacy_oov.util.text import fold, is_letters

_WINDOW = 7  # tokens on each side, which stand for the sentence
_FEW_WORDS = 10  # a share among fewer words than this says little
_LONG_LIST = 80_000  # strings; wordfreq's short lists stop at one in a million
_SENTENCE_ENDS = frozenset('.!?…:"“([•*।؟\n')
_DETERMINERS = frozenset("the a an my your our his her its their this these those some any each every no".split())
_QUOTES = frozenset("\"'“”‘’„«»")


class Site(NamedTuple):
    text: int
    token: int
    options: list[Option]
    cues: list[Cues]  # per option


def find_sites(texts: Sequence[Tokens], known: Mapping[str, Word], lookups: Lookups) -> list[Site]:
    """`known` has all the texts' words."""
    sites: list[Site] = []
    pairs: list[list[tuple[str, str]]] = []
    for number, text in enumerate(texts):
        words = [known[word] for word in text.words]
        options = {i: list(word.options) for i, word in enumerate(words) if word.options}
        for i, option in spanning_options(text, words, lookups):
            options.setdefault(i, []).append(option)
        if not options:
            continue
        document = _Document(text, words, lookups)
        for i, found in sorted(options.items()):
            allowed = [option for option in found if document.may_edit(i, option)]
            if allowed:
                shared = document.site_cues(i)
                sites.append(Site(number, i, allowed, [shared | document.option_cues(i, item) for item in allowed]))
                pairs += [document.pairs(i, option) for option in allowed]
    _add_pair_cues([cues for site in sites for cues in site.cues], pairs, lookups)
    for site in sites:
        _add_leads(site)
    return sites


_PAIR_CUES = ["pair: meant, left", "pair: meant, right", "pair: typed, left", "pair: typed, right"]
_PAIR_CUES += ["pair: meant, inside", "pair: typed, inside"]


def _add_pair_cues(cues: list[Cues], pairs: list[list[tuple[str, str]]], lookups: Lookups) -> None:
    """All at once, which is far quicker."""
    distinct = list({pair for own in pairs for pair in own if all(pair)})
    scores = dict(zip(distinct, lookups.vocabulary.word_pairs.scores(distinct, lookups.vocabulary.known), strict=True))
    for found, own in zip(cues, pairs, strict=True):
        found.update(zip(_PAIR_CUES, [scores.get(pair, 0.0) for pair in own], strict=True))


def _add_leads(site: Site) -> None:
    """How much better than its site's best other option each goes with the neighbours."""
    fits = [cues["pair: meant, left"] + cues["pair: meant, right"] for cues in site.cues]
    for i, cues in enumerate(site.cues):
        cues["pair: lead"] = fits[i] - max(fits[:i] + fits[i + 1 :], default=fits[i])


class _Document:
    def __init__(self, text: Tokens, words: Sequence[Word], lookups: Lookups) -> None:
        self._text = text
        self._words = words
        self._lookups = lookups
        self._starts = [0, *accumulate(len(word) + space for word, space in zip(*text, strict=True))]
        written = text.text
        self._is_code = not_prose(written, lookups.protected.spans(written))
        self._counts = Counter(word.form for word in words)
        in_prose = (~self._is_code[self._starts[:-1]]).tolist()
        self._is_prose = [is_prose and is_letters(word) for word, is_prose in zip(text.words, in_prose, strict=True)]
        prose = [word for word, is_prose in zip(words, self._is_prose, strict=True) if is_prose]
        self._size = len(prose)
        self._suspicion = sum(word.suspicion for word in prose)
        self._chat = sum(word.is_chat for word in prose)
        self._cues = {
            "document: size": math.log1p(min(len(prose), _FEW_WORDS**2)),
            "document: code": float(self._is_code.mean()) ** 0.5,
            "document: special letters": (sum(not w.form.isascii() for w in prose) / (len(prose) + _FEW_WORDS)) ** 0.5,
            "document: lower case": written.islower(),
            "has word pairs": bool(lookups.vocabulary.word_pairs),
            "dictionary: gaps": lookups.vocabulary.dictionary.gaps,
            "has a dictionary": bool(len(lookups.vocabulary.dictionary.words)),
            "dictionary: knows rare usage": len(lookups.vocabulary.dictionary.usage.keys) > _LONG_LIST,
            "language: compounds": morphology.compounding if (morphology := lookups.vocabulary.morphology) else 0.0,
        }

    def may_edit(self, i: int, option: Option) -> bool:
        (words, spaced) = self._text
        first = i - option.before
        end = i + option.after + 1
        if self._is_code[self._starts[first] : self._starts[end - 1] + len(words[end - 1])].any():
            return False
        if option.kind == Kind.CHAT and len(words[i]) == 1 and i and words[i - 1][-1].isdigit():
            return False  # a unit
        own = self._lookups.own_forms
        if end - first > 1 and any(word in self._lookups.protected or fold(word) in own for word in words[first:end]):
            return False
        before = words[first - 1][-1] if first and not spaced[first - 1] else " "
        after = words[end] if end < len(words) and not spaced[end - 1] else " "
        if after in APOSTROPHES and before not in _QUOTES and not words[end - 1].endswith("s"):
            return False  # the apostrophe stands for what is missing: runnin'
        # A piece of a word that the tokenizer has cut is no word itself.
        return not before.isalnum() and not after[0].isalnum()

    def site_cues(self, i: int) -> Cues:
        (tokens, spaced) = self._text
        word = self._words[i]
        window = [j for j in range(max(i - _WINDOW, 0), min(i + _WINDOW + 1, len(tokens))) if j != i]
        near = [j for j in window if self._is_prose[j]]
        unlisted = [self._words[j] for j in near if not self._words[j].is_word]
        before, after = tokens[i - 1] if i else BOUNDARY, tokens[i + 1] if i + 1 < len(tokens) else BOUNDARY
        is_english = bool(self._lookups.vocabulary.word_pairs)
        count = self._counts[word.form]
        size = self._size + _FEW_WORDS
        others = len(near) + 1
        return self._cues | dict(word.cues) | {
            "typed: length": math.log(len(tokens[i])),
            "typed: is a word": word.is_word,
            "typed: frequency": word.log_prob - UNKNOWN,
            "typed: foreign": word.is_foreign,
            "typed: title case": tokens[i].istitle(),
            "typed: upper case": tokens[i].isupper(),
            "typed: lower case": tokens[i].islower(),
            "typed: all letters": is_letters(tokens[i]),
            "recurs": math.log(count),
            "opens a sentence": before[-1] in _SENTENCE_ENDS,
            "beside a capital": (before.istitle() and i > 1) + after.istitle(),
            "between capitals": before.istitle() and after.istitle(),
            "after a determiner": is_english and before.lower() in _DETERMINERS,
            "two after a determiner": is_english and i > 1 and tokens[i - 2].lower() in _DETERMINERS,
            "before a determiner": is_english and after.lower() in _DETERMINERS,
            "before a capital": after.istitle(),
            "beside a number": before[-1].isdigit() + after[0].isdigit(),
            "beside a hyphen": (before == "-" and not spaced[i - 1]) + (after == "-" and not spaced[i]),
            "in quotes": before in _QUOTES and after in _QUOTES,
            "in brackets": before in "([" and after in ")]",
            "among words": is_letters(before) + is_letters(after),
            "document: other typos": (max(self._suspicion - count * word.suspicion, 0) / size) ** 0.5,
            "document: chat": (max(self._chat - count * word.is_chat, 0) / size) ** 0.5,
            "sentence: words": len(near) / _WINDOW,
            "sentence: unlisted": len(unlisted) / others,
            "sentence: foreign": sum(other.is_foreign and not other.is_chat for other in unlisted) / others,
            "sentence: typos": sum(other.suspicion for other in unlisted) / others,
            "sentence: frequency": sum(self._words[j].log_prob - UNKNOWN for j in near) / others,
            "sentence: chat forms": sum(o.kind == Kind.CHAT for j in near for o in self._words[j].options) / others,
            "sentence: title case": sum(tokens[j].istitle() for j in near) / others,
            "sentence: upper case": sum(tokens[j].isupper() for j in near) / others,
        }  # fmt: skip

    def option_cues(self, i: int, option: Option) -> Cues:
        forms = _forms(option)
        logs = [log_prob_of(form, self._lookups.vocabulary) - UNKNOWN for form in forms]
        return option.cues | {
            f"kind: {option.kind}": True,
            "meant: rarest": min(logs),
            "meant: commonest": max(logs),
            "meant: shortest": math.log(min(map(len, forms))),
            "meant: has a capital": option.meant[0] != option.meant[0].lower(),
            "meant: in the document": all(form in self._counts for form in forms),
        }

    def pairs(self, i: int, option: Option) -> list[tuple[str, str]]:
        """In the order of `_PAIR_CUES`."""
        first = i - option.before
        last = i + option.after
        meant = _forms(option)
        typed = [word.form for word in self._words[first : last + 1] if word.form] or [""]
        left, right = self._neighbour(first, -1), self._neighbour(last, 1)
        outer = [pair for forms in (meant, typed) for pair in ((left, forms[0]), (forms[-1], right))]
        return [*outer, *(next(pairwise(forms), ("", "")) for forms in (meant, typed))]

    def _neighbour(self, i: int, step: int) -> str:
        """One that is surely a typo or chat counts as the word that it is likeliest to be."""
        i += step
        while 0 <= i < len(self._words) and self._text.words[i].isspace():
            i += step
        if not 0 <= i < len(self._words):
            return BOUNDARY
        word = self._words[i]
        if word.options and (word.suspicion > 0.5 or word.options[0].cues.get("chat: log odds", 0) > 1):
            likeliest = max(word.options, key=lambda option: option.cues.get("speller: chance", 0))
            return _forms(likeliest)[-1 if step < 0 else 0]
        return word.form


def _forms(option: Option) -> list[str]:
    return [fold(piece) for word in option.meant for piece in word.split()]
