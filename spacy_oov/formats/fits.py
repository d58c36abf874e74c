"""Read older formats of a fit into today's classes."""

from pathlib import PureWindowsPath

import numpy as np

from spacy_oov.files.storage import Node, node
from spacy_oov.formats.early_fits import ChanceConfidence, EarlyFit
from spacy_oov.formats.evidence import corpus  # noqa: F401  (a stored fit can name only classes that are imported)
from spacy_oov.formats.evidence.documents import PlainMean
from spacy_oov.formats.evidence.emoji import EmojiV1
from spacy_oov.formats.evidence.parts import PartsV1
from spacy_oov.formats.evidence.spelling import SpellingV1
from spacy_oov.formats.packs import role_in_format_1
from spacy_oov.formats.spellers import EarlySpeller, SilentSpeller
from spacy_oov.formats.table_index import TableIndexV1
from spacy_oov.spelling.chat import Chat
from spacy_oov.spelling.dictionary import Dictionary, key_set
from spacy_oov.spelling.language import Language
from spacy_oov.spelling.word_pairs import WordPairs
from spacy_oov.vectors.confidence import Confidence
from spacy_oov.vectors.evidence.form.token_class import TokenClass
from spacy_oov.vectors.stored import FORMAT

# What format 1 had in its code. Nothing that it computes reads the other fields of `Tuning`.
_TUNING_1 = {
    "stretch": 0.25,
    "most_stretch": 9.0,
    "sharpening": 1.0,
    "doubt_stretch": 0.0,
    "doubt_sharpening": 0.0,
    "unmarked_confidence": 1.0,
    "verbatim_share": 0.5,
    "lexicon_bonus": 1.0,
    "rare_bonus": 1.0,
    "own_floor": 0.25,
    "fixed_floor": 0.3,
    "fixed_confidence": 0.0,
    "restoring_bonus": 5.0,
    "restoring_sharpening": 1.0,
    "shared_row": 0.35,
    "least_confidence": 0.1,
    # Format 1 had no `oov_context`. These pin what it gives beside such a fit.
    "common_rank": 30.0,
    "full_confidence": 0.4,
    "phrase_share": 0.6,
    "context_below": 0.5,
    "context_weight": 0.3,
    "context_words": 6.0,
}
_SENSES_1 = {"inflected_weight": 0.2, "other_case_weight": 0.25, "most_senses": 12}


_RENAMED = {"Kind": TokenClass, "Emoji": EmojiV1, "Parts": PartsV1, "Spelling": SpellingV1}


@FORMAT.migration_from(1)
def from_format_1(stored: Node) -> None:
    fit = stored["fields"]["fit"]["fields"]
    index = fit.pop("vocabulary")["fields"]
    log_ranks = np.log1p(np.argsort(np.argsort(-index["commonness"].astype(np.float32), kind="stable")))
    forms = index.pop("index")
    fit["table_index"] = node("TableIndex", **index, forms=forms, lang=None, log_ranks=log_ranks.astype(np.float16))
    if fit["senses"]:
        senses = fit["senses"]["fields"]
        senses["sources"] = [node("SourceInfo", name=name, **role_in_format_1(name)) for name in senses["sources"]]
        senses |= _SENSES_1
    for kind in fit["evidence"]:
        if kind["type"] == "Spelling":
            kind["fields"]["priors"] = kind["fields"].pop("standing")
        kind["type"] = _RENAMED[kind["type"]].__name__ if kind["type"] in _RENAMED else kind["type"]
    combiner = fit["combiner"]["fields"]
    layers = {name: combiner.pop(name) for name in ("centres", "scales", "matrices", "biases")}
    combiner |= {"network": node("Network", **layers), "start": 0.15}
    fit["tuning"] = node("Tuning", **_TUNING_1)


