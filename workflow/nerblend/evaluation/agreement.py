"""How many entities each pair of systems has in common."""

from collections.abc import Sequence

import numpy as np

from nerblend.corpus import Integers, Mentions
from nerblend.evaluation.scores import totals


def shared_entities(outputs: Sequence[Mentions]) -> Integers:
    """A symmetric table, with each system's own number of entities on the diagonal."""
    return np.array([[totals(one, other)["exact"] for other in outputs] for one in outputs])
