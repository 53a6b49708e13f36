"""The table of counts and rates that `nerblend score` and the Python API give."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from nerblend.alignment.align import Aligned
from nerblend.corpus import Mentions, shared_types
from nerblend.errors import InputError
from nerblend.evaluation.columns import ENTITY_COUNTS
from nerblend.evaluation.scores import (
    TOTAL,
    apart_from_total,
    counted,
    credited,
    rates,
)
from nerblend.formats.limits import quoted
from nerblend.formats.tags import UNTYPED

Match = Literal["exact", "left", "right"]
Row = list[str | int | float]

COLUMNS = ("system", "type", *ENTITY_COUNTS, "precision", "recall", "f")

log = logging.getLogger(__name__)


def scoreboard(
    aligned: Aligned,
    match: Match = "exact",
    subsets: Mapping[str, Collection[str]] | None = None,
) -> tuple[tuple[str, ...], list[Row]]:
    """The column names, and for each system a row a type and one for `all`.

    The rates are of the `match` count. With `subsets`, which are lists of document ids, the rows
    repeat for each, and a last column names it. See `credited` for the gold's `alternatives`.
    """
    corpus = aligned.text
    pairs = {
        name: _comparable(name, aligned.gold, found, aligned.alternatives)
        for name, found in aligned.found.items()
    }
    whole = [row for name, pair in pairs.items() for row in _rows(name, *pair, match)]
    if not subsets:
        return COLUMNS, whole
    rows = [[*row, TOTAL] for row in whole]
    for subset, ids in subsets.items():
        keep = corpus.in_documents(set(ids))[corpus.document_starts[:-1]]
        if not keep.any():
            example = quoted(corpus.document_ids[0])
            raise InputError(f"subset {subset} names no document; the ids here are like {example}.")
        if absent := set(ids) - set(corpus.document_ids):
            log.warning("subset %s: ids that name no document: %d", subset, len(absent))
        label = f"{subset} (subset)" if subset == TOTAL else subset
        for name, pair in pairs.items():
            gold, found = (side.take(keep[corpus.document_at(side.start)]) for side in pair)
            rows += [[*row, label] for row in _rows(name, gold, found, match)]
    return (*COLUMNS, "subset"), rows


def _comparable(
    name: str, gold: Mentions, found: Mentions, alternatives: Mentions | None
) -> tuple[Mentions, Mentions]:
    """Where only one side names types, neither does."""
    if gold.types and found.types and (gold.types, found.types).count((UNTYPED,)) == 1:
        log.warning("%s: one side has bare B and I labels, so types are ignored.", name)
        gold, found = _untyped(gold), _untyped(found)
        alternatives = alternatives and _untyped(alternatives)
    if alternatives is not None:
        found = credited(gold, alternatives, found)
    return apart_from_total(gold), apart_from_total(found)


def _untyped(mentions: Mentions) -> Mentions:
    return replace(mentions, type=np.zeros_like(mentions.type), types=(UNTYPED,))


def _rows(name: str, gold: Mentions, found: Mentions, match: Match) -> list[Row]:
    types = shared_types([gold, found])
    counts = {
        key: np.append(np.bincount(mentions.type, minlength=len(types)), len(mentions))
        for key, mentions in counted(gold.with_types(types), found.with_types(types))
    }
    columns = [*counts.values(), *rates(counts["gold"], counts["found"], counts[match])]
    rows = zip((*types, TOTAL), *(column.tolist() for column in columns), strict=True)
    return [[name, *row] for row in rows]
