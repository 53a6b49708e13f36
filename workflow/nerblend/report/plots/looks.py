"""The colour and marker of each series in a figure."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

from matplotlib import rcParams

from nerblend import glossary
from nerblend.glossary import BLACK, BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY

_MEASURES = {"F": (BLACK, "o"), "Precision": (BLUE, ">"), "Recall": (ORANGE, "<"), "": (BLACK, "o")}
_SPARE = [(colour, shape) for shape in "*pX" for colour in (PINK, SKY, GREY, GREEN, RED, BLUE)]


class Looks:
    """A built-in method looks the same in every figure, and its variants are hollow."""

    def __init__(self, legend: Iterable[str], published: str) -> None:
        self.published = published or None
        self._looks = _MEASURES | ({published: (BLACK, "x")} if published else {})
        spare = cycle(_SPARE)
        for name in dict.fromkeys(map(self._base, legend)):
            if name not in self._looks and glossary.entry(name).colour == GREY:
                self._looks[name] = next(spare)

    def _base(self, name: str) -> str:
        return name if name == self.published else glossary.base_of(name)

    def __getitem__(self, name: str) -> dict[str, Any]:
        base = self._base(name)
        colour, marker = self._looks.get(base) or glossary.entry(base)[1:]
        colour = rcParams["text.color"] if colour == BLACK else colour
        return {"color": colour, "marker": marker, "mfc": colour if base == name else "none"}
