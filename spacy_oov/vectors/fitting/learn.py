"""Learn a fit from a table and its sources."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from spacy_oov.errors import InputError
from spacy_oov.sources.corpus.contexts import Contexts
from spacy_oov.sources.corpus.stream import Stream
from spacy_oov.sources.knowledge.donor_table import DonorTable
from spacy_oov.sources.knowledge.graph import Graph
from spacy_oov.sources.knowledge.lexicon import Lexicon, Role
from spacy_oov.sources.knowledge.senses import SenseIndex
from spacy_oov.sources.knowledge.wordnets import is_linked
from spacy_oov.sources.table.index import TableIndex
from spacy_oov.sources.table.space import Space
from spacy_oov.sources.table.table import Table
from spacy_oov.spelling.building.vocabulary import language_words
from spacy_oov.spelling.dictionary import key_set
from spacy_oov.util.hashing import HashIndex, hashes
from spacy_oov.util.progress import progress
from spacy_oov.vectors.confidence import Confidence
from spacy_oov.vectors.estimates import slots_of
from spacy_oov.vectors.evidence.base import Evidence, TrainingData
from spacy_oov.vectors.evidence.donor import Donor
from spacy_oov.vectors.evidence.form.stems import Stems
from spacy_oov.vectors.evidence.kinds import KINDS
from spacy_oov.vectors.fit import Fit
from spacy_oov.vectors.fitting import held_out
from spacy_oov.vectors.fitting.calibration import calibrated
from spacy_oov.vectors.fitting.combiner import train_combiner
from spacy_oov.vectors.fitting.common_rows import revised_rows
from spacy_oov.vectors.fitting.contexts import in_document
from spacy_oov.vectors.fitting.corpus import in_corpus, recurring
from spacy_oov.vectors.fitting.guess_confidence import guess_confidence
from spacy_oov.vectors.fitting.misspelt_rows import judge_rows
from spacy_oov.vectors.fitting.own_terms import own_terms
from spacy_oov.vectors.fitting.speller import cautious, fit_speller
from spacy_oov.vectors.fitting.text_space import text_space
from spacy_oov.vectors.shipped import builtin_blend, synset_vectors
from spacy_oov.vectors.stages.inducer import Inducer
from spacy_oov.vectors.tuning import OTHER_LANGUAGES, SMALL_ENGLISH, Tuning

_SHORT_WORDS = 4  # characters; in a script with words so short, a short string is no abbreviation


def learn(
    table: Table,
    *,
    lang: str = "en",
    lexicons: Sequence[Lexicon] = (),
    donors: Sequence[DonorTable] = (),
    recent: DonorTable | None = None,
    corpus: Iterable[Sequence[str]] | None = None,
    keep_rows: bool = False,
    kinds: Sequence[type[Evidence]] = KINDS,
    seed: int = 0,
    shared_senses: SenseIndex | None = None,
    recent_index: HashIndex | None = None,
    trains_blend: bool = False,
    larger: Table | None = None,
) -> Fit:
    """One of `donors` that does not align with the table is an error. `recent` is then merely left out.

    `shared_senses` and `recent_index` depend on the `lexicons` and on `recent` alone, so another table's fit may lend
    them. Unless it `trains_blend`, it takes the builtin fit's blend for single documents. A `larger` table in
    the same space tells how good the guesses for its other words are.
    """
    rng = np.random.default_rng(seed)
    with (
        # BLAS rounds by how it splits the work, and training would turn that into a different fit.
        threadpool_limits(1, "blas"),
        ThreadPoolExecutor(min(os.cpu_count() or 1, 2)) as pool,
        progress(None, "fitting to the vector table (once)", total=len(kinds) + 3, unit="step") as bar,
        ExitStack() as files,
    ):
        words = pool.submit(language_words, lang)
        index, spellings, forms = TableIndex.read(table, lang)
        space = Space(index, table.data)
        graph = Graph(lexicons, index) if lexicons else None
        senses = None
        if graph:
            senses = shared_senses.counted_in(graph) if shared_senses else SenseIndex.fit(graph, lang)
        stream = None if corpus is None else files.enter_context(Stream(corpus))
        contexts = None if stream is None else Contexts.read(stream, space, lang)
        aside = held_out.hold_out(index, graph, contexts, rng)
        # A word that is held out is kept from the training entries in every casing.
        entries = np.flatnonzero(~np.isin(index.forms.find(hashes(forms)), aside))
        english = synset_vectors if lexicons and is_linked(lexicons[0]) else None
        training = TrainingData(space, lang, spellings, forms, entries, graph, senses, rng, english=english)
        bar.update()

        def for_task(name: str) -> TrainingData:
            """Each task draws its own random numbers, so that the order in which they run changes nothing."""
            own_rng = np.random.default_rng([seed, *name.encode()])
            return replace(training, rng=own_rng)

        tasks = {kind: pool.submit(kind.fit, for_task(kind.name)) for kind in kinds if kind is not Stems}
        shipped: list[Donor] = []
        with suppress(InputError):
            shipped += [Donor.aligned(recent, for_task(recent.name), recent_index)] if recent else []
        training = replace(training, recent=(recent, shipped[0]) if recent and shipped else None)
        tasks |= {kind: pool.submit(kind.fit, for_task(kind.name)) for kind in kinds if kind is Stems}
        aligned = [Donor.aligned(donor, for_task(donor.name)) for donor in donors]
        speller = fit_speller(
            training, judge_rows(training), [*([recent] if recent and shipped else []), *donors], words.result()
        )
        fitted = []
        for kind in kinds:
            fitted.append(tasks[kind].result())
            bar.update()
        evidence = [*shipped, *filter(None, fitted), *aligned]
        careful = pool.submit(cautious, speller, training, evidence)
        examples = held_out.examples(aside, training, evidence, speller.known)
        bar.update()
        has_own = any(lexicon.role != Role.WORDNET for lexicon in lexicons)
        combiner = train_combiner(slots_of(evidence), examples, rng, own_knowledge=has_own)
        fit = Fit(
            index,
            senses,
            evidence,
            combiner,
            _tuning(training),
            careful.result(),
            Confidence(),
            recurring=key_set(recurring(stream) if stream else ()),
            recent=shipped[0].label if shipped else None,
        )
        fit = calibrated(fit, training, aside)
        revised = pool.submit(revised_rows, fit, training)
        fit = replace(fit, confidence=Confidence(guess_confidence(fit, for_task("confidence"), aside, larger)))
        general = in_document(fit, for_task("document"), None if trains_blend else builtin_blend())
        fit = replace(fit, in_document=general)
        if stream is not None and contexts is not None:
            terms = in_corpus(fit, for_task("corpus"), contexts, general, keep_rows=keep_rows)
            texts = text_space(stream, contexts.terms, Inducer(replace(fit, in_corpus=terms), table.data))
            fit = replace(fit, in_corpus=replace(terms, texts=texts))
        return replace(fit, own_terms=own_terms(fit, table.data, lexicons), revised_rows=revised.result())


def _tuning(training: TrainingData) -> Tuning:
    is_small = training.recent is not None and training.is_small
    tuning = OTHER_LANGUAGES if training.lang != "en" else SMALL_ENGLISH if is_small else Tuning()
    has_short_words = np.median([len(form) for form in training.forms[::50]]) <= _SHORT_WORDS
    return replace(tuning, row_veto=0.0) if has_short_words else tuning
