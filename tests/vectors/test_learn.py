import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.lexicon import Lexicon, Synset
from spacy_oov.sources.table.builtin import builtin_table
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.sources.table.table import Table
from spacy_oov.vectors.evidence.kinds import KINDS
from spacy_oov.vectors.evidence.lexical.word_lists import ListedEvidence, WordLists
from spacy_oov.vectors.fitting.learn import learn
from spacy_oov.vectors.stored import FORMAT, StoredFit
from tests.toy import TOPIC_WORDS, toy_lexicon, toy_table


@pytest.mark.parametrize("kind", [kind for kind in KINDS if issubclass(kind, ListedEvidence)])
def test_no_kind_changes_the_matrices_that_other_threads_are_reading(kind):
    synonyms = [Synset(topic, words[:3]) for topic, words in TOPIC_WORDS.items()]
    graph = Graph([toy_lexicon(), Lexicon.build("synonyms", "en", synonyms)], TableIndex.read(toy_table(), "en")[0])
    shared = [array for matrix in (graph.word_entries, graph.member_entries) for array in (matrix.data, matrix.indices)]
    before = [array.copy() for array in shared]
    WordLists.strongest(kind.relate(graph), kind.most)
    assert all(map(np.array_equal, shared, before))


def test_a_fit_does_not_depend_on_the_number_of_cores(monkeypatch):
    """The table is large enough for BLAS to share out its work, and for ours to come in several chunks."""
    full = builtin_table()
    table = Table(full.words[:6_000], np.arange(6_000), full.data[full.rows[:6_000]])

    def fitted(cores):
        monkeypatch.setattr("os.cpu_count", lambda: cores)
        with threadpool_limits(cores):
            return FORMAT.dumps(StoredFit("", "", learn(table, lexicons=[toy_lexicon()])))

    assert fitted(1) == fitted(3)
