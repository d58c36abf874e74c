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
