"""Which labels may follow which, as a graph that is the same at every token."""

from typing import NamedTuple

import numpy as np

START = -1


class Lattice(NamedTuple):
    """A step along an edge emits a label, and scores the edge's weight plus one score column.

    State 0 is the start. Edges that share a target and a column are adjacent, and form a group.
    Each constructor takes `legal[previous, next]`; sentences start and end as if beside label 0.
    """

    history: np.ndarray  # for each edge: the label before last, the last and its own, or START
    source: np.ndarray  # for each edge
    group_starts: np.ndarray
    group_target: np.ndarray
    group_column: np.ndarray
    column_label: np.ndarray
    final: np.ndarray  # for each state, whether a sentence may end there

    @classmethod
    def first_order(cls, legal: np.ndarray) -> "Lattice":
        """A state and a score column for each label."""
        history = _pairs(legal)
        label = history[:, 2]
        return _sorted(history, history[:, 1] + 1, label + 1, label, np.arange(len(legal)), legal)

    @classmethod
    def pairwise(cls, legal: np.ndarray, edges: np.ndarray | None = None) -> "Lattice":
        """First order, with a score column for each edge: column i belongs to `history[i]`.

        If only some `edges` of `first_order` are to have columns, column i belongs to `edges[i]`,
        and the other edges into a label share one further column.
        """
        plain = cls.first_order(legal)
        label = plain.history[:, 2]
        edges = np.arange(plain.edges) if edges is None else edges
        key = plain.edges + label
        key[edges] = np.arange(len(edges))
        _, first, column = np.unique(key, return_index=True, return_inverse=True)
        return _sorted(plain.history, plain.source, label + 1, column, label[first], legal)

    @classmethod
    def second_order(cls, legal: np.ndarray) -> "Lattice":
        """A state for each legal pair of labels, and a score column for each label."""
        pairs = np.vstack([[START, START], _pairs(legal)[:, 1:]])
        state = np.zeros((len(legal) + 1,) * 2, np.int64)
        state[pairs[:, 0], pairs[:, 1]] = np.arange(len(pairs))
        source, label = np.nonzero(legal[pairs[:, 1].clip(min=0)])
        history = np.column_stack([pairs[source], label])
        target = state[history[:, 1], label]
        lattice = _sorted(history, source, target, label, np.arange(len(legal)), legal)
        return lattice._replace(final=legal[pairs[:, 1], 0] & (pairs[:, 1] != START))

    @property
    def edges(self) -> int:
        return len(self.source)

    @property
    def columns(self) -> int:
        return len(self.column_label)

    def follow(self, labels: np.ndarray, sentence_starts: np.ndarray) -> np.ndarray:
        """The edge that each token takes on the path `labels`, or -1 where there is none."""
        base = max(int(self.column_label.max()), int(labels.max(initial=0))) + 2
        place = np.arange(len(labels)) - np.repeat(sentence_starts[:-1], np.diff(sentence_starts))
        keys, wanted = np.zeros(self.edges, np.int64), np.zeros(len(labels), np.int64)
        for back in range(3 if (self.history[:, 0] != START).any() else 2):
            keys = keys * base + self.history[:, 2 - back] + 1
            wanted = wanted * base + np.where(place >= back, np.roll(labels, back) + 1, 0)
        order = np.argsort(keys)
        edge = order[np.searchsorted(keys[order], wanted).clip(max=self.edges - 1)]
        return np.where(keys[edge] == wanted, edge, -1)

    def edge_column(self) -> np.ndarray:
        return self.group_column[self.edge_group()]

    def edge_group(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.group_target)), np.diff(self.group_starts))


def _pairs(legal: np.ndarray) -> np.ndarray:
    last, label = np.nonzero(np.vstack([legal[0], legal]))
    return np.column_stack([np.full(len(label), START), last - 1, label])


def _sorted(
    history: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    column: np.ndarray,
    column_label: np.ndarray,
    legal: np.ndarray,
) -> Lattice:
    order = np.lexsort((source, column, target))
    target, column = target[order], column[order]
    first = np.flatnonzero(np.diff(target, prepend=-1) | np.diff(column, prepend=-1))
    arrays = (source[order], np.append(first, len(order)), target[first], column[first])
    source, starts, target, column = (array.astype(np.uint32) for array in arrays)
    final = np.append(False, legal[:, 0])
    return Lattice(history[order], source, starts, target, column, column_label.copy(), final)
