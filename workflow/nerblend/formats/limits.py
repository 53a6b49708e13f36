"""Bounds on input, far above real use, so that a wrong file is refused quickly."""

from collections.abc import Collection
from pathlib import Path

from nerblend.errors import InputError

MAX_LINES = 30_000_000
MAX_TOKEN_LINE = 100_000
MAX_DOCUMENT_LINE = 20_000_000
MAX_TYPES = 1_000


def split_lines(text: str, path: Path, longest: int) -> list[str]:
    return checked_lines(text, path, longest).split("\n")


def checked_lines(text: str, path: Path, longest: int) -> str:
    """`text` with LF for CRLF and CR. Unicode's other breaks do not end a line."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"more lines than the limit of {MAX_LINES:,}; split the file.", path)
    # A line over the limit holds a whole block of half that size, which is quick to look for.
    block = longest // 2
    for start in range(0, len(text), block):
        if text.find("\n", start, start + block) < 0:
            first, last = text.rfind("\n", 0, start) + 1, text.find("\n", start)
            if (len(text) if last < 0 else last) - first > longest:
                cause = f"a line is longer than the limit of {longest:,} characters."
                line = text.count("\n", 0, first) + 1
                raise InputError(f"{cause} Is this the right file?", path, line)
    return text


def check_types(types: Collection[str], path: Path | None, line: int | None = None) -> None:
    if len(types) > MAX_TYPES:
        raise InputError(
            f"{len(types):,} entity types, over the limit of {MAX_TYPES:,}. "
            "Do the labels hold identifiers or tokens?",
            path,
            line,
        )


def printable(text: str) -> str:
    """With control characters written out, so that a user's file cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: str, longest: int = 60) -> str:
    """A piece of a user's file, made short for a message."""
    shown = printable(text[:longest])
    mark = "'" if '"' in shown else '"'
    return f"{mark}{shown}{'...' if len(text) > longest else ''}{mark}"
