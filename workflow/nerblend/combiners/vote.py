"""Majority votes (equation 1), and the best single system."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from nerblend.archive import State
from nerblend.combiners.background import Background
from nerblend.combiners.base import (
    Combiner,
    Outputs,
    label_space,
    ordered_types,
    winning_labels,
)
from nerblend.combiners.patterns import label_matrix
from nerblend.corpus import Corpus, Flags, Scheme, SchemeName, Spans
from nerblend.errors import InputError


def ranking(gold: Spans, outputs: Sequence[Spans]) -> list[int]:
    """The systems' numbers from the highest F to the lowest; equal ones stay in order."""
    half_f = [found.found_in(gold).sum() / max(len(gold) + len(found), 1) for found in outputs]
    return np.argsort(np.negative(half_f), kind="stable").tolist()


class Vote(Combiner):
    """The top `size` systems, or all, vote on each token.

    They are ranked on the labelled documents, and without any are taken in the order given.
    """

    def __init__(
        self, method: str, space: SchemeName, tie_order: Sequence[str], size: int | None
    ) -> None:
        super().__init__(method)
        self.space, self.tie_order, self.size = space, tuple(tie_order), size

    @classmethod
    def configure(
        cls, method: str, tie_order: Sequence[str], background: Background | None
    ) -> Self:
        if method == "best-single":
            return cls(method, "iob2", tie_order, 1)
        size = next((int(part) for part in method.split("-") if part.isdigit()), None)
        return cls(method, label_space(method), tie_order, size)

    def _fit(self, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags) -> None:
        if self.size is not None and self.size > len(outputs):
            raise InputError(f"`{self.method}` needs {self.size} systems, not {len(outputs)}.")
        judged = [found.take(labelled[found.start]) for found in outputs.values()]
        self.voters = ranking(gold, judged)[: self.size]
        self.tie_order = ordered_types(list(outputs.values()), self.tie_order)

    def predict(self, corpus: Corpus, outputs: Outputs) -> Spans:
        ordered = self.in_order(outputs)
        voters = [ordered[i] for i in self.voters]
        scheme = Scheme(self.space, ordered_types(voters, self.tie_order))
        labels = label_matrix(scheme, voters, len(corpus))
        winners = winning_labels(labels, np.ones((len(voters), len(scheme))))
        return scheme.decode(winners, corpus.sentence_starts)

    def state(self) -> State:
        return State({"voters": self.voters, "tie_order": self.tie_order}, {})

    def restore(self, state: State) -> None:
        self.voters, self.tie_order = state.values["voters"], state.strings("tie_order")
        numbers = set(range(len(self.systems)))
        if set(map(type, self.voters)) != {int} or len(numbers & {*self.voters}) < len(self.voters):
            raise ValueError("its voters are not among its systems")
