"""Combiners by name, and their saved form. A method's libraries load only when it is used."""

import re
from collections.abc import Sequence
from pathlib import Path

from nerblend import archive
from nerblend.archive import State
from nerblend.combiners.background import Background
from nerblend.combiners.base import Combiner
from nerblend.combiners.kinds import COMBINERS
from nerblend.errors import InputError


def create(
    method: str = "span", *, tie_order: Sequence[str] = (), background: Background | None = None
) -> Combiner:
    """An unfitted combiner. `tie_order` lists the types that win ties; `span` uses `background`."""
    if "K" in method.split("-"):
        raise InputError(f"the K of `{method}` stands for a number of systems, as in vote-3.")
    row = re.sub(r"^vote-[1-9][0-9]{0,5}\b", "vote-K", method)
    return COMBINERS.load(row).configure(method, tie_order, background)


def state_of(combiner: Combiner) -> State:
    values = {"method": combiner.method, "systems": combiner.systems}
    return State.nest(values, {"model": combiner.state()})


def restore(state: State) -> Combiner:
    combiner = create(state.values["method"])
    combiner.systems = state.strings("systems")
    if len(combiner.systems) < 2:
        raise ValueError("it names fewer than two systems")
    combiner.restore(state.part("model"))
    return combiner


def save(path: Path, combiner: Combiner) -> None:
    archive.save(path, "combiner", state_of(combiner))


def load(path: Path) -> Combiner:
    with archive.opened(path, "combiner") as state:
        return restore(state)
