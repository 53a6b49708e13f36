"""Sentences in batches of 16, one for each lane of a vector."""

import numpy as np

from nerblend.chain.simd import LANES

START, END, SENTENCE, POSITION = range(4)
SHORTEST_TO_CUT = 512


def batches(sentence_starts: np.ndarray) -> np.ndarray:
    """`[batch, lane]` holds a stretch of tokens: its START, END, SENTENCE and POSITION.

    Sentences go from longest to shortest, and POSITION counts the tokens in that order. A long
    sentence that would leave most lanes idle is cut, and has a whole batch to itself.
    """
    lengths = np.diff(sentence_starts)
    order = np.argsort(-lengths, kind="stable")
    sentences = np.zeros((len(order) + LANES, 4), np.int64)
    sentences[: len(order), :POSITION] = np.column_stack(
        [sentence_starts[order], sentence_starts[order + 1], order]
    )
    lengths, parts, done = lengths[order], [], 0
    while done < len(order) and lengths[done] >= SHORTEST_TO_CUT:
        is_alone = 3 * lengths[done : done + LANES].sum() < LANES * lengths[done]
        parts.append(_cut(sentences[done]) if is_alone else sentences[done : done + LANES])
        done += 1 if is_alone else LANES
    rest = sentences[done:]
    lanes = np.concatenate([*parts, rest[: max(len(rest) - 1, 0) // LANES * LANES]])
    sizes = lanes[:, END] - lanes[:, START]
    lanes[:, POSITION] = np.cumsum(sizes) - sizes
    return lanes.reshape(-1, LANES, 4)


def _cut(sentence: np.ndarray) -> np.ndarray:
    """In stretches of one length, except that the first may be shorter."""
    steps = -((sentence[START] - sentence[END]) // LANES)
    lanes = np.tile(sentence, (LANES, 1))
    lanes[:, END] -= steps * np.arange(LANES)[::-1]
    lanes[1:, START] = lanes[:-1, END]
    return lanes


def tokens_by_position(batches: np.ndarray) -> np.ndarray:
    lanes = batches.reshape(-1, 4)
    shifts = np.repeat(lanes[:, START] - lanes[:, POSITION], lanes[:, END] - lanes[:, START])
    return shifts + np.arange(len(shifts))
