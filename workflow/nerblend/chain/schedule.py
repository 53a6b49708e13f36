"""How one pass over the training data is divided among threads.

The sentences go in rounds. Some threads add the marginals of the round before to their own rows of
the gradient, in the order of the tokens, and all then take parts of this round as they come. Edge
counts are summed in parts that depend on the data alone. So no sum, and no byte of the model,
depends on the number of threads.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nerblend.chain import simd
from nerblend.chain.batches import START
from nerblend.chain.scores import Design
from nerblend.cores import MOST_THREADS

PART_TOKENS = (1024, 4096)  # least and most, where the batches are smaller than that
ROUND_BYTES = 2 << 20  # of marginals for each thread, so that they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Round:
    """The tokens from `start` to `end`, and the batches that bound its parts."""

    start: int
    end: int
    parts: np.ndarray


@dataclass(frozen=True, eq=False)
class Schedule:
    rounds: list[Round]
    marginals: list[np.ndarray]  # room for those of two rounds
    shares: list[tuple[np.ndarray, int, int]]  # a thread's slots, and its range of gradient rows
    rows: list[int]  # where each thread starts when scoring rows
    attributes: list[int]  # and when summing the attributes' gradient

    @classmethod
    def of(cls, batches: np.ndarray, design: Design, table: np.ndarray, threads: int) -> "Schedule":
        """`table` has the width and precision of a token's marginals."""
        tokens, row_bytes = len(design.index), table.shape[1] * table.itemsize
        positions = np.append(batches[:, 0, START], tokens)
        size = np.clip(tokens // (4 * MOST_THREADS), *PART_TOKENS)
        parts = _even_cuts(positions, -(-tokens // size))
        round_count = min(
            -(-tokens * row_bytes // (threads * ROUND_BYTES)), -(-len(parts) // (2 * threads))
        )
        rounds = [
            Round(int(positions[parts[a]]), int(positions[parts[b]]), parts[a : b + 1])
            for a, b in pairwise(_even_cuts(positions[parts], round_count))
        ]
        lowest, highest = design.slot_ranges
        owners = _even_cuts(np.append(0, np.cumsum(design.row_uses)), -(-threads // 2)).tolist()
        shares = [
            (np.flatnonzero((lowest < end) & (highest >= first)).astype(np.uint32), first, end)
            for first, end in pairwise(owners)
        ]
        sums = (design.row_starts, design.transposed[0])
        rows, attributes = (_even_cuts(starts, threads).tolist() for starts in sums)
        longest = max(each.end - each.start for each in rounds)
        marginals = [simd.zeros(longest, table.shape[1], table.dtype) for _ in range(2)]
        return cls(rounds, marginals, shares, rows, attributes)


def _even_cuts(totals: np.ndarray, count: int) -> np.ndarray:
    """Places in the running `totals`, first and last included, that make up to `count` shares."""
    inner = np.searchsorted(totals, np.linspace(totals[0], totals[-1], count + 1)[1:-1])
    return np.unique([0, *inner, len(totals) - 1])
