"""Saved models: a zip of NumPy arrays and one JSON header, with a format version."""

import gzip
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from nerblend.errors import InputError
from nerblend.files import read_bytes, write_bytes

# Raise this once in a release that changes what any model stores. See `State.format`.
FORMAT_VERSION = 2
HEADER = "nerblend.json"

# What a file may cost, for each of its bytes and at the least.
UNPACKED_BYTES = (24, 64 << 20)
JSON_VALUES = (0.5, 2_000_000)
TABLE_BYTES = (64, 384 << 20)  # for the dense tables that are built from sparse arrays

_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError)
_MISFIT = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


@dataclass
class _Allowance:
    left: float = math.inf


@dataclass(frozen=True)
class State:
    """All that a fitted model needs: JSON values and arrays.

    `format` is the version of the file that it came from. A `restore` whose layout has changed
    converts the states of older formats. It takes what it needs through `numbers`, `indices` and
    `strings`, which raise ValueError for what does not fit.
    """

    values: dict[str, Any]
    arrays: dict[str, np.ndarray]
    format: int = FORMAT_VERSION
    _allowance: _Allowance = field(default_factory=_Allowance, repr=False, compare=False)

    @classmethod
    def nest(cls, values: dict[str, Any], parts: dict[str, "State"]) -> "State":
        """The state of a model that holds other models; `part` gives each back."""
        arrays = {f"{n}/{key}": a for n, part in parts.items() for key, a in part.arrays.items()}
        return cls(values | {name: part.values for name, part in parts.items()}, arrays)

    def part(self, name: str) -> "State":
        prefix = f"{name}/"
        arrays = {k.removeprefix(prefix): a for k, a in self.arrays.items() if k.startswith(prefix)}
        return State(self.values[name], arrays, self.format, self._allowance)

    def numbers(self, name: str, *shape: int | None, kinds: str = "f") -> np.ndarray:
        """An array of this shape, where None is any length, and of these kinds of dtype."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and array.dtype.kind in kinds
        if not fits or any(n not in (None, m) for n, m in zip(shape, array.shape, strict=True)):
            raise ValueError(f"{name} has the wrong shape or type: {array.shape}, {array.dtype}")
        return array

    def indices(self, name: str, size: int, *shape: int | None) -> np.ndarray:
        """An array of places in something of this size."""
        array = self.numbers(name, *shape, kinds="i")
        if array.size and not 0 <= array.min() <= array.max() < size:
            raise ValueError(f"{name} points outside its table")
        return array

    def strings(self, name: str) -> tuple[str, ...]:
        values = self.values[name]
        if not isinstance(values, list | tuple) or not set(map(type, values)) <= {str}:
            raise ValueError(f"{name} is not a list of strings")
        return tuple(values)

    def reserve(self, size: int) -> None:
        """Call this before allocating `size` bytes that the file only implies."""
        self._allowance.left -= size
        if self._allowance.left < 0:
            raise ValueError(_too_large(f"it asks for {size >> 20:,} MiB of tables"))


def save(path: Path, kind: str, state: State) -> None:
    """Write a model. Equal models give equal bytes."""
    header = {"format": FORMAT_VERSION, "kind": kind, "values": state.values}
    content = io.BytesIO()
    try:
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header, allow_nan=False))
            for name, array in state.arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    np.save(member, _checked(name, array), allow_pickle=False)
    except ValueError as error:
        raise InputError(f"the model is unusable, and was not saved ({error}).", path) from error
    write_bytes(path, content.getvalue())


@contextmanager
def opened(path: Path, *kinds: str) -> Iterator[State]:
    """Yield a saved state of one of these kinds. A block that cannot use it blames the file."""
    try:
        yield _read(path, kinds)
    except InputError as error:
        if str(error).startswith(f"{path}:"):
            raise
        raise InputError(str(error), path) from error
    except (*_DAMAGE, *_MISFIT) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"not a nerblend model, or cut off or damaged ({cause}). Copy or train it again.", path
        ) from error


def _read(path: Path, kinds: Sequence[str]) -> State:
    source, size = _source(path)
    with zipfile.ZipFile(source) as archive:
        members = archive.infolist()
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise ValueError("it is packed by an unknown method")
        _check_unpacked(sum(member.file_size for member in members), size, path)
        header = _header(archive, size, path)
        if header["format"] > FORMAT_VERSION:
            raise InputError("saved by a newer nerblend; upgrade to read it.", path)
        if header["kind"] not in kinds:
            command = "combine --model" if header["kind"] == "combiner" else "tag"
            cause = f"holds a {header['kind']} model, not a {kinds[0]}"
            raise InputError(f"{cause}; apply it with `nerblend {command}`.", path)
        arrays = {
            member.filename.removesuffix(".npy"): _array(archive, member)
            for member in members
            if member.filename != HEADER
        }
    return State(header["values"], arrays, header["format"], _Allowance(_most(TABLE_BYTES, size)))


def _source(path: Path) -> tuple[Path | io.BytesIO, int]:
    """The zip, and the size of the file that holds it."""
    if not path.is_file():  # a pipe, or else an error
        content = read_bytes(path)
        return io.BytesIO(content), len(content)
    size = path.stat().st_size
    if path.suffix.lower() != ".gz":
        return path, size
    with gzip.open(path) as stream:
        content = stream.read(_most(UNPACKED_BYTES, size) + 1)
    _check_unpacked(len(content), size, path)
    return io.BytesIO(content), size


def _most(limit: tuple[float, int], size: int) -> int:
    return max(int(limit[0] * size), limit[1])


def _too_large(cause: str) -> str:
    return f"{cause}, far more than a model of its size; if it is gzipped and yours, unpack it"


def _check_unpacked(unpacked: int, size: int, path: Path) -> None:
    if unpacked > (most := _most(UNPACKED_BYTES, size)):
        raise InputError(_too_large(f"it unpacks to over {most >> 20:,} MiB") + ".", path)


def _header(archive: zipfile.ZipFile, size: int, path: Path) -> dict[str, Any]:
    def number(text: str) -> float:
        if not math.isfinite(value := float(text)):
            raise ValueError(f"its header holds {text}")
        return value

    with archive.open(HEADER) as stream:
        text = stream.read(archive.getinfo(HEADER).file_size)
    if (values := sum(map(text.count, b",[{"))) > _most(JSON_VALUES, size):
        raise InputError(_too_large(f"its header lists {values:,} values") + ".", path)
    return json.loads(text, parse_float=number, parse_constant=number)


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    name = member.filename.removesuffix(".npy")
    with archive.open(member) as stream:
        if np.lib.format.read_magic(stream) != (1, 0):
            raise ValueError(f"{name} is not a plain array")
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if math.prod(shape) * dtype.itemsize != member.file_size - stream.tell():
            raise ValueError(f"{name} is not of the size that it states")
        stream.seek(0)
        return _checked(name, np.lib.format.read_array(stream, allow_pickle=False))


def _checked(name: str, array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "biuf" or not array.dtype.isnative:
        raise ValueError(f"{name} does not hold plain numbers")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return array
