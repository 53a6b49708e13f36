"""How many entities each pair of systems has in common."""

from collections.abc import Sequence

import numpy as np

from nerblend.combiners.span.candidates import Candidates
from nerblend.corpus import Integers, Spans


def shared_entities(outputs: Sequence[Spans]) -> Integers:
    """A symmetric table, with each system's own number of entities on the diagonal."""
    proposed = Candidates.of(outputs).proposed.astype(float)
    return (proposed.T @ proposed).astype(np.int64)
