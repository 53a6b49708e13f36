"""The table of counts and rates that `nerblend score` and the Python API give."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from nerblend.corpus import Corpus, Spans, shared_types
from nerblend.errors import InputError
from nerblend.evaluation.scores import ENTITY_COUNTS, count, rates
from nerblend.formats.limits import quoted
from nerblend.formats.tags import UNTYPED

Match = Literal["exact", "left", "right"]
Row = list[str | int | float]

COLUMNS = ("system", "type", *ENTITY_COUNTS, "precision", "recall", "f")

log = logging.getLogger(__name__)


def scoreboard(
    corpus: Corpus,
    gold: Spans,
    outputs: Mapping[str, Spans],
    match: Match = "exact",
    subsets: Mapping[str, Collection[str]] | None = None,
) -> tuple[tuple[str, ...], list[Row]]:
    """The column names, and for each system a row a type and one for `all`.

    The rates are of the `match` count. With `subsets`, which are lists of document ids, the rows
    repeat for each, and a last column names it.
    """
    pairs = {name: _comparable(name, gold, found) for name, found in outputs.items()}
    whole = [row for name, pair in pairs.items() for row in _rows(name, *pair, match)]
    if not subsets:
        return COLUMNS, whole
    rows = [[*row, "all"] for row in whole]
    for subset, ids in subsets.items():
        keep = corpus.in_documents(set(ids))
        if not keep.any():
            example = quoted(corpus.document_ids[0])
            raise InputError(f"subset {subset} names no document; the ids here are like {example}.")
        if absent := set(ids) - set(corpus.document_ids):
            log.warning("subset %s: ids that name no document: %d", subset, len(absent))
        for name, (wanted, found) in pairs.items():
            part = _rows(
                name, wanted.take(keep[wanted.start]), found.take(keep[found.start]), match
            )
            rows += [[*row, subset] for row in part]
    return (*COLUMNS, "subset"), rows


def _comparable(name: str, gold: Spans, found: Spans) -> tuple[Spans, Spans]:
    """Where only one side names types, neither does."""
    if not gold.types or not found.types or (gold.types, found.types).count((UNTYPED,)) != 1:
        return gold, found
    log.warning("%s: one side has bare B and I labels, so types are ignored.", name)
    gold, found = (replace(s, type=np.zeros_like(s.type), types=(UNTYPED,)) for s in (gold, found))
    return gold, found


def _rows(name: str, gold: Spans, found: Spans, match: Match) -> list[Row]:
    types = shared_types([gold, found])
    by_type = count(gold, found, types)
    counts = {key: np.append(by_type[key], by_type[key].sum()) for key in ENTITY_COUNTS}
    columns = [*counts.values(), *rates(counts["gold"], counts["found"], counts[match])]
    rows = zip((*types, "all"), *(column.tolist() for column in columns), strict=True)
    return [[name, *row] for row in rows]
