"""Measure and wrap text, so that a figure is laid out without drawing it. Lengths are inches."""

from functools import cache

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

SMALLEST = 7  # points
SLACK = 1.03  # a viewer may draw an SVG's text in a slightly wider font


@cache
def _advance(font_file: str, character: str) -> float:
    """A character's width, as a share of the font's size."""
    font = get_font(font_file)
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def printable(name: str) -> str:
    """A user's name for something, made legal in SVG."""
    return "".join(character if character.isprintable() else "?" for character in name)


class Lettering:
    """One size of the style's font. A second weight would double the time that a PDF takes."""

    def __init__(self, change: float = 0) -> None:
        self.size = max(SMALLEST, rcParams["font.size"] + change)
        self.line = 1.25 * self.size / 72
        self.style = {"size": self.size}
        self._file = findfont(FontProperties())

    def width(self, text: str) -> float:
        ems = max(sum(_advance(self._file, c) for c in line) for line in text.split("\n"))
        return ems * SLACK * self.size / 72

    def height(self, text: str) -> float:
        return self.line * len(text.splitlines())

    def wrap(self, text: str, width: float) -> str:
        """With line breaks: after a space or a hyphen if there is one, or else anywhere."""
        lines, rest = [], printable(text)
        while (end := self._fitting(rest, width)) < len(rest):
            gap = max(rest.rfind(" ", 0, end + 1), *(rest.rfind(c, 0, end) for c in "-_/"))
            end = gap + 1 if gap > 0 else end
            lines.append(rest[:end].rstrip())
            rest = rest[end:].lstrip()
        return "\n".join([*lines, rest]).strip()

    def label(self, name: str, width: float) -> str:
        """On at most two lines. A longer name loses its middle, as names often differ last."""
        lines = self.wrap(name, width).split("\n")
        if len(lines) > 2:
            kept = self._fitting(printable(name)[::-1], width - self.width("…"))
            lines = [lines[0], f"…{printable(name)[-kept:]}"]
        return "\n".join(lines)

    def _fitting(self, text: str, width: float) -> int:
        """How many characters fit; at least one."""
        for count, character in enumerate(text):
            width -= self.width(character)
            if width < 0:
                return max(count, 1)
        return len(text)
