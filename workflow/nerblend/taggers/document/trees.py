"""Gradient-boosted trees: fitted by scikit-learn, and kept as plain arrays."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from nerblend.archive import State
from nerblend.corpus import Flags

LEAF = -1


class Trees(NamedTuple):
    """All nodes of all trees. A row goes left if its `feature` is at most `threshold`."""

    roots: np.ndarray
    feature: np.ndarray  # or LEAF
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, right: Flags, count: int) -> "Trees":
        from sklearn.ensemble import HistGradientBoostingClassifier
        from threadpoolctl import threadpool_limits

        model = HistGradientBoostingClassifier(
            learning_rate=0.08,
            max_iter=count,
            max_leaf_nodes=24,
            min_samples_leaf=30,
            l2_regularization=20,
            max_features=0.4,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        )
        with threadpool_limits(1):  # so that sums do not depend on the machine's cores
            return cls.of(model.fit(rows, right))

    @classmethod
    def of(cls, model: Any) -> "Trees":
        """From a fitted classifier, whose trees scikit-learn offers in no public attribute."""
        trees = [predictor.nodes for (predictor,) in model._predictors]
        sizes = [len(tree) for tree in trees]
        nodes, roots = np.concatenate(trees), np.cumsum(sizes) - sizes
        shift = np.repeat(roots, sizes)
        return cls(
            roots,
            np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"].astype(np.int64)),
            nodes["num_threshold"].copy(),
            nodes["left"] + shift,
            nodes["right"] + shift,
            nodes["value"] + (shift == 0) * model._baseline_prediction.item(),
        )

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return _sum_leaves(rows, *self)

    def state(self) -> State:
        return State({}, self._asdict())

    @classmethod
    def restore(cls, state: State, columns: int) -> "Trees":
        """Every walk must end at a leaf, because the compiled loop checks nothing."""
        value = state.numbers("value", None)
        size = len(value)
        roots, threshold = state.indices("roots", size, None), state.numbers("threshold", size)
        left, right = (state.indices(side, size, size) for side in ("left", "right"))
        feature = state.numbers("feature", size, kinds="i")
        forks = np.flatnonzero(feature != LEAF)
        onward = (np.minimum(left, right)[forks] > forks).all() and (np.diff(roots) > 0).all()
        if not (onward and feature.min() >= LEAF and feature.max() < columns):
            raise ValueError("the trees' nodes do not fit together")
        return cls(roots, feature, threshold, left, right, value)


@njit(cache=True, nogil=True)
def _sum_leaves(
    rows: np.ndarray,
    roots: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    value: np.ndarray,
) -> np.ndarray:
    total = np.zeros(len(rows))
    for row in range(len(rows)):
        for node in roots:
            while feature[node] != LEAF:
                node = left[node] if rows[row, feature[node]] <= threshold[node] else right[node]
            total[row] += value[node]
    return total
