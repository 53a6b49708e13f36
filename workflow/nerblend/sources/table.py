"""The table of sources: what each input is called, where it comes from, and its checksum."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import Field

from nerblend.bundle import ROOT
from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.settings import Settings

TABLE = ROOT / "config" / "sources.tsv"
COLUMNS = ["name", "sha256", "addresses", "archive_sha256", "licence", "credit"]


class SourceSettings(Settings):
    mirrors: tuple[Path, ...] = (Path("resources/mirror"), Path("../shared/data"))
    downloads: Path = Path("resources/downloads")
    flybase_release: Annotated[str, Field(pattern=r"^FB\d{4}_\d\d$")] = "FB2026_02"
    flybase_url: str = "https://s3ftp.flybase.org/releases"
    attempts: Annotated[int, Field(ge=1)] = 5
    wait: Annotated[float, Field(ge=0)] = 1.0  # seconds before the first retry; it then doubles
    timeout: Annotated[float, Field(gt=0)] = 30.0


class PubmedSettings(Settings):
    mirrored: str | None = None  # a source that replaces PubMed when a mirror has it
    articles: Annotated[int, Field(ge=1)] | None = None  # draw this many; by default take all
    seed: int = 0
    email: str | None = None
    batch: Annotated[int, Field(ge=1, le=10_000)] = 200
    url: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"


@dataclass(frozen=True)
class Address:
    url: str
    file: str  # its path in a mirror and among the downloads
    sha256: str | None  # of what the address serves
    member: str = ""  # the file, or the folder/, to take if that is an archive
    release: str = ""


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str | None
    addresses: tuple[Address, ...]
    licence: str = ""
    credit: str = ""


def read_sources(path: Path, settings: SourceSettings) -> list[Source]:
    header, *lines = read_text(path).splitlines() or [""]
    if header.split("\t") != COLUMNS:
        raise InputError(f"expected the tab-separated columns {', '.join(COLUMNS)}.", path, 1)
    sources = []
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        cells = ["" if cell.strip() == "-" else cell.strip() for cell in line.split("\t")]
        if len(cells) != len(COLUMNS):
            raise InputError(f"expected {len(COLUMNS)} columns, found {len(cells)}.", path, number)
        name, sha256, urls, archive_sha256 = cells[:4]
        addresses = (_address(url, name, sha256, archive_sha256, settings) for url in urls.split())
        sources.append(Source(name, sha256.lower() or None, tuple(addresses), *cells[4:]))
    return sources


def select(sources: list[Source], name: str) -> list[Source]:
    """The source with this name, or all of those in the folder with this name."""
    found = [source for source in sources if PurePosixPath(source.name).is_relative_to(name)]
    if not found:
        raise InputError(f'no source is named "{name}"; see the first column of sources.tsv.')
    return found


def _address(
    template: str, name: str, sha256: str, archive_sha256: str, settings: SourceSettings
) -> Address:
    release = settings.flybase_release if "{flybase_release}" in template else ""
    url, _, member = (
        template.replace("{flybase_url}", settings.flybase_url.rstrip("/"))
        .replace("{flybase_release}", release)
        .replace("{flybase_suffix}", release.replace("FB", "fb_"))
        .partition("#")
    )
    # An archive, or a file of one release, is kept under its own name.
    file = PurePosixPath(name).with_name(PurePosixPath(url).name) if member or release else name
    checksum = archive_sha256 if member else sha256
    return Address(url, str(file), checksum.lower() or None, member, release)
