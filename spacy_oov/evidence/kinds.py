"""The kinds of evidence that a fit can hold."""

from spacy_oov.evidence.base import Evidence
from spacy_oov.evidence.distributional.context import Context
from spacy_oov.evidence.distributional.peers import Peers
from spacy_oov.evidence.form.emoji import Emoji
from spacy_oov.evidence.form.lemma import Lemma
from spacy_oov.evidence.form.ngrams import Form
from spacy_oov.evidence.form.parts import Parts
from spacy_oov.evidence.form.token_class import TokenClass
from spacy_oov.evidence.legacy.emoji import EmojiV1
from spacy_oov.evidence.legacy.parts import PartsV1
from spacy_oov.evidence.legacy.spelling import SpellingV1
from spacy_oov.evidence.lexical.align import Align
from spacy_oov.evidence.lexical.definition import Definition
from spacy_oov.evidence.lexical.mentions import Mentions
from spacy_oov.evidence.lexical.neighbours import Neighbours
from spacy_oov.evidence.lexical.synonyms import Synonyms

# A new fit also has one `Donor` for each donor table.
KINDS: tuple[type[Evidence], ...] = (
    Form, Lemma, Parts, TokenClass, Emoji, Align, Synonyms, Neighbours, Definition, Mentions, Context, Peers,
)  # fmt: skip

# By the names that format 1 stored them under.
RENAMED: dict[str, type[Evidence]] = {"Kind": TokenClass, "Emoji": EmojiV1, "Parts": PartsV1, "Spelling": SpellingV1}
