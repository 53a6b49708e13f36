"""Getting a source: from a mirror, from an earlier download, or from its addresses in turn."""

import logging
from pathlib import Path

from nerblend.errors import InputError
from nerblend.files import read_text, write_text
from nerblend.sources.checks import fault
from nerblend.sources.mirrors import from_mirror, install
from nerblend.sources.origins import Origin
from nerblend.sources.table import Address, Source, SourceSettings

DEMO = "`make demo` runs every stage on the bundled sample, and needs no download."

log = logging.getLogger(__name__)


def fetch(source: Source, target: Path, settings: SourceSettings) -> Origin:
    """Make `target` a checked copy of `source`."""
    return (
        from_mirror(source, target, settings)
        or _from_downloads(source, target, settings)
        or _from_network(source, target, settings)
    )


def by_hand(file: str, settings: SourceSettings) -> str:
    """Where a user can put a file so that it is found."""
    if settings.mirrors:
        return str(settings.mirrors[0] / file)
    return f"{file} in a folder listed under `mirrors` in the config"


def _stored(address: Address, settings: SourceSettings) -> tuple[Path, Path]:
    """A download's file, and the note of the address that it came from."""
    path = settings.downloads.expanduser() / address.file
    return path, path.with_name(f".from-{path.name}.txt")


def _from_downloads(source: Source, target: Path, settings: SourceSettings) -> Origin | None:
    for address in source.addresses:
        path, note = _stored(address, settings)
        if path.exists() and not fault(path, address.sha256):
            origin = read_text(note) if note.exists() else "earlier download"
            return install(source, address, path, target, origin)
    return None


def _from_network(source: Source, target: Path, settings: SourceSettings) -> Origin:
    from nerblend.sources.download import download
    from nerblend.sources.web import Failure, NotFound, sentence

    lines = ["no mirror has this file, and it could not be downloaded."]
    for address in source.addresses:
        path, note = _stored(address, settings)
        log.info("Downloading %s", address.url)
        try:
            download(address, path, settings)
        except Failure as failure:
            lines += [f"  {address.url}", f"    {sentence(str(failure))}"]
            if address.release and isinstance(failure, NotFound):
                lines.append(
                    f"    Release {address.release} seems to be withdrawn, or not out yet; "
                    "set `flybase_release` in the config to a current one."
                )
            lines.append(f"    Or get it by hand, and save it as {by_hand(address.file, settings)}")
            continue
        write_text(note, address.url)
        return install(source, address, path, target, address.url)
    if not source.addresses:
        lines.append(f"It has no address; save a copy as {by_hand(source.name, settings)}")
    raise InputError("\n".join([*lines, DEMO]), source.name)
