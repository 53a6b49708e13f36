"""The second stage: the probability that each candidate is an entity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nerblend.archive import State
from nerblend.corpus import Spans
from nerblend.corpus.selection import expected_f_threshold
from nerblend.taggers.document.candidates import Candidates
from nerblend.taggers.document.features import Group, column_names, describe, log_odds
from nerblend.taggers.document.trees import Trees

MISSING = -1000.0  # below every value, so that one split sets it apart
EVEN_TRUST = 10  # with this many right candidates to learn from, trees and CRF count alike
LENIENCE = 0.8  # the threshold, as a share of the one that is best for exact matches


@dataclass(frozen=True, eq=False)
class Reranker:
    """Mixes the trees' log odds, by the share `trust`, with the CRF's."""

    evidence: tuple[Group, ...]
    columns: tuple[str, ...]
    trees: Trees
    trust: float
    threshold: float

    @classmethod
    def fit(
        cls, folds: Sequence[tuple[Candidates, Spans]], evidence: tuple[Group, ...], trees: int
    ) -> "Reranker | None":
        """From candidates that were found without their gold. None if they teach nothing."""
        entities = sum(len(gold) for _, gold in folds)
        folds = [(found, gold) for found, gold in folds if len(found.spans)]
        by_fold = [found.spans.found_in(gold) for found, gold in folds]
        right = np.concatenate([np.zeros(0, bool), *by_fold])
        examples = int(min(right.sum(), (~right).sum()))
        if not examples or not trees:
            return None
        rows = np.vstack([_rows(list(describe(found, evidence).values())) for found, _ in folds])
        fitted, trust = Trees.fit(rows, right, trees), examples / (examples + EVEN_TRUST)
        own = np.concatenate([found.probability for found, _ in folds])
        probability = _mixed(fitted.log_odds(rows), own, trust)
        threshold = LENIENCE * expected_f_threshold(probability, entities - int(right.sum()))
        return cls(evidence, column_names(evidence), fitted, trust, threshold)

    def probability(self, found: Candidates) -> np.ndarray:
        described = describe(found, self.evidence)
        rows = _rows([described[name] for name in self.columns])
        return _mixed(self.trees.log_odds(rows), found.probability, self.trust)

    def state(self) -> State:
        values = {"columns": list(self.columns), "trust": self.trust, "threshold": self.threshold}
        return State.nest(values, {"trees": self.trees.state()})

    @classmethod
    def restore(cls, state: State, evidence: tuple[Group, ...]) -> "Reranker":
        columns = state.strings("columns")
        trust, threshold = (float(state.values[name]) for name in ("trust", "threshold"))
        if not (0 <= trust <= 1 and 0 <= threshold <= 1):
            raise ValueError("the trust or the threshold is not between 0 and 1")
        if not set(columns) <= set(column_names(evidence)):
            raise ValueError("the trees ask for unknown evidence")
        trees = Trees.restore(state.part("trees"), len(columns))
        return cls(evidence, columns, trees, trust, threshold)


def _rows(columns: list[np.ndarray]) -> np.ndarray:
    return np.nan_to_num(np.stack(columns, axis=1, dtype=np.float32), nan=MISSING, copy=False)


def _mixed(of_trees: np.ndarray, of_crf: np.ndarray, trust: float) -> np.ndarray:
    return 1 / (1 + np.exp(-trust * of_trees - (1 - trust) * log_odds(of_crf)))
