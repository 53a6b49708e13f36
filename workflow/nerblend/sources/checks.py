"""Whether a file is the data that it should be."""

import gzip
import re
import zlib
from pathlib import Path

from nerblend.sources.origins import checksum

CUT_OFF = "the gzip data is cut off"
WEB_PAGE = "an HTML page in place of the data"
_HTML = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(!doctype html|html|head|body|script)",
    re.IGNORECASE,
)


def is_web_page(start: bytes) -> bool:
    """Whether a file that begins so is HTML, which a server may send in place of any data."""
    return bool(_HTML.match(start))


def fault(path: Path, sha256: str | None) -> str | None:
    """What is wrong with a file or folder, or None. With no checksum, a gzip must be whole."""
    found = checksum(path)
    if found == sha256:
        return None
    if path.is_file() and (cause := _content_fault(path)):
        return cause
    return f"wrong checksum (expected SHA-256 {sha256}, found {found})" if sha256 else None


def _content_fault(path: Path) -> str | None:
    with path.open("rb") as stream:
        start = stream.read(512)
    if not start:
        return "an empty file"
    if is_web_page(start):
        return WEB_PAGE
    if path.suffix == ".gz":
        try:
            with gzip.open(path) as packed:
                while packed.read(1 << 20):
                    pass
        except EOFError:
            return CUT_OFF
        except (gzip.BadGzipFile, zlib.error):
            return "the gzip data is damaged"
    return None
