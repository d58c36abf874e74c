"""The constants that decide a vector. Each fit stores its own, so a change here reaches only new fits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """`python -m experiments.tuning.tune` searches for better values on tuning data."""

    # Regression shrinks towards the table's mean, which makes all induced words alike.
    stretch: float = 0.2  # 0 leaves that, and 1 undoes it all
    most_stretch: float = 9.0  # the greatest shrinkage that is reckoned with
    # An average of words has too much of the table's main directions, which say how rare a word is.
    sharpening: float = 0.55  # multiplies the table's own damping of those
    # Both are stronger for a doubtful word that may be a name, lest all new names be alike.
    doubt_stretch: float = 0.8
    doubt_sharpening: float = 0.0
    doubt_below: float = 0.72  # the confidence at which that sets in
    blind_below: float = 0.45  # and at which it is whole
    verbatim_share: float = 0.5  # with this share of the weight on the very word that was meant, there is none
    # Weights.
    lexicon_bonus: float = 1.0  # multiplies the slots' bonuses, for WordNet's lemmas
    dictionary_bonus: float = 0.5  # and for a dictionary's
    rare_bonus: float = 0.25  # the share of either that goes to a word that no tagged corpus has
    own_floor: float = 0.45  # the least weight of the user's own sources, for a term that only they know
    fixed_floor: float = 0.3  # the least length that a fixed weight is measured against
    fixed_confidence: float = 0.8  # in evidence with a fixed weight, if its words agree wholly
    stems_weight: float = 0.8  # is added to the stems' weight, against all the rest, for a word that no source knows
    stems_sharpening: float = 0.8  # and this to the sharpening
    stems_below: float = 0.8  # the confidence at which both set in
    full_stems: float = 0.25  # stems that promise a lower cosine with the word's meaning get less of both

    name_stems: float = 0.25  # the share of both that goes to a word with a capital, whose stems often mislead
    code_identity: float = 1.0  # the weight of a direction of a code's own, against what all such codes share

    # `restore_pruned`.
    restoring_bonus: float = 5.0  # relatives mostly share the word's row, so only a lexicon can tell them apart
    restoring_sharpening: float = 1.6  # takes the place of `sharpening` there
    borrowed_row: float = 0.7  # where each row has an owner: its worth to any other word, against an own row's
    shared_row: float = 0.35  # the row's weight against the evidence, at a confidence of 0.5
    least_confidence: float = 0.1  # below this, the row gains no more weight
    # Typos and run-together words.
    least_chance: float = 0.2  # a reading that is less likely than this is ignored
    typo_odds: float = 1.2  # multiplies the odds of a typo in its vector: a near miss costs little there
    split_odds: float = 3.0  # and those of several words, against the word as it is written
    kept_spelling: float = 1.15  # how much of its own evidence a corrected word keeps, at a confidence of 1
    doubtful_correction: float = 0.5  # the likely cosine of a word with a correction that it may not need
    name_odds: float = 0.2  # multiplies the odds of a typo or a split for a word with a capital, which is mostly a name
    named_likeness: float = 0.75  # a lone word's correction is named only if their vectors have this cosine
    row_chance: float = 0.5  # a row gives way if it is this likely to be a misspelling
    least_row_chance: float = 0.2  # and moves towards the meant word from this chance on
    handle_mark: float = 0.8  # the weight of "@" against a handle's words: "@paul" is used unlike "Paul"
    rare_parts: float = 1.0  # a phrase's words weigh their log rank to this power
    phrase_confidence: float = 0.75  # in the mean of a phrase's words
    compound_confidence: float = 0.2  # the same, where nothing marks them off: a "snowball" is more than its parts
    unmarked_confidence: float = 0.55  # in a row that differs by accents: "cote" is not always "côté"
    # `revise = ["weak"]`.
    revision: float = 2.0  # the evidence's weight against a rare word's row
    revision_bonus: float = 2.0  # multiplies the lexicons' bonuses there
    revision_sharpening: float = 1.15  # takes the place of `sharpening` there
    row_sharpening: float = 5.0  # the damping of the row itself, as far as the evidence outweighs it
    revision_rank: float = 400.0  # a word of this frequency rank gets half of `revision`
    translation_weight: float = 2.0  # is added to the weight of what English says, against all the rest
    row_veto: float = 0.45  # a short word is revised less and less as the evidence's cosine with its row falls below
    # Phrases, spans and documents.
    common_rank: float = 30.0  # a word of frequency rank r weighs log(1 + r / this)
    full_confidence: float = 0.4  # a word with less counts for less
    code_weight: float = 0.05  # multiplies the weight of a code, a long number, a URL or an address
    unknown_name_weight: float = 0.1  # and that of a word with a capital that nothing knows
    rare_name_weight: float = 0.7  # and of one that only a donor or a rare row knows
    known_code_weight: float = 0.35  # and of a code that one of those knows
    phrase_share: float = 0.6  # of a known phrase's own vector, beside its words'

    @property
    def least_for_rows(self) -> float:
        return min(self.sure_for_rows, self.least_row_chance)

    @property
    def sure_for_rows(self) -> float:
        return max(self.row_chance, 0.501)


# With no donor to vouch for ordinary words, far more would be taken for doubtful names. Their tables are weaker, too.
OTHER_LANGUAGES = Tuning(doubt_stretch=0.3, revision=3.0, revision_rank=100.0)
# A small English table has no rare words to show the combiner how much their stems tell.
SMALL_ENGLISH = Tuning(stems_weight=1.1, stems_sharpening=1.5, stems_below=1.2, full_stems=0.1)
