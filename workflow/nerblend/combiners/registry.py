"""Combiners by name, and their saved form. A method's libraries load only when it is used."""

import re
from collections.abc import Sequence
from pathlib import Path

from nerblend import archive
from nerblend.combiners.background import Background
from nerblend.combiners.base import Combiner
from nerblend.combiners.exponential import Exponential
from nerblend.combiners.majority import Majority
from nerblend.combiners.span.model import SpanCombiner
from nerblend.combiners.vote import Vote
from nerblend.corpus import SchemeName
from nerblend.errors import InputError

PAPER_METHODS = ("exp", "exp-per-type", "crf", "crf-untied")
TRAINED = (*(name + suffix for name in PAPER_METHODS for suffix in ("", "-iob2")), "span")


def create(
    method: str = "span", *, tie_order: Sequence[str] = (), background: Background | None = None
) -> Combiner:
    """An unfitted combiner. `tie_order` lists the types that win ties; `span` uses `background`."""
    name = method.removesuffix("-iob2")
    space: SchemeName = "categories" if name == method else "iob2"
    if method == "span":
        return SpanCombiner(background)
    if method == "majority":
        return Majority(method)
    if method == "best-single":
        return Vote(method, "iob2", tie_order, 1)
    if vote := re.fullmatch(r"vote(?:-([1-9][0-9]{0,5}))?", name):
        return Vote(method, space, tie_order, int(vote[1]) if vote[1] else None)
    if name in ("exp", "exp-per-type"):
        return Exponential(method, space, tie_order, per_type=name == "exp-per-type")
    if name == "crf":
        from nerblend.combiners.crf import TiedCrf

        return TiedCrf(method, space, tie_order)
    if name == "crf-untied":
        from nerblend.combiners.untied import UntiedCrf

        return UntiedCrf(method, space, tie_order)
    raise InputError(
        f"there is no method `{method}`. Choose span, majority, best-single, or one of these with "
        f"or without -iob2: vote, vote-K, {', '.join(PAPER_METHODS)}."
    )


def save(path: Path, combiner: Combiner) -> None:
    values = {"method": combiner.method, "systems": combiner.systems}
    archive.save(path, "combiner", archive.State.nest(values, {"model": combiner.state()}))


def load(path: Path) -> Combiner:
    with archive.opened(path, "combiner") as state:
        combiner = create(state.values["method"])
        combiner.systems = tuple(state.values["systems"])
        combiner.restore(state.part("model"))
    return combiner
