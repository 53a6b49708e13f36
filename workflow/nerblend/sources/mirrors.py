"""Finding a source in the mirrors, and making a checked copy of it."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from nerblend.errors import InputError
from nerblend.sources.checks import fault
from nerblend.sources.origins import Origin, checksum, files_in
from nerblend.sources.table import Address, Source, SourceSettings
from nerblend.sources.unpack import unpack

WAY_OUT = "Replace it with a good copy, or remove it so that it is downloaded."


def from_mirror(source: Source, target: Path, settings: SourceSettings) -> Origin | None:
    """Copy a source from the first mirror that has it, as itself or as the archive it comes in."""
    forms = list(source.addresses)
    if not any(address.release for address in forms):
        forms.insert(0, Address("", source.name, source.sha256))
    for mirror in settings.mirrors:
        for form in forms:
            path = mirror.expanduser() / form.file
            if path.exists():
                if cause := fault(path, form.sha256):
                    raise InputError(f"{cause}. {WAY_OUT}", path)
                return install(source, form, path, target, "mirror")
    return None


def install(source: Source, form: Address, path: Path, target: Path, origin: str) -> Origin:
    """Make `target`, whole or not at all, from the checked file, folder or archive at `path`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".part-") as folder:
        scratch = Path(folder) / target.name
        if form.member:
            unpack(path, form.member, scratch)
            # A folder from an archive is vouched for by the archive's own checksum.
            if not form.sha256 and (cause := fault(scratch, source.sha256)):
                raise InputError(f"{form.member} in this archive: {cause}. {WAY_OUT}", path)
        else:
            for file in files_in(path):
                copy = scratch / file.relative_to(path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        if scratch.is_dir() and target.is_dir():
            target.rename(Path(folder) / ".old")
        scratch.replace(target)
    if form.release:
        origin = f"{origin} ({form.release})"
    return Origin(source.name, checksum(target), origin, source.sha256)
