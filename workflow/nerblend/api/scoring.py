"""Score systems against gold labels."""

from collections.abc import Iterable
from typing import get_args

import pandas as pd

from nerblend.alignment.align import align_all
from nerblend.api.labels import Labels, Systems, as_labels, as_systems, type_names
from nerblend.errors import InputError
from nerblend.evaluation.scoreboard import Match, scoreboard
from nerblend.formats.labelled import ReadOptions, Repair, TagScheme


def score(
    gold: Labels,
    predictions: Systems,
    *,
    match: Match = "exact",
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Counts, and precision, recall and F in percent, for each system and type and for `all`.

    Labels are lists of tag lists, a path, or a frame from `read` or `combine`. `predictions` is
    one system's, or a dict of them by name. `match` says which boundaries the rates need.
    """
    if match not in get_args(Match):
        raise InputError(f"unknown match {match!r}; choose from {get_args(Match)}.")
    options = ReadOptions(repair, scheme, types=type_names(types))
    reference = as_labels(gold, "gold", options.as_role("gold"))
    aligned = align_all(as_systems(predictions, options, reference), reference)
    header, rows = scoreboard(aligned, match)
    return pd.DataFrame(rows, columns=list(header))