# The cues that formats 1 and 2 read by position, in that order: each kind's by slot, and the speller's.
_LISTS = ["spoke|support"]
_OTHER_PARTS = "count|size|commonness"
_SLOT_CUES_2 = {
    "Form": [
        "familiar 3-grams|familiar 4-grams|familiar 5-grams|familiar 6-grams|"
        "lower case|upper case|all letters|length|rarity"
    ],
    "Lemma": ["likeness|stem|commonness", "support", ""],
    "Parts": ["marked|size|commonness|covered", _OTHER_PARTS],
    "PartsV1": ["marked|size|commonness|cut|covered", _OTHER_PARTS],
    "SpellingV1": ["cost|edits|prior|same letters|same sounds|swapped|stretched|at the end", "odds|share"],
    "Align": ["agreement|senses|inflected"],
    "Context": ["count|neighbours"],
    "Donor": ["rarity|capitalised"],
    **dict.fromkeys(["Synonyms", "Neighbours", "Definition", "Mentions"], _LISTS),
    **{kind: [""] for kind in ("TokenClass", "Emoji", "EmojiV1", "Peers")},
}
_WORD_CUES_2 = (
    "lower case|title case|upper case|length|letters' likelihood|least likely letter|has lexicons|has donors|"
    "donor: speaks|donor: misspelt|donor: rarity|donor: capitalised|in a lexicon|form: strength|form: misspelt|"
    "form: familiar 5-grams|lemma: speaks|lemma: likeness|lemma: stem|lemma: commonness"
)
_TYPO_CUES_2 = (
    "edits|one edit|swaps|indels|edits, undoubled|edits by ear|edits in consonants|growth|change in length|same start|"
    "first letter differs|same end|one starts the other|neighbouring key|other vowel|stray key|added vowel|"
    "dropped vowel|meant: frequency|meant: in the table|meant: in a lexicon|stretched|donor: agrees|form: agrees|"
    f"row: speaks|row: misspelt|row: agrees|row: rarer by|{_WORD_CUES_2}"
)
_SPLIT_CUES_2 = (
    "parts|frequency per part|frequency per letter|rarest part|commonest part|shortest part|letters per part|"
    "first size|last size|first frequency|last frequency|marked|all marked|skipped|all letters|letters and digits|"
    f"{_WORD_CUES_2}"
)
# Format 2 took every language for English.
_LANGUAGE_2 = {
    "keyboard": ["qwertyuiop", "asdfghjkl", "zxcvbnm"],
    "vowels": "aeiouy",
    "unheard": "aeiouyhw-'",
    "same_sounds": ["ckqszx", "nm", "gj"],
    "digraphs": ["ph f"],
    "by_ear": "eiouykqzsxj aaaaacccccg",
    "silent": "h-'",
    "plural": "s",
    "alphabet": 128,
}


@FORMAT.migration_from(2)
def from_format_2(stored: Node) -> None:
    fit = stored["fields"]["fit"]["fields"]
    slots = [names for kind in fit["evidence"] for names in _SLOT_CUES_2[kind["type"]]]
    fit["combiner"]["fields"]["cues"] = [names.split("|") if names else [] for names in slots]
    fit["tuning"]["fields"] |= {"row_veto": 0.0} | dict.fromkeys(
        ["code_weight", "unknown_name_weight", "rare_name_weight"], 1.0
    )
    known = fit.pop("known_words", None)
    if known:
        del known["fields"]["index"]
        known["fields"]["own"] = np.zeros(0, dtype=np.int32)
        fit["speller"]["fields"] |= {
            "known": known,
            "language": node("Language", **_LANGUAGE_2),
            "typo_cues": _TYPO_CUES_2.split("|"),
            "split_cues": _SPLIT_CUES_2.split("|"),
        }


# What format 3's rules for a document's corrections kept in `Tuning`.
_RULES_3 = "neighbour_weight option_tempering noise_weight least_typo least_choice name_caution recurring_caution"


@FORMAT.migration_from(3)
def from_format_3(stored: Node) -> None:
    fit = stored["fields"]["fit"]["fields"]
    tuning = fit["tuning"]["fields"]
    for name in _RULES_3.split():
        tuning.pop(name, None)
    # Only a fit that began in format 3 has this. One of format 2 may have been saved again since.
    confidence = fit.pop("correction_confidence", None)
    pairs = fit.pop("word_pairs", None)
    fit["corrector"] = node("RuleCorrector", confidence=confidence) if confidence else node("WordCorrector")
    tuning["known_code_weight"] = tuning["rare_name_weight"] / 2 if confidence else 1.0
    tuning["joined_first"] = not confidence
    tuning |= {"typo_odds": 1.0, "split_odds": 1.0, "rare_parts": 0.0, "least_row_chance": 1.0}
    fit["idle_sources"] = ["table", "restored", "revised"]
    speller = fit.get("speller")
    if speller:
        speller["fields"] |= {"word_pairs": pairs or WordPairs.empty(), "dictionary": Dictionary.empty()}
        speller["fields"]["chat"] = speller["fields"].get("chat") or Chat([], [])
    else:
        fit |= {"speller": SilentSpeller.of(Language(**_LANGUAGE_2)), "revisable": False}  # type: ignore[arg-type]
    made_from = stored["fields"].get("made_from")
    if made_from:
        inputs = made_from["fields"]
        inputs["files"] = [""] * len(inputs["lexicons"])
        inputs["others"] = [PureWindowsPath(path).name for path in (*inputs.pop("knowledge"), *inputs.pop("donors"))]
        inputs["corpus"] = inputs["corpus"] and PureWindowsPath(inputs["corpus"]).name


