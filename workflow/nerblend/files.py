"""Bounded reading and all-or-nothing writing. The path `-` is standard input or output."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nerblend.errors import InputError

STANDARD = Path("-")
MAX_BYTES = 1 << 30


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """A file's content, unpacked if its name ends in `.gz`."""
    try:
        if path == STANDARD:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
                content = stream.read(limit + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip data is cut off or damaged ({error}).", path) from error
    if len(content) > limit:
        raise InputError(f"larger than the limit of {limit >> 20:,} MiB; split it.", path)
    return content


def read_text(path: Path) -> str:
    """A UTF-8 file's text, without a byte-order mark and with its line ends untouched."""
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("not UTF-8 text; save the file as UTF-8.", path, line) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".part-{os.getpid()}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    """Write the whole file or nothing, packed if its name ends in `.gz`."""
    if path == STANDARD:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=3, mtime=0)
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def refuse_overwrite(output: Path, inputs: Iterable[Path | None]) -> None:
    """Stop if `output` is one of `inputs`, under any name."""
    if output == STANDARD or not output.is_file():
        return
    for source in inputs:
        if source is not None and source.exists() and output.samefile(source):
            raise InputError("this is also an input; choose another output.", output)
