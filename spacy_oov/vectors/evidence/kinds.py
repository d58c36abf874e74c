"""The kinds of evidence that a fit can hold."""

from spacy_oov.vectors.evidence.base import Evidence
from spacy_oov.vectors.evidence.form.emoji import Emoji
from spacy_oov.vectors.evidence.form.lemma import Lemma
from spacy_oov.vectors.evidence.form.ngrams import Form
from spacy_oov.vectors.evidence.form.parts import Parts
from spacy_oov.vectors.evidence.form.stems import Stems
from spacy_oov.vectors.evidence.form.token_class import TokenClass
from spacy_oov.vectors.evidence.lexical.align import Align
from spacy_oov.vectors.evidence.lexical.definition import Definition
from spacy_oov.vectors.evidence.lexical.mentions import Mentions
from spacy_oov.vectors.evidence.lexical.neighbours import Neighbours
from spacy_oov.vectors.evidence.lexical.synonyms import Synonyms
from spacy_oov.vectors.evidence.lexical.translation import Translation

# A new fit also has one `Donor` for each donor table.
KINDS: tuple[type[Evidence], ...] = (
    Form, Lemma, Stems, Parts, TokenClass, Emoji,
    Align, Translation, Synonyms, Neighbours, Definition, Mentions,
)  # fmt: skip
