"""Score systems against gold labels."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

import pandas as pd

from nerblend.alignment.align import align_all, read_aligned, read_alternatives
from nerblend.api.labels import File, Labels, Systems, as_labels, as_systems, type_names
from nerblend.errors import InputError
from nerblend.evaluation.scoreboard import Match, scoreboard
from nerblend.formats.labelled import ReadOptions, Repair, TagScheme


def score(
    gold: Labels,
    predictions: Systems | None = None,
    *,
    match: Match = "exact",
    alternatives: str | os.PathLike[str] | None = None,
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
    map: Mapping[str, str] | None = None,
    label_names: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Counts, and precision, recall and F in percent, for each system and type and for `all`.

    Labels are lists of tag lists, a path, or a frame from `read` or `combine`. `predictions` is
    one system's, or a dict of them by name; without any, `gold` is a file that holds both.
    `match` says which boundaries the rates need. `alternatives` is a file of other right
    boundaries, as BC2GM has.
    """
    if match not in get_args(Match):
        raise InputError(f"unknown match {match!r}; choose from {get_args(Match)}.")
    options = ReadOptions.of(
        repair=repair, scheme=scheme, types=type_names(types), map=map, label_names=label_names
    )
    if predictions is not None:
        reference = as_labels(gold, "gold", options.as_role("gold"))
        files = as_systems(predictions, options, reference)
        aligned = align_all(files, reference, read_alternatives(alternatives, options, reference))
    elif isinstance(gold, File):
        aligned = read_aligned(gold, [], options, alternatives)
    else:
        raise InputError("give the predictions too, or the path of a file that holds both.")
    header, rows = scoreboard(aligned, match)
    return pd.DataFrame(rows, columns=list(header))
