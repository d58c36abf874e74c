"""The settings of `oov_vectors`, which every other way in takes too. Only `seed` changes the fit."""

from dataclasses import dataclass

from spacy_oov.errors import InputError
from spacy_oov.spelling.protected import protect_items

REVISIONS = ("typos", "own", "weak")


@dataclass(frozen=True)
class Settings:
    sources: list[str] | None = None
    min_confidence: float = 0.0
    restore_pruned: bool | None = None  # None follows `revise`
    revise: bool | list[str] = False
    cache_size: int = 30_000
    memory_map: bool = False
    protect: list[str] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence is {self.min_confidence}. Give a number from 0 to 1.")
        if self.cache_size < 1:
            raise InputError(f"cache_size is {self.cache_size}. Give a number of words, at least 1.")
        object.__setattr__(self, "protect", protect_items(self.protect))
        if not self.revisions <= set(REVISIONS):
            raise InputError(f"revise is {self.revise!r}. Give true, false or a list from {list(REVISIONS)}.")

    @property
    def revisions(self) -> frozenset[str]:
        if isinstance(self.revise, str):
            return frozenset([self.revise])
        return frozenset(REVISIONS if self.revise is True else self.revise or ())

    @property
    def restores(self) -> bool:
        return "weak" in self.revisions if self.restore_pruned is None else self.restore_pruned

    @property
    def changes_rows(self) -> bool:
        return self.restores or bool(self.revise)

    def describe(self, fit_key: str) -> str:
        """What the vectors depend on. Trained models store this string, so its old forms must stay."""
        sources = None if self.sources is None else sorted(self.sources)
        revised = [sorted(self.revisions)] if self.revise else []
        protected = [{"protect": sorted(set(self.protect))}] if self.protect else []
        return repr((fit_key, sources, self.min_confidence, self.restores, *revised, *protected))
