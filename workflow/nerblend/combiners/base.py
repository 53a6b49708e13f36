"""What every combiner does, and what the ones that work on token labels share."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from nerblend.archive import State
from nerblend.combiners.background import Background
from nerblend.combiners.patterns import Patterns, patterns_of
from nerblend.corpus import Corpus, Flags, Integers, Scheme, SchemeName, Spans, shared_types
from nerblend.errors import InputError

Outputs = Mapping[str, Spans]
Weight = tuple[str, str, float]  # system, category, weight

# A CRF's time and memory grow with the square of the number of types.
MAX_CRF_TYPES = 64

log = logging.getLogger(__name__)


class Combiner(ABC):
    """Turns several systems' entities into one set. `method` is its name in the registry.

    One that does not learn needs only `predict`. One that does adds `_fit`, `state` and `restore`.
    """

    systems: tuple[str, ...] = ()

    def __init__(self, method: str) -> None:
        self.method = method

    @classmethod
    def configure(
        cls, method: str, tie_order: Sequence[str], background: Background | None
    ) -> Self:
        """The unfitted combiner that `method` names."""
        return cls(method)

    def fit(
        self,
        corpus: Corpus,
        outputs: Outputs,
        gold: Spans | None = None,
        labelled: Flags | None = None,
    ) -> Self:
        """Learn from `gold` on the `labelled` tokens: whole sentences, and by default all.

        Gold entities elsewhere are dropped here, before any method can see them.
        """
        if len(outputs) < 2:
            raise InputError("combining needs the outputs of two or more systems.")
        self.systems = tuple(outputs)
        if labelled is None or gold is None:
            labelled = np.full(len(corpus), gold is not None)
        gold = Spans.of([]) if gold is None else gold.take(labelled[gold.start])
        self._fit(corpus, outputs, gold.with_types(sorted(gold.used_types())), labelled)
        return self

    def _fit(self, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags) -> None:
        return

    @abstractmethod
    def predict(self, corpus: Corpus, outputs: Outputs) -> Spans: ...

    def predict_with_confidence(self, corpus: Corpus, outputs: Outputs) -> tuple[Spans, np.ndarray]:
        """The entities, and for each the share of the systems that found exactly it."""
        found = self.predict(corpus, outputs)
        return found, np.mean([found.found_in(output) for output in outputs.values()], axis=0)

    def consult(self, background: Background) -> None:
        """Keep what was fitted, but use this training corpus from now on, if it uses one."""
        return

    def weights(self) -> list[Weight]:
        """What it learnt about each system, if that can be put as weights."""
        return []

    def state(self) -> State:
        return State({}, {})

    def restore(self, state: State) -> None:
        """Take back what `state` gave."""
        return

    def in_order(self, outputs: Outputs) -> list[Spans]:
        """The outputs in the order of `systems`: by name, or else as given."""
        if set(outputs) == set(self.systems):
            return [outputs[name] for name in self.systems]
        pairs = list(zip(outputs, self.systems, strict=False))
        moved = any(new != old and new in self.systems for new, old in pairs)
        if moved or len(outputs) != len(self.systems):
            raise InputError(
                f"the model combines {', '.join(self.systems)}, not {', '.join(outputs)}; "
                "give one output for each of its systems, as NAME=PATH."
            )
        log.info("Matching systems by order: %s.", ", ".join(" as ".join(p) for p in pairs))
        return list(outputs.values())


class TokenCombiner(Combiner):
    """A method of the paper: it chooses one label for each token from the systems' labels."""

    def __init__(self, method: str, space: SchemeName, tie_order: Sequence[str] = ()) -> None:
        super().__init__(method)
        self.scheme = Scheme(space, tuple(tie_order))
        self.tie_order = tuple(tie_order)

    @classmethod
    def configure(
        cls, method: str, tie_order: Sequence[str], background: Background | None
    ) -> Self:
        return cls(method, label_space(method), tie_order)

    def _fit(self, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags) -> None:
        types = ordered_types([*outputs.values(), gold], self.tie_order)
        self.scheme = Scheme(self.scheme.name, types)
        if not labelled.any():
            raise InputError(
                f"`{self.method}` learns from labelled documents; give some with --gold, "
                "or use `span` or `vote`."
            )
        patterns = patterns_of(self.scheme, tuple(outputs.values()), corpus)
        self._learn(patterns.subset(labelled), self.scheme.encode(gold, len(corpus))[labelled])

    def predict(self, corpus: Corpus, outputs: Outputs) -> Spans:
        ordered = self.in_order(outputs)
        used = {name for spans in ordered for name in spans.used_types()}
        if unknown := sorted(used - set(self.scheme.types)):
            log.warning("The model has not seen, and leaves out: %s.", ", ".join(unknown))
        labels = self._choose(patterns_of(self.scheme, tuple(ordered), corpus))
        return self.scheme.decode(labels, corpus.sentence_starts)

    @abstractmethod
    def _learn(self, patterns: Patterns, gold: Integers) -> None:
        """Set `parameters` from the systems' labels and the right label of each token."""

    @abstractmethod
    def _choose(self, patterns: Patterns) -> Integers: ...

    def state(self) -> State:
        return State({"types": self.scheme.types}, {"parameters": self.parameters})

    def restore(self, state: State) -> None:
        self.scheme = Scheme(self.scheme.name, state.strings("types"))
        state.reserve(8 * len(self.scheme) ** 2)
        self.parameters: np.ndarray = self._stored_parameters(state)

    def _stored_parameters(self, state: State) -> np.ndarray:
        return state.numbers("parameters", *self.shape)

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]:
        """That of `parameters`."""


def label_space(method: str) -> SchemeName:
    return "iob2" if method.endswith("-iob2") else "categories"


def ordered_types(spans: Sequence[Spans], first: Sequence[str] = ()) -> tuple[str, ...]:
    """The types in `spans`: those in `first` in that order, then the others, commonest first."""
    types = shared_types(spans)
    every = np.concatenate([each.with_types(types).type for each in spans])
    by_count = np.argsort(-np.bincount(every, minlength=len(types)), kind="stable")
    return tuple(dict.fromkeys([*(t for t in first if t in types), *(types[i] for i in by_count)]))


def winning_labels(labels: Integers, weights: np.ndarray) -> Integers:
    """The label with most weight at each token, where `weights[system, label]` is a vote's.

    A tie goes to the lowest label, except that label 0 comes last.
    """
    systems, size = weights.shape

    def winners(rows: Integers) -> Integers:
        cells = (np.arange(len(rows))[:, None] * size + (rows - 1) % size).ravel()
        votes = np.bincount(cells, weights[np.arange(systems), rows].ravel(), len(rows) * size)
        return (votes.reshape(-1, size).argmax(axis=1) + 1) % size

    chosen = winners(np.repeat(np.arange(size)[:, None], systems, axis=1))[labels[:, 0]]
    disputed = (labels != labels[:, :1]).any(axis=1)
    chosen[disputed] = winners(labels[disputed])
    return chosen
