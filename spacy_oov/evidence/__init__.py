"""The kinds of evidence. To add one, write its module and list it here."""

from spacy_oov.evidence.align import Align
from spacy_oov.evidence.base import Evidence
from spacy_oov.evidence.context import Context
from spacy_oov.evidence.definition import Definition
from spacy_oov.evidence.emoji import Emoji
from spacy_oov.evidence.form import Form
from spacy_oov.evidence.kind import Kind
from spacy_oov.evidence.lemma import Lemma
from spacy_oov.evidence.mentions import Mentions
from spacy_oov.evidence.neighbours import Neighbours
from spacy_oov.evidence.parts import Parts
from spacy_oov.evidence.peers import Peers
from spacy_oov.evidence.spelling import Spelling
from spacy_oov.evidence.synonyms import Synonyms

KINDS: tuple[type[Evidence], ...] = (
    Form, Lemma, Parts, Spelling, Kind, Emoji, Align, Synonyms, Neighbours, Definition, Mentions, Context, Peers,
)  # fmt: skip
