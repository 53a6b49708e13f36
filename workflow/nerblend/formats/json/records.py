"""The records of a JSON file, whether it has one on each line or an array of them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nerblend.errors import InputError
from nerblend.formats.limits import MAX_DOCUMENT_LINE, checked_lines

Fields = dict[str, Any]

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_BETWEEN = re.compile(r"[\s,\ufeff]*")


@dataclass(frozen=True)
class Record:
    """Keys are in lower case."""

    fields: Fields
    path: Path
    line: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)

    def get(self, names: Sequence[str]) -> Any:
        return first(self.fields, names)

    def name(self, keys: Sequence[str]) -> str:
        return as_id(self.get(keys))


def as_id(value: Any) -> str:
    """pandas turns a column of whole numbers into floats if it has a gap."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def first(fields: Fields, names: Sequence[str]) -> Any:
    for name in names:
        if (value := fields.get(name)) is not None:
            return value
    return None


def plain_keys(fields: Fields) -> Fields:
    return {key.strip().lower(): value for key, value in fields.items()}


def whole(value: Any) -> int:
    """From 3, 3.0 or "3"."""
    number = int(str(value).removesuffix(".0"))
    if abs(number) >= 10**12:
        raise ValueError(value)
    return number


def values_of(text: str, path: Path) -> list[list[tuple[Any, int]] | tuple[Any, int]]:
    """Each value in the file with its line; for an array, a list of its items with theirs."""
    return list(_Scanner(checked_lines(text, path, MAX_DOCUMENT_LINE), path).values())


class _Scanner:
    def __init__(self, text: str, path: Path) -> None:
        self.text, self.path = text, path
        self.position, self.counted, self.line = 0, 0, 1
        self.decode = json.JSONDecoder().raw_decode

    def values(self) -> Iterator[list[tuple[Any, int]] | tuple[Any, int]]:
        while character := self._next():
            yield list(self._items()) if character == "[" else self._value()

    def _items(self) -> Iterator[tuple[Any, int]]:
        self.position += 1
        while (character := self._next()) != "]":
            if not character:
                cause = "the JSON array is not closed. Is the file complete?"
                raise InputError(cause, self.path, self.line)
            yield self._value()
        self.position += 1

    def _next(self) -> str:
        """The character at which the next value starts."""
        gap = _BETWEEN.match(self.text, self.position)
        assert gap is not None
        self.position = gap.end()
        return self.text[self.position : self.position + 1]

    def _value(self) -> tuple[Any, int]:
        start = self.position
        self.line += self.text.count("\n", self.counted, start)
        self.counted = start
        try:
            value, self.position = self.decode(self.text, start)
            if _SURROGATE.search(self.text, start, self.position):
                json.dumps(value, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", None) or getattr(error, "reason", "too deep or too long")
            is_repr = re.match(r"[\[{\s]*'", self.text[start : start + 20])
            way_out = " Write it with json.dumps, not print." if is_repr else ""
            line = self.line
            if isinstance(error, json.JSONDecodeError) and self.text[start + 1 : start + 2] == "\n":
                line = error.lineno  # a value that is spread over lines
            raise InputError(f"not valid JSON ({cause}).{way_out}", self.path, line) from error
        return value, self.line
