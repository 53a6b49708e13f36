"""An output folder that appears whole or not at all, and never replaces a user's files."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nerblend.errors import InputError
from nerblend.files import STANDARD, read_text, write_text
from nerblend.sources.origins import checksum

RECORD = ".nerblend-files.json"
_SCRATCH = ".nerblend-part-"


def _entries(folder: Path) -> list[Path]:
    """What the folder holds, bar hidden entries, which are left alone."""
    return sorted(folder.glob("[!.]*"))


def _checksums(folder: Path) -> dict[str, str | None]:
    """Of everything in or under the entries; None for what is not a plain file."""
    return {
        path.relative_to(folder).as_posix(): checksum(path)
        if path.is_file() and not path.is_symlink()
        else None
        for entry in _entries(folder)
        for path in (entry, *entry.rglob("*"))
        if path.is_symlink() or not path.is_dir()
    }


def _refuse_foreign_files(folder: Path) -> None:
    if folder == STANDARD:
        raise InputError("the output is a folder, so it cannot go to standard output.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError("this is a file; the output is a folder. Choose a new one.", folder)
    if (folder / RECORD).exists():
        ours = json.loads(read_text(folder / RECORD))
        foreign = [name for name, sha in _checksums(folder).items() if ours.get(name, "") != sha]
    else:
        foreign = [entry.name for entry in _entries(folder)]
    if foreign:
        raise InputError(
            f"holds {foreign[0]}, which an earlier comparison did not write or which has been "
            "changed since. Choose a new or empty folder.",
            folder,
        )


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose content becomes `folder`'s only if the block succeeds.

    `folder` may be missing, empty, or hold only the unchanged files of an earlier call.
    """
    _refuse_foreign_files(folder)
    existed = folder.exists()
    scratch = (folder if existed else folder.parent) / f"{_SCRATCH}{os.getpid()}"
    scratch.mkdir(parents=True)
    try:
        yield scratch
        write_text(scratch / RECORD, json.dumps(_checksums(scratch), indent=1) + "\n")
        if not existed:
            scratch.rename(folder)
            return
        # The folder itself stays: it may be a mount point, or somebody's working directory.
        _refuse_foreign_files(folder)
        made = [scratch / RECORD, *_entries(scratch)]
        (scratch / ".old").mkdir()
        for entry in _entries(folder):
            entry.rename(scratch / ".old" / entry.name)
        for entry in made:
            entry.replace(folder / entry.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
