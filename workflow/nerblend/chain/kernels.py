"""The compiled inner loops. Tables have rows of whole vectors; an empty array means "none".

Forward-backward steps through 16 sentences at once, one in each lane, aligned at their ends.
It works on probabilities, rescaled at every token, in the precision of its table.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy import ndarray

from nerblend.chain.lattice import Lattice
from nerblend.chain.simd import LANES, exp, load, maximum, minimum, splat, store, transpose

compiled = njit(cache=True, nogil=True, error_model="numpy")
# Without reference counting, which costs more than the arithmetic. These cannot allocate.
inner = njit(cache=True, nogil=True, error_model="numpy", _nrt=False, forceinline=True)  # type: ignore[call-overload]

FORBIDDEN = -1e30
FLUSH_EVERY = 8  # batches between moves of the edge counts into double precision


@compiled
def add_rows(starts: ndarray, members: ndarray, source: ndarray, target: ndarray) -> None:
    """Set each `target[i]` to the sum of the rows `source[members[starts[i]:starts[i + 1]]]`."""
    width = source.shape[1]
    for row in range(len(starts) - 1):
        for block in range(0, width, LANES):
            total = splat(source, 0)
            for member in range(starts[row], starts[row + 1]):
                total = total + load(source, members[np.uint64(member)] * width + block)
            store(target, row * width + block, total)


@inner
def _token_scores(table: ndarray, index: ndarray, token: int, block: int) -> Any:
    total = splat(table, 0)
    for slot in range(index.shape[1]):
        total = total + load(table, index[np.uint64(token), slot] * table.shape[1] + block)
    return total


@inner
def _place(square: int, column: int) -> int:
    """Where a token's column lies before the squares are transposed."""
    return (square + (column & -LANES)) * LANES + (column & (LANES - 1))


