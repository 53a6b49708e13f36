"""List systems' errors."""

from typing import Any

import pandas as pd

from nerblend.alignment.align import align_all
from nerblend.api.labels import Labels, Systems, as_labels, as_systems
from nerblend.evaluation import error_list
from nerblend.formats.labelled import ReadOptions


def list_errors(gold: Labels, predictions: Systems, **options: Any) -> pd.DataFrame:
    """A row for each wrong or missed mention. Those that most systems share come first.

    Labels are given as for `score`, and `options` say how to read them, as for `read`.
    """
    reading = ReadOptions.of(**options)
    reference = as_labels(gold, "gold", reading.as_role("gold"))
    return error_list.list_errors(align_all(as_systems(predictions, reading, reference), reference))
