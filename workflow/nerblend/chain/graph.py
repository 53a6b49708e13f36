"""A lattice as the kernels walk it, with edges that have no weight of their own merged.

With many labels, nearly all transitions were never seen in training and share one weight. The
sources of such edges are added up once at each token, in a binary tree, and a target then needs
an edge from only a few of the tree's nodes. Nothing is subtracted, so no precision is lost.
"""

from typing import NamedTuple

import numpy as np

from nerblend.chain.lattice import Lattice

FEWEST_EDGES_TO_MERGE = 1000


class Graph(NamedTuple):
    """Nodes are the lattice's states, and then one for each row of `sums`."""

    edge: np.ndarray  # for each edge, one of the lattice's edges that has its weight
    source: np.ndarray  # for each edge, a node
    sums: np.ndarray  # the two earlier nodes that each further node adds up
    group_starts: np.ndarray
    group_target: np.ndarray
    group_column: np.ndarray
    column_label: np.ndarray
    final: np.ndarray

    @classmethod
    def of(cls, lattice: Lattice, alike: np.ndarray) -> "Graph":
        """Within each group, the edges that are marked `alike` must have one weight."""
        no_sums = np.zeros((0, 2), np.uint32)
        plain = cls(np.arange(lattice.edges), lattice.source, no_sums, *lattice[2:])
        if np.count_nonzero(alike) < max(FEWEST_EDGES_TO_MERGE, lattice.edges // 2):
            return plain
        edge, source, sums = _merge(lattice, alike)
        if len(edge) + 2 * len(sums) > lattice.edges // 2:
            return plain
        order = np.argsort(edge)
        return plain._replace(
            edge=edge[order],
            source=source[order].astype(np.uint32),
            sums=sums.astype(np.uint32),
            group_starts=np.searchsorted(edge[order], lattice.group_starts).astype(np.uint32),
        )

    @classmethod
    def weighted(cls, lattice: Lattice, edge_weights: np.ndarray) -> "Graph":
        """For these weights only. A weight that most of a group's edges have is its median."""
        group, starts = lattice.edge_group(), lattice.group_starts
        ordered = edge_weights[np.lexsort((edge_weights, group))]
        return cls.of(lattice, edge_weights == ordered[(starts[:-1] + starts[1:]) // 2][group])


def _merge(lattice: Lattice, alike: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`edge`, `source` and `sums`. Two alike edges from sibling nodes become their parent's."""
    group, states = lattice.edge_group(), len(lattice.final)
    node_at = _leaves(lattice, alike)
    place = np.argsort(node_at)[lattice.source]
    edge = np.flatnonzero(alike)
    edge = edge[np.lexsort((place[edge], group[edge]))]
    place = place[edge]
    edges, sources, sums = [np.flatnonzero(~alike)], [lattice.source[~alike]], []
    while len(edge):
        left = np.append((np.diff(place // 2) == 0) & (np.diff(group[edge]) == 0), False)
        single = ~left & ~np.roll(left, 1)
        edges.append(edge[single])
        sources.append(node_at[place[single]])
        edge, place = edge[left], place[left] // 2
        parents = np.unique(place)
        sums.append(node_at[2 * parents[:, None] + [0, 1]])
        node_at = np.zeros(len(node_at) // 2, np.int64)
        node_at[parents] = states + np.arange(len(parents))
        states += len(parents)
    return np.concatenate(edges), np.concatenate(sources), np.concatenate(sums)


def _leaves(lattice: Lattice, alike: np.ndarray) -> np.ndarray:
    """The states, with those that lead to the same targets together, so that their edges pair."""
    states = len(lattice.final)
    first_edge = np.full(states, lattice.edges - 1)
    np.minimum.at(first_edge, lattice.source, np.arange(lattice.edges))
    merging = np.bincount(lattice.source[alike], minlength=states)
    return np.lexsort((-merging, lattice.edge_group()[first_edge]))