@compiled
def _scratch(size: int, like: ndarray) -> ndarray:
    memory = np.zeros(size + LANES, like.dtype)
    return memory[(64 - np.int64(memory.ctypes.data) % 64) // memory.itemsize :]


@inner
def _gather(
    lattice: Lattice,
    table: ndarray,
    index: ndarray,
    batch: ndarray,
    steps: int,
    allowed: ndarray,
    gold: ndarray,
    psi: ndarray,
) -> float:
    """Fill `psi[step, column, lane]` with scores, and return the sum of the gold columns'."""
    width, gold_score = table.shape[1], 0.0
    for lane in range(LANES):
        for step in range(steps):
            token, square = batch[lane, 1] - steps + step, step * width + lane
            begun = token >= batch[lane, 0]
            for block in range(0, width, LANES):
                scores = _token_scores(table, index, token, block) if begun else splat(table, 0)
                store(psi, (square + block) * LANES, scores)
            if begun and len(gold):
                gold_score += psi[_place(square, gold[token])]
            if begun and len(allowed):
                for column in range(len(lattice.column_label)):
                    if not allowed[token, lattice.column_label[column]]:
                        psi[_place(square, column)] = FORBIDDEN
    for square in range(0, steps * width, LANES):
        transpose(psi, square * LANES)
    return gold_score


@compiled
def _forward(
    lattice: Lattice,
    edge_psi: ndarray,
    batch: ndarray,
    steps: int,
    width: int,
    psi: ndarray,
    alpha: ndarray,
    scale: ndarray,
    log_z: ndarray,
) -> None:
    """Exponentiate `psi`; fill `alpha`, `scale` and each lane's `log_z` (NaN on underflow)."""
    columns, states = len(lattice.column_label), len(lattice.final)
    smallest = 1e-25 if psi.itemsize == 4 else 1e-280
    zero, one = splat(psi, 0), splat(psi, 1)
    lanes, live = np.zeros(LANES, psi.dtype), np.zeros(LANES, psi.dtype)
    product = np.ones(LANES)
    log_z[:] = 0
    alpha[: states * LANES] = 0
    store(alpha, 0, one)
    for step in range(steps + 1):
        here, after, scores = step * states * LANES, (step + 1) * states * LANES, step * width
        for lane in range(LANES):
            live[lane] = batch[lane, 1] - batch[lane, 0] >= max(steps - step, 1)
        total = one - load(live, 0)  # a lane whose sentence has not begun waits at the start
        if step == steps:
            store(lanes, 0, zero)
            for state in range(states):
                if lattice.final[state]:
                    total = total + load(alpha, here + state * LANES)
        else:
            peak = splat(psi, FORBIDDEN / 2)
            for column in range(scores, scores + columns):
                peak = maximum(peak, load(psi, column * LANES))
            for column in range(scores, scores + columns):
                store(psi, column * LANES, exp(load(psi, column * LANES) - peak) * load(live, 0))
            store(lanes, 0, peak)
            store(alpha, after, total)
            for state in range(1, states):
                store(alpha, after + state * LANES, zero)
            for group in range(len(lattice.group_target)):
                flow = zero
                for edge in range(lattice.group_starts[group], lattice.group_starts[group + 1]):
                    before = load(alpha, here + lattice.source[edge] * LANES)
                    flow = flow + before * splat(psi, edge_psi[edge])
                flow = flow * load(psi, (scores + lattice.group_column[group]) * LANES)
                target = after + lattice.group_target[group] * LANES
                store(alpha, target, load(alpha, target) + flow)
                total = total + flow
            inverse = one / total
            for state in range(states):
                store(alpha, after + state * LANES, load(alpha, after + state * LANES) * inverse)
        store(scale, step * LANES, total)
        for lane in range(LANES):
            mass = scale[step * LANES + lane]
            log_z[lane] += lanes[lane] if mass > smallest else np.nan
            product[lane] *= mass
            if step == steps or not 1e-20 < product[lane] < 1e20:
                log_z[lane] += np.log(product[lane])
                product[lane] = 1


@compiled
def _backward(
    lattice: Lattice,
    edge_psi: ndarray,
    steps: int,
    width: int,
    sign: float,
    psi: ndarray,
    alpha: ndarray,
    scale: ndarray,
    edge_counts: ndarray,
) -> None:
    """Turn `psi` into `sign` times the marginals. Edge counts are added without `edge_psi`."""
    columns, states = len(lattice.column_label), len(lattice.final)
    zero, one = splat(psi, 0), splat(psi, 1)
    largest = splat(psi, 1e30 if psi.itemsize == 4 else 1e290)  # for states that no path reaches
    beta, earlier = _scratch(states * LANES, psi), _scratch(states * LANES, psi)
    marginal = _scratch(columns * LANES, psi)
    for state in range(states):
        ends = splat(psi, lattice.final[state])
        store(earlier, state * LANES, ends / load(scale, steps * LANES))
    for step in range(steps - 1, -1, -1):
        here, scores = step * states * LANES, step * width * LANES
        inverse = one / load(scale, step * LANES)
        for at in range(0, states * LANES, LANES):
            store(beta, at, minimum(load(earlier, at) * inverse, largest))
            store(earlier, at, zero)
        for group in range(len(lattice.group_target)):
            column = lattice.group_column[group] * LANES
            onward = load(psi, scores + column) * load(beta, lattice.group_target[group] * LANES)
            signed = onward * splat(psi, sign)
            total = load(marginal, column)
            for edge in range(lattice.group_starts[group], lattice.group_starts[group + 1]):
                source, weight = lattice.source[edge] * LANES, splat(psi, edge_psi[edge])
                store(earlier, source, load(earlier, source) + onward * weight)
                through = load(alpha, here + source) * signed
                store(edge_counts, edge * LANES, load(edge_counts, edge * LANES) + through)
                total = total + through * weight
            store(marginal, column, total)
        for at in range(0, columns * LANES, LANES):
            store(psi, scores + at, load(marginal, at))
            store(marginal, at, zero)


@inner
def _scatter(
    psi: ndarray, batch: ndarray, steps: int, gold: ndarray, index: ndarray, out: ndarray
) -> None:
    """Add each token's marginals, less its gold column, to its rows of `out`."""
    width = out.shape[1]
    for square in range(0, steps * width, LANES):
        transpose(psi, square * LANES)
    for lane in range(LANES):
        first, end = batch[lane, 0], batch[lane, 1]
        for token in range(first, end if len(gold) else first):
            psi[_place((token - end + steps) * width + lane, gold[token])] -= 1
        for token in range(first, end):
            for block in range(0, width, LANES):
                change = load(psi, ((token - end + steps) * width + lane + block) * LANES)
                for slot in range(index.shape[1]):
                    at = index[np.uint64(token), slot] * width + block
                    store(out, at, load(out, at) + change)


@compiled
def expect(
    lattice: Lattice,
    edge_psi: ndarray,
    table: ndarray,
    index: ndarray,
    batches: ndarray,
    signs: tuple[float, float],
    allowed: ndarray,
    gold: ndarray,
    out_index: ndarray,
    out: ndarray,
) -> tuple[ndarray, ndarray, float]:
    """Forward-backward over `batches[batch, lane]`, each a sentence's (start, end).

    `signs` weighs a pass over all paths and a pass over the `allowed` ones; 0 skips a pass.
    Adds the weighed marginals to the rows `out[out_index[token]]`. Returns the weighed log
    partitions, the weighed edge counts, and the score of the `gold` columns.
    """
    width, states, edges = table.shape[1], len(lattice.final), len(edge_psi)
    longest = 0
    for batch in batches:
        longest = max(longest, batch[0, 1] - batch[0, 0])
    psi = _scratch(longest * width * LANES, table)
    alpha = _scratch((longest + 1) * states * LANES, table)
    scale = _scratch((longest + 1) * LANES, table)
    lane_counts, edge_counts = _scratch(edges * LANES, table), np.zeros(edges)
    lane_z, log_z, gold_score = np.zeros(LANES), np.zeros((len(batches), LANES)), 0.0
    for number, batch in enumerate(batches):
        steps = batch[0, 1] - batch[0, 0]
        for masked, sign in enumerate(signs):
            if sign:
                mask = allowed[: len(allowed) * masked]
                gold_score += _gather(lattice, table, index, batch, steps, mask, gold, psi)
                _forward(lattice, edge_psi, batch, steps, width, psi, alpha, scale, lane_z)
                _backward(lattice, edge_psi, steps, width, sign, psi, alpha, scale, lane_counts)
                _scatter(psi, batch, steps, gold, out_index, out)
                for lane in range(LANES):
                    log_z[number, lane] += sign * lane_z[lane]
        if (len(batches) - 1 - number) % FLUSH_EVERY == 0:
            for at in range(edges * LANES):
                edge_counts[at // LANES] += lane_counts[at] * edge_psi[at // LANES]
            lane_counts[:] = 0
    return log_z, edge_counts, gold_score


@compiled
def best_paths(
    lattice: Lattice,
    edge_weights: ndarray,
    table: ndarray,
    index: ndarray,
    starts: ndarray,
    allowed: ndarray,
    labels: ndarray,
) -> int:
    """Viterbi into `labels`. Returns the number of a sentence that has no path, or -1."""
    states, longest = len(lattice.final), 0
    for sentence in range(len(starts) - 1):
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    came_by = np.zeros((longest, states), np.int32)
    best, following, row = np.zeros(states), np.zeros(states), np.zeros(table.shape[1])
    for sentence in range(len(starts) - 1):
        first, steps = starts[sentence], starts[sentence + 1] - starts[sentence]
        best[:] = -np.inf
        best[0] = 0
        for step in range(steps):
            for block in range(0, len(row), LANES):
                store(row, block, _token_scores(table, index, first + step, block))
            following[:] = -np.inf
            for group in range(len(lattice.group_target)):
                column, target = lattice.group_column[group], lattice.group_target[group]
                if len(allowed) and not allowed[first + step, lattice.column_label[column]]:
                    continue
                top, top_edge = following[target], came_by[step, target]
                for edge in range(lattice.group_starts[group], lattice.group_starts[group + 1]):
                    score = best[lattice.source[edge]] + edge_weights[edge] + row[column]
                    if score > top:
                        top, top_edge = score, np.int32(edge)
                following[target], came_by[step, target] = top, top_edge
            for state in range(states):
                best[state] = following[state]
        state, top = 0, -np.inf
        for end in range(states):
            if lattice.final[end] and best[end] > top:
                state, top = end, best[end]
        if steps and not state:
            return sentence
        for step in range(steps - 1, -1, -1):
            labels[first + step] = lattice.history[came_by[step, state], 2]
            state = lattice.source[came_by[step, state]]
    return -1
