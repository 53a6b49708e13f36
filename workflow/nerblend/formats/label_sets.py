"""Which labels to read from a file that holds several sets of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nerblend.errors import InputError
from nerblend.formats.labelled import log
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions, Role, advice
from nerblend.formats.tags import UNTYPED

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ROLE_WORDS: dict[Role, re.Pattern[str]] = {
    "prediction": re.compile(
        r"y?(preds?|hat)|predict(ed|ions?)?|guess(ed|es)?|sys(tem)?|outputs?|hyp(othesis)?|model"
    ),
    "gold": re.compile(
        r"gold(en)?|y?true|(ground)?truth|gt|actual|ref(erences?)?|targets?|expected|correct"
    ),
}
_CHUNKS = {"np", "vp", "pp", "adjp", "advp", "sbar", "prt", "conjp", "intj", "nc", "vc", "pc"}


@dataclass(frozen=True)
class LabelSet:
    """A column, by its number from 1, or a key. `types` are case-folded."""

    key: int | str
    name: str = ""
    types: frozenset[str] = frozenset()

    @property
    def holds_chunks(self) -> bool:
        return "np" in self.types or (bool(self.types) and self.types <= _CHUNKS)


def role_of(name: str) -> Role:
    """What a header or a key such as `y_true` or `predicted_tags` says of its labels."""
    words = [word.lower() for word in _WORDS.findall(name)]
    roles = (role for role, pattern in _ROLE_WORDS.items() if any(map(pattern.fullmatch, words)))
    return next(roles, "other")


def choose(
    sets: Sequence[LabelSet], options: ReadOptions, path: Path, line: int
) -> tuple[LabelSet, list[LabelSet]]:
    """The set for the file's role, and any others that only their order has ruled out."""
    sets = [each for each in sets if not each.holds_chunks] or sets
    gold, predicted, plain = (
        [each for each in sets if role_of(each.name) == role]
        for role in ("gold", "prediction", "other")
    )
    if options.role == "gold of a pair" and len(sets) in (1, len(gold), len(predicted)):
        raise no_pair(path)
    if len(sets) == 1:
        return sets[0], []
    if not (gold or predicted) and isinstance(sets[0].key, int):
        return _by_order(sets, options, path, line)
    if options.role == "prediction":
        wanted = predicted or plain or gold
    else:
        wanted = gold or plain or predicted
    if len(wanted) > 1:
        raise ambiguous(wanted, path, line)
    if options.role == "other":
        _say_which(wanted[0], sets, path)
    return wanted[0], []


def _by_order(
    sets: Sequence[LabelSet], options: ReadOptions, path: Path, line: int
) -> tuple[LabelSet, list[LabelSet]]:
    """Unnamed columns are in conlleval's order: the gold, and then the prediction."""
    *earlier, last = sets
    if options.role == "gold of a pair":
        return earlier[-1], []
    # A column of O alone is a filler, and one of bare B and I beside typed labels is a feature.
    others = [each for each in earlier if each.types - ({UNTYPED} - last.types)]
    if options.role == "prediction":
        return last, others
    if rivals := [each for each in others if each.types & last.types or not last.types]:
        raise ambiguous([*rivals, last], path, line)
    if others:
        _say_which(last, [*others, last], path)
    return last, []


def _listed(sets: Sequence[LabelSet]) -> str:
    *first, last = (
        quoted(each.key)
        if isinstance(each.key, str)
        else f"{each.key} ({quoted(each.name)})"
        if each.name
        else str(each.key)
        for each in sets
    )
    kind = "columns" if isinstance(sets[0].key, int) else "the keys"
    return (
        f"{kind} {', '.join(first)} and {last} {'both' if len(first) == 1 else 'all'} hold labels"
    )


def _say_which(chosen: LabelSet, sets: Sequence[LabelSet], path: Path) -> None:
    name = quoted(chosen.name) if chosen.name else f"column {chosen.key}"
    log.warning("%s: %s; %s is read. --label-column chooses another.", path, _listed(sets), name)


def ambiguous(sets: Sequence[LabelSet], path: Path, line: int, why: str = "") -> InputError:
    way_out = advice(path, "label-column", "N" if isinstance(sets[0].key, int) else "KEY")
    return InputError(f"{_listed(sets)}{why}. Choose one with {way_out}.", path, line)


def no_pair(path: Path) -> InputError:
    return InputError(
        "this file does not hold both gold and predicted labels. "
        "Give two files: the gold, and then the predictions.",
        path,
    )


def not_found(name: str, names: Sequence[str], path: Path, line: int) -> InputError:
    known = f"choose from {', '.join(map(quoted, names))}" if names else "give a column's number"
    return InputError(f"no column or key is called {quoted(name)}; {known}.", path, line)
