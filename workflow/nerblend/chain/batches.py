"""Sentences in batches of 16, one for each lane of a vector."""

import numpy as np

from nerblend.chain.simd import LANES

START, END, SENTENCE = range(3)
SHORTEST_TO_CUT = 512


def batches(sentence_starts: np.ndarray) -> np.ndarray:
    """`[batch, lane]` holds a stretch of tokens: its START, END and SENTENCE.

    Sentences go from longest to shortest. A long sentence that would leave most lanes idle is
    cut, and has a whole batch to itself.
    """
    lengths = np.diff(sentence_starts)
    order = np.argsort(-lengths, kind="stable")
    sentences = np.zeros((len(order) + LANES, 3), np.int64)
    sentences[: len(order)] = np.column_stack(
        [sentence_starts[order], sentence_starts[order + 1], order]
    )
    lengths, parts, done = lengths[order], [], 0
    while done < len(order) and lengths[done] >= SHORTEST_TO_CUT:
        is_alone = 3 * lengths[done : done + LANES].sum() < LANES * lengths[done]
        parts.append(_cut(sentences[done]) if is_alone else sentences[done : done + LANES])
        done += 1 if is_alone else LANES
    rest = sentences[done:]
    lanes = np.concatenate([*parts, rest[: max(len(rest) - 1, 0) // LANES * LANES]])
    return lanes.reshape(-1, LANES, 3)


def _cut(sentence: np.ndarray) -> np.ndarray:
    """In stretches of one length, except that the first may be shorter."""
    steps = -((sentence[START] - sentence[END]) // LANES)
    lanes = np.tile(sentence, (LANES, 1))
    lanes[:, END] -= steps * np.arange(LANES)[::-1]
    lanes[1:, START] = lanes[:-1, END]
    return lanes


def laid_end_to_end(batches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens in the order of the lanes, and the batches of tokens that are in that order."""
    lanes = batches.reshape(-1, 3)
    sizes = lanes[:, END] - lanes[:, START]
    shifts = lanes[:, END] - np.cumsum(sizes)
    moved = lanes - shifts[:, None] * [1, 1, 0]
    return np.repeat(shifts, sizes) + np.arange(sizes.sum()), moved.reshape(batches.shape)