@FORMAT.migration_from(4)
def from_format_4(stored: Node) -> None:
    fit = stored["fields"]["fit"]["fields"]
    corrector = fit.pop("corrector")
    fit["correction_confidence"] = None if corrector["type"] == "WordCorrector" else corrector["fields"]["confidence"]
    tuning = fit["tuning"]["fields"]
    tuning |= {"name_stems": 1.0, "code_identity": 0.0}
    constants = {name: tuning.pop(name) for name in ("context_below", "context_weight", "context_words")}
    fit["in_document"] = node(PlainMean.__name__, **constants)
    fit["recurring"] = key_set([])
    if fit["table_index"]["fields"]["lang"] is None:  # it began in format 1
        fit["table_index"]["type"] = TableIndexV1.__name__
        fit["table_index"]["fields"]["lang"] = "en"
    if isinstance(fit["speller"], dict):  # else an earlier step has just made it
        _speller_from_format_4(fit["speller"])
        dictionary = fit["speller"]["fields"]["dictionary"]
        if isinstance(dictionary, dict):
            fit["recurring"] = dictionary["fields"]["theirs"]


def _speller_from_format_4(speller: Node) -> None:
    fields = speller["fields"]
    if fields.get("row_gate") is not None:
        speller["type"] = "RowGatedSpeller"
    else:
        fields.pop("row_gate", None)
        fields.pop("inflected_gate", None)
    for name in ("typo_cues", "split_cues"):
        fields[name] = _renamed_cues(fields[name])
    gate = fields.get("gate")
    if gate:
        gate["fields"]["cues"] = _renamed_cues(gate["fields"]["cues"])
    dictionary = fields["dictionary"]
    if isinstance(dictionary, dict):
        dictionary["fields"]["camel_case"] = dictionary["fields"].pop("humped")
    if isinstance(fields["chat"], dict):
        for form in fields["chat"]["fields"]["forms"]:
            form["fields"].pop("literal", None)


def _renamed_cues(names: list[str]) -> list[str]:
    return [name.replace(": speaks", ": present") for name in names]


@FORMAT.migration_from(5)
def from_format_5(stored: Node) -> None:
    whole = stored["fields"]["fit"]
    fit = whole["fields"]
    tuning = fit["tuning"]["fields"]
    tuning |= {"name_odds": 1.0, "named_likeness": -1.0}
    _confidence_from_format_5(fit, tuning.pop("least_correction", None))
    _speller_from_format_5(fit["speller"], tuning.pop("joined_first"))
    switches = {"revisable": fit.pop("revisable", True), "idle_sources": fit.pop("idle_sources")}
    if switches["idle_sources"]:
        whole["type"] = EarlyFit.__name__
        fit |= switches


def _confidence_from_format_5(fit: Node, least_correction: float | None) -> None:
    network = fit.pop("guess_confidence", None)
    curve = fit.pop("correction_confidence")
    if curve is None:
        fit["confidence"] = node(Confidence.__name__, network=network)
    else:
        name = ChanceConfidence.__name__
        fit["confidence"] = node(name, network=network, curve=curve, least_correction=least_correction)


def _speller_from_format_5(speller: Node | SilentSpeller, joined_first: bool) -> None:
    if not isinstance(speller, dict):  # an earlier step has just made it
        return
    fields = speller["fields"]
    bonus = fields.pop("unrelated_bonus")
    if speller["type"] != SilentSpeller.__name__ and (bonus or joined_first or "row_gate" in fields):
        speller["type"] = EarlySpeller.__name__
        fields |= {"joined_first": joined_first, "unrelated_bonus": bonus}
