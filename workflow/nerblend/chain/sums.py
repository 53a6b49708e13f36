"""Compiled sums between weights, design rows and tokens. Tables have rows of whole vectors.

Each adds a target's terms in one order, so any division of the targets among threads gives the
same bytes.
"""

from typing import Any

import numpy as np
from numpy import ndarray

from nerblend.chain.compiling import compiled, inner
from nerblend.chain.simd import LANES, load, prefetch, splat, store

AHEAD = 24  # tokens between asking for a row and using it


@inner
def token_scores(table: ndarray, index: ndarray, token: int, block: int) -> Any:
    """The vector at column `block` of the sum of the rows `table[index[token]]`."""
    total, soon = splat(table, 0), np.uint64(min(token + AHEAD, len(index) - 1))
    for slot in range(index.shape[1]):
        prefetch(table, index[soon, slot] * table.shape[1] + block)
        total = total + load(table, index[np.uint64(token), slot] * table.shape[1] + block)
    return total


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


@compiled
def add_blocks(
    starts: ndarray, members: ndarray, block_column: ndarray, blocks: ndarray, target: ndarray
) -> None:
    """`add_rows` from a sparse table, which has only some vectors of each row.

    Vector `blocks[b]` starts at `block_column[b]`. `members` has each row's range of vectors.
    """
    width = target.shape[1]
    for row in range(len(starts) - 1):
        for column in range(0, width, LANES):
            store(target, row * width + column, splat(target, 0))
        for member in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            for block in range(members[member, 0], members[member, 1]):
                at = row * width + block_column[block]
                store(target, at, load(target, at) + load(blocks, np.int64(block) * LANES))


@compiled
def sum_into_blocks(
    starts: ndarray,
    members: ndarray,
    source: ndarray,
    block_starts: ndarray,
    block_column: ndarray,
    blocks: ndarray,
) -> None:
    """`add_rows` into a sparse table, whose row i has the vectors from `block_starts[i]` on."""
    width = source.shape[1]
    for row in range(len(starts) - 1):
        for block in range(block_starts[row], block_starts[row + 1]):
            total = splat(source, 0)
            for member in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                total = total + load(source, members[member] * width + block_column[block])
            store(blocks, np.int64(block) * LANES, total)


@compiled
def scatter(
    source: ndarray, index: ndarray, slots: ndarray, first: int, end: int, target: ndarray
) -> None:
    """Add `source[i]` to the rows `index[i, slots]` that are from `first` up to `end`."""
    width = target.shape[1]
    for token in range(len(index)):
        soon = np.uint64(min(token + AHEAD, len(index) - 1))
        for block in range(0, width, LANES):
            change = load(source, token * width + block)
            for slot in range(len(slots)):
                row = index[token, slots[slot]]
                prefetch(target, index[soon, slots[slot]] * width + block)
                if np.uint64(row - first) < np.uint64(end - first):
                    at = row * width + block
                    store(target, at, load(target, at) + change)


@compiled
def copy_cells(source: ndarray, origins: ndarray, target: ndarray, places: ndarray) -> None:
    """`target[places] = source[origins]`, with no array in between."""
    for i in range(len(places)):
        target[np.uint64(places[i])] = source[np.uint64(origins[i])]


@compiled
def add_cells(source: ndarray, origins: ndarray, target: ndarray, places: ndarray) -> None:
    """`np.add.at(target, places, source[origins])`, likewise."""
    for i in range(len(places)):
        target[np.uint64(places[i])] += source[np.uint64(origins[i])]
