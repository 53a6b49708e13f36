"""Match one file's entity types to another's, and say where they differ."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from nerblend.corpus.intervals import Entities, Intervals
from nerblend.formats.limits import printable
from nerblend.formats.tags import UNTYPED, respelt

_MOST_LISTED = 20


def typed_like(entities: Entities, model: Intervals) -> Entities:
    """With types spelt as in `model`. Bare B and I labels take its type, if it has just one."""
    if entities.types == (UNTYPED,) and len(model.types) == 1:
        return replace(entities, types=model.types)
    return respelt(entities, model.types)


def type_difference(ours: Collection[str], theirs: Collection[str], other: str) -> str | None:
    """What to tell the user, if two sides name types and not the same ones."""
    if set(ours) == set(theirs) or any(set(side) <= {UNTYPED} for side in (ours, theirs)):
        return None
    extra, absent = sorted({*ours} - {*theirs}), sorted({*theirs} - {*ours})
    example = "FROM=TO"
    if len(extra) == len(absent) == 1:
        example = printable(f"{extra[0]}={absent[0]}")
    sides = [f"only here: {_listed(extra)}" * bool(extra)]
    sides += [f"only there: {_listed(absent)}" * bool(absent)]
    sides += [f"in both: {_listed(both)}"] if (both := {*ours} & {*theirs}) else []
    return (
        f"its types differ from those of {other} ({'; '.join(filter(None, sides))}). "
        f"If two names mean one type, give --map {example}; to leave types out, give --types."
    )


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - _MOST_LISTED} more" if len(ordered) > _MOST_LISTED else ""
    return printable(", ".join(ordered[:_MOST_LISTED])) + more
