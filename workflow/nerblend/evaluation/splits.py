"""Seeded choices of the documents whose labels a combiner may learn from."""

import hashlib

import numpy as np

from nerblend.corpus import Column, Corpus, Mentions
from nerblend.errors import InputError

DRAWS = 2_000
PAPER_SIZES = (5, 10, 15, 20, 50, 100)
ABSTRACT_TOKENS = 250


def draw_split(
    corpus: Corpus, gold: Mentions, size: int, split: int, seed: int, every_type: bool
) -> list[str]:
    """The ids of `size` documents, in corpus order. With `every_type`, they hold all gold types.

    The draw depends only on the ids, `seed`, `size` and `split`, and not on NumPy's version.
    """
    ids = Column.of(corpus.document_ids)
    if not 0 < size < len(ids.values):
        raise InputError(
            f"a split of {size} documents leaves none of the {len(ids.values)} to test on; "
            "choose a smaller size."
        )
    holds = np.zeros((len(ids.values), len(gold.types)), bool)
    holds[ids.ids[corpus.document_at(gold.start)], gold.type] = True
    wanted = holds.any(axis=0) & every_type
    names = sorted(range(len(ids.values)), key=ids.values.__getitem__)
    for draw in range(DRAWS):
        noise = hashlib.shake_128(f"{seed} {size} {split} {draw}".encode()).digest(8 * len(names))
        chosen = np.take(names, np.argpartition(np.frombuffer(noise, "<u8"), size)[:size])
        if holds[chosen].any(axis=0)[wanted].all():
            return [ids.values[i] for i in np.sort(chosen)]
    rarest = np.flatnonzero(wanted)[holds.sum(axis=0)[wanted].argmin()]
    raise InputError(
        f"no split of {size} documents held all {wanted.sum()} types in {DRAWS:,} draws "
        f"({gold.types[rarest]} is in {holds[:, rarest].sum()} of {len(names)} documents); "
        "choose a larger size, or set every_type to false."
    )


def sizes_for(corpus: Corpus) -> list[int]:
    """The paper's sizes, scaled to the length of the documents, that leave half for testing."""
    documents = len(set(corpus.document_ids))
    if documents < 2:
        raise InputError("a comparison needs at least two documents or sentences.")
    scale = 10.0 ** round(np.log10(ABSTRACT_TOKENS * documents / len(corpus)))
    sizes = {max(1, round(size * scale)) for size in PAPER_SIZES}
    fitting = {size for size in sizes if size <= documents // 2}
    if len(fitting) < 2:
        fitting = {max(1, documents // 4), documents // 2}
    return sorted(fitting)
