"""Bounded reading and all-or-nothing writing. The path `-` is standard input or output."""

import errno
import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from nerblend.errors import InputError

STANDARD = Path("-")
MAX_BYTES = 1 << 30

_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|(?:[\t-~]\0){3}|(?:\0[\t-~]){3}")  # UTF-16
_BINARY_KINDS = {
    b"\x1f\x8b": "packed with gzip; unpack it, or end its name in .gz",
    b"PK\x03\x04": "a zip archive, such as an Excel or Word file or a model, not text. Unpack an "
    "archive; export a sheet as CSV",
    b"%PDF-": "a PDF, not text; extract its text first",
    b"PAR1\x15": "a Parquet table, not text; export it as JSON Lines",
}
_DESCRIPTORS = re.compile(r"/dev/fd|/proc/[0-9]+(/task/[0-9]+)?/fd")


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
    return decoded(read_bytes(path), path)


def decoded(content: bytes, path: Path) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_text(content, error.start, path) from error
    if "\0" in text:
        raise _not_text(content, content.index(0), path)
    return text


def _not_text(content: bytes, position: int, path: Path) -> InputError:
    for start, cause in _BINARY_KINDS.items():
        if content.startswith(start):
            return InputError(f"this file is {cause}.", path)
    line = content.count(b"\n", 0, position) + 1
    if not _WIDE_TEXT.match(content):
        if len(_CONTROL.findall(content, 0, 1024)) > (content[position] == 0):
            return InputError("this is a binary file, not text; is it the right one?", path)
        if content[position] == 0:
            return InputError("this line holds a NUL character; delete it.", path, line)
    return InputError("not UTF-8 text; save the file as UTF-8.", path, line)


class _Batch:
    """Finished outputs that wait in scratch files. `cleanup` removes what is left of those."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.cleanup = cleanup
        self.streams: list[tuple[Path, Path]] = []
        self.files: list[tuple[Path, Path]] = []

    def commit(self) -> None:
        """Streams go first: writing to one can fail, and cannot be taken back."""
        for scratch, path in self.streams:
            _stream(path, scratch.read_bytes())
        for scratch, path in self.files:
            scratch.replace(path)


_batch: ContextVar[_Batch | None] = ContextVar("batch", default=None)


@contextmanager
def together() -> Iterator[_Batch]:
    """What is written inside the block appears when it ends, or not at all if it fails."""
    if (outer := _batch.get()) is not None:
        yield outer
        return
    with ExitStack() as cleanup:
        batch = _Batch(cleanup)
        cleanup.callback(_batch.reset, _batch.set(batch))
        yield batch
        batch.commit()


@contextmanager
def replacing(path: Path, folder: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes `path`, with its mode, only if the block succeeds."""
    with together() as batch, _blamed_on(path):
        is_stream, target = _is_stream(path), path.resolve()
        if not is_stream:
            if target.is_dir() and not folder:
                raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
            if not target.parent.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
        room = tempfile.TemporaryDirectory(
            prefix=".part-", dir=None if is_stream else target.parent
        )
        scratch = Path(batch.cleanup.enter_context(room), path.name or target.name)
        if folder:
            scratch.mkdir()
        yield scratch
        if is_stream:
            batch.streams.append((scratch, path))
            return
        if target.exists():
            shutil.copymode(target, scratch)
        batch.files.append((scratch, target))


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Name the output in an error, rather than its scratch file."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or ".part-" in str(error.filename)):
            error.filename = str(path)
        raise


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for."""
    for _ in range(40):  # as many links as the system follows
        if path.name.isdecimal() and _DESCRIPTORS.fullmatch(str(path.parent.resolve())):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_stream(path: Path) -> bool:
    if path == STANDARD or _descriptor(path) is not None:
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def _stream(path: Path, content: bytes) -> None:
    """Write where the stream stands. To open its name again would empty a redirected file."""
    sys.stdout.flush()
    if path == STANDARD:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    number = _descriptor(path)
    with (
        _blamed_on(path),
        path.open("ab") if number is None else os.fdopen(os.dup(number), "wb") as out,
    ):
        out.write(content)


def write_bytes(path: Path, content: bytes) -> None:
    """Write the whole file or nothing, packed if its name ends in `.gz`."""
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=3, mtime=0)
    if _batch.get() is None and _is_stream(path):
        _stream(path, content)
        return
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
