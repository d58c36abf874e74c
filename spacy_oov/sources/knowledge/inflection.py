"""Regular English inflection. WordNet lists the irregular forms."""

_RULES = {
    "n": "s> ses>s xes>x zes>z ches>ch shes>sh ies>y men>man",
    "v": "s> ies>y es> ed>e ed> ing>e ing>",
    "a": "er> er>e est> est>e",
}

# (part of speech, the inflected word's ending, the lemma's ending)
ENGLISH_ENDINGS = [
    (pos, rule.partition(">")[0], rule.partition(">")[2]) for pos, rules in _RULES.items() for rule in rules.split()
]
