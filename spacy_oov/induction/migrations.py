"""Read older formats of a fit into today's classes."""

import numpy as np

from spacy_oov.evidence.kinds import RENAMED
from spacy_oov.knowledge.pack import role_in_format_1
from spacy_oov.util.storage import Node, node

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
        kind["type"] = RENAMED[kind["type"]].__name__ if kind["type"] in RENAMED else kind["type"]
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


def from_format_2(stored: Node) -> None:
    fit = stored["fields"]["fit"]["fields"]
    slots = [names for kind in fit["evidence"] for names in _SLOT_CUES_2[kind["type"]]]
    fit["combiner"]["fields"]["cues"] = [names.split("|") if names else [] for names in slots]
    fit["tuning"]["fields"] |= {"row_veto": 0.0} | dict.fromkeys(
        ["code_weight", "unknown_name_weight", "rare_name_weight"], 1.0
    )
    if known := fit.pop("known_words", None):
        del known["fields"]["index"]
        known["fields"]["own"] = np.zeros(0, dtype=np.int32)
        fit["speller"]["fields"] |= {
            "known": known,
            "language": node("Language", **_LANGUAGE_2),
            "typo_cues": _TYPO_CUES_2.split("|"),
            "split_cues": _SPLIT_CUES_2.split("|"),
        }
