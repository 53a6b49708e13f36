"""Compiled Viterbi decoding."""

import numpy as np
from numpy import ndarray

from nerblend.chain.compiling import compiled, inner
from nerblend.chain.graph import Graph
from nerblend.chain.simd import LANES, store
from nerblend.chain.sums import token_scores


@compiled
def best_paths(
    graph: Graph,
    edge_weights: ndarray,
    table: ndarray,
    index: ndarray,
    starts: ndarray,
    allowed: ndarray,
    labels: ndarray,
) -> int:
    """Viterbi into `labels`. Returns the number of a sentence that has no path, or -1."""
    states, longest = len(graph.final), 0
    for sentence in range(len(starts) - 1):
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    came_from, label_of = np.zeros((longest, states), np.int32), np.zeros(states, np.int32)
    column, arrivals = np.zeros(len(graph.source), np.uint32), np.zeros(states + 1, np.uint32)
    for group in range(len(graph.group_target)):
        target, end = graph.group_target[group], graph.group_starts[group + 1]
        label_of[target] = graph.column_label[graph.group_column[group]]
        column[graph.group_starts[group] : end] = graph.group_column[group]
        arrivals[target + 1] = end
    for state in range(states):  # the edges into a state are from `arrivals[state]` on
        arrivals[state + 1] = max(arrivals[state], arrivals[state + 1])
    best_state = np.arange(states + len(graph.sums))  # of those that a node stands for
    best, following, row = np.zeros(len(best_state)), np.zeros(states), np.zeros(table.shape[1])
    for sentence in range(len(starts) - 1):
        first, steps = starts[sentence], starts[sentence + 1] - starts[sentence]
        best[:] = following[:] = -np.inf
        best[0] = 0
        for step in range(steps):
            for block in range(0, len(row), LANES):
                store(row, block, token_scores(table, index, first + step, block))
            for i in range(len(graph.column_label) if len(allowed) else 0):
                if not allowed[first + step, graph.column_label[i]]:
                    row[i] = -np.inf
            _best_of_sums(graph, best, best_state)
            for state in range(states):
                top, top_node = -np.inf, np.uint32(0)
                for edge in range(arrivals[state], arrivals[state + 1]):
                    source = graph.source[edge]
                    score = best[source] + edge_weights[edge] + row[column[edge]]
                    top, top_node = (score, source) if score > top else (top, top_node)
                following[state], came_from[step, state] = top, best_state[top_node]
            for state in range(states):
                best[state] = following[state]
        state = int(np.where(graph.final, following, -np.inf).argmax())
        if steps and not state:
            return sentence
        for step in range(steps - 1, -1, -1):
            labels[first + step] = label_of[state]
            state = came_from[step, state]
    return -1


@inner
def _best_of_sums(graph: Graph, best: ndarray, best_state: ndarray) -> None:
    for i in range(len(graph.sums)):
        left, right = graph.sums[i, 0], graph.sums[i, 1]
        better, node = left if best[left] >= best[right] else right, len(graph.final) + i
        best[node], best_state[node] = best[better], best_state[better]
