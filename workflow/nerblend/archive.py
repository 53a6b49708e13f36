"""Saved models: a zip of NumPy arrays and one JSON header, with a format version."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nerblend.errors import InputError
from nerblend.files import read_bytes, write_bytes

# Raise this once in a release that changes what any model stores. See `State.format`.
FORMAT_VERSION = 2
HEADER = "nerblend.json"


@dataclass(frozen=True)
class State:
    """All that a fitted model needs: JSON values and arrays.

    `format` is the version of the file that it came from. A `restore` whose layout has changed
    converts the states of older formats.
    """

    values: dict[str, Any]
    arrays: dict[str, np.ndarray]
    format: int = FORMAT_VERSION

    @classmethod
    def nest(cls, values: dict[str, Any], parts: dict[str, "State"]) -> "State":
        """The state of a model that holds other models; `part` gives each back."""
        arrays = {f"{n}/{key}": a for n, part in parts.items() for key, a in part.arrays.items()}
        return cls(values | {name: part.values for name, part in parts.items()}, arrays)

    def part(self, name: str) -> "State":
        prefix = f"{name}/"
        arrays = {k.removeprefix(prefix): a for k, a in self.arrays.items() if k.startswith(prefix)}
        return State(self.values[name], arrays, self.format)


def save(path: Path, kind: str, state: State) -> None:
    """Write a model. Equal models give equal bytes."""
    header = {"format": FORMAT_VERSION, "kind": kind, "values": state.values}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
        for name, array in state.arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    write_bytes(path, content.getvalue())


@contextmanager
def opened(path: Path, kind: str) -> Iterator[State]:
    """Yield a saved state. A block that cannot make a model of it blames the file."""
    content = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(content) as archive:
            header = json.loads(archive.read(HEADER))
            if header["format"] > FORMAT_VERSION:
                raise InputError("saved by a newer nerblend; upgrade to read it.", path)
            if header["kind"] != kind:
                raise InputError(f"holds a {header['kind']} model, not a {kind}.", path)
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
                if name != HEADER
            }
        yield State(header["values"], arrays, header["format"])
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError, EOFError) as error:
        raise InputError(f"not a nerblend model, or cut off ({error}).", path) from error
