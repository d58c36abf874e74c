"""Train spaCy's networks, and score them on documents that have decided nothing."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch, registry

from spacy_oov.training.averages import Averages
from spacy_oov.training.components import Blocks, add_anew
from spacy_oov.training.data import CLASSIFIERS, Dataset, unannotated
from spacy_oov.training.predictions import Prediction, Task, predict_examples, tasks_of
from spacy_oov.training.reading.records import Labelled, Mark
from spacy_oov.training.recogniser.calibration import ALL_DATA_BONUS, USUAL_WEIGHTS, calibrated
from spacy_oov.training.recogniser.component import OOVRecognizer
from spacy_oov.training.recogniser.variants import Variants
from spacy_oov.training.scoring import Scored, scored
from spacy_oov.util.arrays import Array
from spacy_oov.util.progress import progress

BATCH = 700  # words
_CHECK_EVERY = 100  # steps
_PATIENCE = 4  # checks without a gain
_MOST_STEPS = 20_000
_MOST_HELD_OUT = 1_000  # documents
_FEW_WATCHED = 20  # documents; fewer cannot say when to stop
_FEW_ENTITIES = 200  # in a tenth of the data; fewer give no real score
_FOLDS = 3
_RISING_DROPOUT = (60, 200), (0.1, 0.35)  # steps, and the most that it is there. Too much at first would stall learning
_RECENCY = 8  # of the weights that are averaged
_RECOGNISER_RECENCY = 1  # its dropout makes single steps noisy. But most steps of a very short run are untrained
_EPOCHS = 16  # where nothing says when to stop
_LEAST_STEPS = 200
_MOST_FIXED_STEPS = 3_000


class _Trial(NamedTuple):
    """Predictions for documents that were not learned."""

    predictions: list[list[Prediction]]  # per component
    cues: list[dict[Mark, Array]]  # beside a recogniser's predictions


@dataclass
class Networks:
    nlp: Language
    blocks: Blocks
    data: Dataset
    rng: random.Random
    steps: int = 0  # 0 leaves it to the data

    def train(self, dev: Dataset | None, *, for_review: bool, is_scored: bool) -> tuple[list[Scored], list[Labelled]]:
        """The scores, and the examples that the final model has learned."""
        is_classified = any(block["factory"] in CLASSIFIERS for block in self.blocks.values())
        self.data = data = self.data if is_classified else self.data.in_pieces()
        size = min(len(data.examples) // 10, _MOST_HELD_OUT)
        entities = sum(len(example.marks or ()) for example in data.examples)
        is_small = 0 < entities * size < _FEW_ENTITIES * len(data.examples) or (entities and not size)
        group_sizes = np.bincount(data.groups)
        is_small = is_small or 0 < size < group_sizes.max()  # a few long documents
        may_fold = len(group_sizes) >= _FOLDS and len(data.examples) >= 2 * _FOLDS
        trial = None
        tested_on = "dev documents"
        if may_fold and (for_review or (is_small and dev is None and is_scored)):
            trial = _joined([self._tried(*fold) for fold in data.folds(_FOLDS, self.rng)])
            tested_on = "documents, each by a model that had not learned from it"
        elif dev is None and is_scored:
            dev, data = data.split(size, self.rng)
            tested_on = "held-out documents"
        watched, data = data.split(0 if self.steps or is_small or trial or size < _FEW_WATCHED else size, self.rng)
        self._fit(data, watched)
        tested = trial if dev is None else self._predict(dev if is_classified else dev.in_pieces())
        if tested is None:
            return [], data.examples
        weights = self._calibrate(trial or tested, ALL_DATA_BONUS if trial else 0.0)
        tested_on = "dev documents" if dev is not None and trial else tested_on
        results = [scored(task, own, tested_on) for task, own in self._with_scores(tested, weights)]
        reviewed = [own for _, own in self._with_scores(trial or tested, weights)]
        return [result._replace(predictions=own) for result, own in zip(results, reviewed, strict=True)], data.examples

    def _tasks(self) -> list[Task]:
        return [tasks_of(self.nlp)[name] for name in self.blocks]

    def _recogniser(self) -> OOVRecognizer | None:
        pipes = map(self.nlp.get_pipe, self.blocks)
        return next((pipe for pipe in pipes if isinstance(pipe, OOVRecognizer)), None)

    def _tried(self, held_out: Dataset, rest: Dataset) -> _Trial:
        self._fit(rest, replace(rest, examples=[]))
        return self._predict(held_out)

    def _predict(self, data: Dataset) -> _Trial:
        with self.nlp.select_pipes(enable=list(self.blocks)):
            predictions = predict_examples(self.nlp, self._tasks(), data.examples)
        recogniser = self._recogniser()
        marked = (example for example in data.examples if example.marks is not None)
        cues: list[dict[Mark, Array]] = []
        for batch in minibatch(marked, 100) if recogniser else ():
            assert recogniser is not None
            for found in recogniser.entities([unannotated(example, self.nlp) for example in batch]):
                cues.append({Mark(span.start_char, span.end_char, span.label_): own for span, own in found})
        return _Trial(predictions, cues)

    def _calibrate(self, trial: _Trial, bonus: float) -> Sequence[float]:
        """The weights that suit the trial. The recogniser takes them with a `bonus` on its log odds."""
        recogniser = self._recogniser()
        if recogniser is None:
            return ()
        (predictions,) = (own for task, own in zip(self._tasks(), trial.predictions, strict=True) if task.has_scores)
        judged = [
            (cues[mark], mark in (item.example.marks or ()))
            for item, cues in zip(predictions, trial.cues, strict=True)
            for mark in item.given
            if mark in cues
        ]
        weights = calibrated(*map(np.array, zip(*judged, strict=True))) if judged else list(USUAL_WEIGHTS)
        recogniser.calibrate([weights[0] + bonus, *weights[1:]])
        return weights

    def _with_scores(self, trial: _Trial, weights: Sequence[float]) -> Iterator[tuple[Task, list[Prediction]]]:
        """The entities' scores as the calibrated model would give them."""
        for task, predictions in zip(self._tasks(), trial.predictions, strict=True):
            if task.has_scores:
                predictions = [
                    item._replace(
                        scores={mark: float(expit(cues[mark] @ weights)) for mark in item.given if mark in cues}
                    )
                    for item, cues in zip(predictions, trial.cues, strict=True)
                ]
            yield task, predictions

    def _fit(self, data: Dataset, watched: Dataset) -> None:
        """New components, with the mean of their recent weights. `watched` documents, if any, say when to stop."""
        pipes = add_anew(self.nlp, self.blocks)
        examples = list(data.spacy_examples(self.nlp, self.data.labels))
        for pipe in pipes:
            pipe.initialize(lambda: self.data.spacy_examples(self.nlp, self.data.labels), nlp=self.nlp)
        settings = self.nlp.config.interpolate()["training"]
        made = registry.resolve({key: settings[key] for key in ("optimizer", "batcher")})
        optimizer = made["optimizer"]

        is_recogniser = pipes == [self._recogniser()]
        variants = Variants(examples, self.rng) if is_recogniser else None

        def batches() -> Iterator[list[Example]]:
            while True:
                self.rng.shuffle(examples)
                yield from made["batcher"](map(variants.of, examples) if variants else examples)

        most = self.steps or (_MOST_STEPS if watched.examples else _fixed_steps(examples))
        recency = _RECOGNISER_RECENCY if is_recogniser and most >= _LEAST_STEPS else _RECENCY
        averages = Averages([pipe.model for pipe in pipes], recency)
        best_score = -1.0
        best_step = most
        weights: list[bytes] = []
        for step, batch in enumerate(progress(islice(batches(), most), "training", unit=" steps"), 1):
            dropout = min(float(np.interp(step, *_RISING_DROPOUT)), settings["dropout"])
            for pipe in pipes:
                pipe.update(batch, drop=dropout, sgd=optimizer)
            averages.update()
            if step == most or (watched.examples and step % _CHECK_EVERY == 0):
                with averages.in_use():
                    score = self._score(watched)
                    if score > best_score:
                        best_score = score
                        best_step = step
                        weights = [pipe.model.to_bytes() for pipe in pipes]
                if step - best_step >= _PATIENCE * _CHECK_EVERY:
                    break
        for pipe, own in zip(pipes, weights, strict=True):
            pipe.model.from_bytes(own)
        self.nlp.config["training"]["max_steps"] = best_step

    def _score(self, data: Dataset) -> float:
        with self.nlp.select_pipes(enable=list(self.blocks)):
            found = predict_examples(self.nlp, self._tasks(), data.examples)
        reports = [scored(task, own, "").report for task, own in zip(self._tasks(), found, strict=True)]
        return sum(report.score for report in reports if report)


def _fixed_steps(examples: Sequence[Example]) -> int:
    words = sum(len(example.reference) for example in examples)
    return min(max(_EPOCHS * words // BATCH, _LEAST_STEPS), _MOST_FIXED_STEPS)


def _joined(trials: Sequence[_Trial]) -> _Trial:
    by_component = zip(*(trial.predictions for trial in trials), strict=True)
    predictions = [[item for part in parts for item in part] for parts in by_component]
    return _Trial(predictions, [cues for trial in trials for cues in trial.cues])
