"""Compiled forward-backward. Tables have rows of whole vectors; an empty array means "none".

It steps through the 16 lanes of a batch at once, aligned at their ends. It works on
probabilities, rescaled at every token, in the precision of its table.
"""

import numpy as np
from numpy import ndarray

from nerblend.chain.batches import END, SENTENCE, START
from nerblend.chain.compiling import compiled, inner
from nerblend.chain.graph import Graph
from nerblend.chain.simd import (
    LANES,
    claim,
    exp,
    load,
    maximum,
    minimum,
    splat,
    store,
    transpose,
)
from nerblend.chain.sums import token_scores

FORBIDDEN = -1e30


@inner
def _place(square: int, column: int) -> np.uint64:
    """Where a token's column lies before the squares are transposed."""
    return np.uint64((square + (column & -LANES)) * LANES + (column & (LANES - 1)))


@compiled
def _scratch(size: int, like: ndarray) -> ndarray:
    memory = np.zeros(size + LANES, like.dtype)
    return memory[(64 - np.int64(memory.ctypes.data) % 64) // memory.itemsize :]


@inner
def _gather(
    graph: Graph,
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
        start, end = batch[lane, START], batch[lane, END]
        origin = (steps - end) * width + lane  # token t is in square `origin + t * width`
        for square in range(lane, origin + start * width, LANES):
            store(psi, square * LANES, splat(table, 0))
        for token in range(start, end):
            for block in range(0, width, LANES):
                scores = token_scores(table, index, token, block)
                store(psi, (origin + token * width + block) * LANES, scores)
        for token in range(start, end if len(gold) else start):
            gold_score += psi[_place(origin + token * width, gold[np.uint64(token)])]
        for token in range(start, end if len(allowed) else start):
            for column in range(len(graph.column_label)):
                if not allowed[token, graph.column_label[column]]:
                    psi[_place(origin + token * width, column)] = FORBIDDEN
    for square in range(0, steps * width, LANES):
        transpose(psi, square * LANES)
    return gold_score


@inner
def _sum_logs(steps: int, peaks: ndarray, scale: ndarray, log_z: ndarray) -> None:
    """Each lane's sum of the peaks and the logarithms of the scales; NaN if one underflowed."""
    smallest = 1e-25 if scale.itemsize == 4 else 1e-280
    for lane in range(LANES):
        total, product = 0.0, 1.0
        for step in range(steps + 1):
            at = np.uint64(step * LANES + lane)
            total += peaks[at] if scale[at] > smallest else np.nan
            product *= scale[at]
            if not 1e-305 / smallest < product < 1e20:
                total, product = total + np.log(product), 1.0
        log_z[lane] = total + np.log(product)


@compiled
def _forward(
    graph: Graph,
    edge_psi: ndarray,
    batch: ndarray,
    steps: int,
    width: int,
    ending: ndarray,
    psi: ndarray,
    alpha: ndarray,
    scale: ndarray,
    log_z: ndarray,
) -> None:
    """Exponentiate `psi`; fill `alpha`, `scale` and each lane's `log_z` (NaN on underflow).

    `alpha` comes with its first step filled, and `ending` weighs the states after the last.
    """
    columns, states = len(graph.column_label), len(graph.final)
    nodes = states + len(graph.sums)
    zero, one = splat(psi, 0), splat(psi, 1)
    peaks, lengths = np.zeros((steps + 1) * LANES, psi.dtype), np.zeros(LANES, psi.dtype)
    for lane in range(LANES):
        lengths[lane] = batch[lane, END] - batch[lane, START]
    for step in range(steps + 1):
        here, after, scores = step * nodes * LANES, (step + 1) * nodes * LANES, step * width
        live = minimum(maximum(load(lengths, 0) - splat(psi, max(steps - step, 1) - 1), zero), one)
        total = one - live  # a lane whose sentence has not begun waits at the start
        if step == steps:
            for state in range(states):
                total = total + load(alpha, here + state * LANES) * load(ending, state * LANES)
        else:
            peak = splat(psi, FORBIDDEN / 2)
            for column in range(scores, scores + columns):
                peak = maximum(peak, load(psi, column * LANES))
            for column in range(scores, scores + columns):
                store(psi, column * LANES, exp(load(psi, column * LANES) - peak) * live)
            store(peaks, step * LANES, peak)
            store(alpha, after, total)
            for state in range(1, states):
                store(alpha, after + state * LANES, zero)
            for i in range(len(graph.sums)):
                left, right = here + graph.sums[i, 0] * LANES, here + graph.sums[i, 1] * LANES
                store(alpha, here + (states + i) * LANES, load(alpha, left) + load(alpha, right))
            for group in range(len(graph.group_target)):
                flow = zero
                for edge in range(graph.group_starts[group], graph.group_starts[group + 1]):
                    before = load(alpha, here + graph.source[edge] * LANES)
                    flow = flow + before * splat(psi, edge_psi[edge])
                flow = flow * load(psi, (scores + graph.group_column[group]) * LANES)
                target = after + graph.group_target[group] * LANES
                store(alpha, target, load(alpha, target) + flow)
                total = total + flow
            inverse = one / total
            for state in range(states):
                store(alpha, after + state * LANES, load(alpha, after + state * LANES) * inverse)
        store(scale, step * LANES, total)
    _sum_logs(steps, peaks, scale, log_z)


@compiled
def _backward(
    graph: Graph,
    edge_psi: ndarray,
    steps: int,
    width: int,
    sign: float,
    ending: ndarray,
    psi: ndarray,
    alpha: ndarray,
    scale: ndarray,
    edge_counts: ndarray,
) -> ndarray:
    """Turn `psi` into `sign` times the marginals. Edge counts are added without `edge_psi`.

    Returns each state's backward probability before the first step.
    """
    columns, states = len(graph.column_label), len(graph.final)
    nodes = states + len(graph.sums)
    zero, one = splat(psi, 0), splat(psi, 1)
    largest = splat(psi, 1e30 if psi.itemsize == 4 else 1e290)  # for states that no path reaches
    beta, earlier = _scratch(states * LANES, psi), _scratch(nodes * LANES, psi)
    marginal = _scratch(columns * LANES, psi)
    for state in range(states):
        store(earlier, state * LANES, load(ending, state * LANES) / load(scale, steps * LANES))
    for step in range(steps - 1, -1, -1):
        here, scores = step * nodes * LANES, step * width * LANES
        inverse = one / load(scale, step * LANES)
        for at in range(0, states * LANES, LANES):
            store(beta, at, minimum(load(earlier, at) * inverse, largest))
            store(earlier, at, zero)
        for group in range(len(graph.group_target)):
            column = graph.group_column[group] * LANES
            onward = load(psi, scores + column) * load(beta, graph.group_target[group] * LANES)
            signed = onward * splat(psi, sign)
            total = load(marginal, column)
            for edge in range(graph.group_starts[group], graph.group_starts[group + 1]):
                source, weight = graph.source[edge] * LANES, splat(psi, edge_psi[edge])
                store(earlier, source, load(earlier, source) + onward * weight)
                through = load(alpha, here + source) * signed
                store(edge_counts, edge * LANES, load(edge_counts, edge * LANES) + through)
                total = total + through * weight
            store(marginal, column, total)
        for i in range(len(graph.sums) - 1, -1, -1):
            share = load(earlier, (states + i) * LANES)
            for at in (graph.sums[i, 0] * LANES, graph.sums[i, 1] * LANES):
                store(earlier, at, load(earlier, at) + share)
            store(earlier, (states + i) * LANES, zero)
        for at in range(0, columns * LANES, LANES):
            store(psi, scores + at, load(marginal, at))
            store(marginal, at, zero)
    return earlier


@inner
def _begin(graph: Graph, is_cut: bool, alpha: ndarray, ending: ndarray) -> None:
    """Set the states before and after each lane. Where a sentence is cut, all are as likely."""
    states = len(graph.final)
    for state in range(states):
        store(alpha, state * LANES, splat(alpha, 1 / states if is_cut else state == 0))
        store(ending, state * LANES, splat(alpha, is_cut or graph.final[state]))
        alpha[state * LANES], ending[(state + 1) * LANES - 1] = state == 0, graph.final[state]


@inner
def _pass_on(
    graph: Graph, steps: int, alpha: ndarray, scale: ndarray, beta: ndarray, ending: ndarray
) -> bool:
    """Give each lane of a cut sentence what its neighbours found. Returns whether all agreed."""
    last = steps * (len(graph.final) + len(graph.sums)) * LANES
    tolerance, agreed = 1e-5 if alpha.itemsize == 4 else 1e-13, True
    for lane in range(LANES - 1):
        total = 0.0  # 1, but for the rounding errors of all the steps
        for at in range(lane, len(graph.final) * LANES, LANES):
            total += alpha[at + 1] * beta[at + 1]
        for at in range(lane, len(graph.final) * LANES, LANES):
            after = ending[at] / scale[steps * LANES + lane]
            forward, backward = alpha[last + at] - alpha[at + 1], beta[at + 1] / total - after
            if max(abs(forward) * after, abs(backward) * alpha[at + 1]) > tolerance:
                agreed = False
            alpha[at + 1], ending[at] = alpha[last + at], beta[at + 1]
    return agreed


@inner
def _write(
    psi: ndarray, batch: ndarray, steps: int, gold: ndarray, adding: bool, first: int, out: ndarray
) -> None:
    """Put each token's marginals, less its gold column, in row token - `first` of `out`."""
    width = out.shape[1]
    for square in range(0, steps * width, LANES):
        transpose(psi, square * LANES)
    for lane in range(LANES):
        start, end = batch[lane, START], batch[lane, END]
        for token in range(start, end if len(gold) else start):
            psi[_place((token - end + steps) * width + lane, gold[np.uint64(token)])] -= 1
        for token in range(start, end):
            for block in range(0, width, LANES):
                change = load(psi, ((token - end + steps) * width + lane + block) * LANES)
                at = (token - first) * width + block
                store(out, at, load(out, at) + change if adding else change)


@inner
def _steps(batch: ndarray) -> int:
    return max(batch[0, END] - batch[0, START], batch[1, END] - batch[1, START])


@inner
def _add_lanes(source: ndarray, vectors: int, target: ndarray) -> None:
    for at in range(0, vectors * LANES, LANES):
        store(target, at, load(target, at) + load(source, at))


@inner
def _add_losses(log_z: ndarray, ends: ndarray, is_cut: bool, sign: float, losses: ndarray) -> None:
    """What follows a cut is counted in the next lane, so it is taken out of this one."""
    for lane in range(LANES):
        beyond = np.log(np.float64(ends[lane])) if is_cut and lane < LANES - 1 else 0.0
        losses[lane] += sign * (log_z[lane] - beyond)


@compiled
def expect(
    graph: Graph,
    edge_psi: ndarray,
    table: ndarray,
    index: ndarray,
    batches: ndarray,
    parts: ndarray,
    claimed: ndarray,
    signs: tuple[float, float],
    allowed: ndarray,
    gold: ndarray,
    out: ndarray,
    losses: ndarray,
    edge_counts: ndarray,
) -> None:
    """Forward-backward over the `batches` from `parts[0]` up to `parts[-1]`.

    Threads that are given one counter, `claimed`, share the parts between them.

    `signs` weighs a pass over all paths and a pass over the `allowed` ones; 0 skips a pass.
    Writes the weighed marginals to `out`, from the earliest token on. Adds the weighed log
    partitions, less the score of the `gold` columns, to `losses[batch, lane]`, and the weighed
    counts to `edge_counts[part, edge]`.

    The lanes of a cut sentence start from a guess, and are redone until they agree at the cuts.
    That takes two rounds as a rule, since a chain forgets its start, and 16 are exact for any.
    """
    width, edges, nodes = table.shape[1], len(edge_psi), len(graph.final) + len(graph.sums)
    longest, first = 0, np.int64(len(index))
    for batch in batches[parts[0] : parts[-1]]:
        longest = max(longest, _steps(batch))
        first = min(first, batch[:, START].min())
    psi = _scratch(longest * width * LANES, table)
    alpha, ending = _scratch((longest + 1) * nodes * LANES, table), _scratch(nodes * LANES, table)
    scale, log_z = _scratch((longest + 1) * LANES, table), np.zeros(LANES)
    counts, part_counts = _scratch(edges * LANES, table), _scratch(edges * LANES, table)
    while True:
        part = claim(claimed)
        if part >= len(parts) - 1:
            return
        for number in range(parts[part], parts[part + 1]):
            batch, steps = batches[number], _steps(batches[number])
            is_cut = batch[1, END] > batch[1, START] and batch[0, SENTENCE] == batch[1, SENTENCE]
            for masked, sign in enumerate(signs):
                if not sign:
                    continue
                mask = allowed[: len(allowed) * masked]
                _begin(graph, is_cut, alpha, ending)
                for _ in range(LANES):
                    counts[:] = 0
                    gold_score = _gather(graph, table, index, batch, steps, mask, gold, psi)
                    _forward(graph, edge_psi, batch, steps, width, ending, psi, alpha, scale, log_z)
                    beta = _backward(
                        graph, edge_psi, steps, width, sign, ending, psi, alpha, scale, counts
                    )
                    if not is_cut or _pass_on(graph, steps, alpha, scale, beta, ending):
                        break
                _write(psi, batch, steps, gold, masked > 0 and signs[0] != 0, first, out)
                _add_lanes(counts, edges, part_counts)
                _add_losses(log_z, scale[steps * LANES :], is_cut, sign, losses[number])
                losses[number, 0] -= gold_score
        for at in range(edges * LANES):
            edge_counts[part, at // LANES] += part_counts[at] * edge_psi[at // LANES]
        part_counts[:] = 0
