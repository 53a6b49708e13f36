"""A checked download that goes on from where it stopped."""

import hashlib
from pathlib import Path

from nerblend.progress import progress
from nerblend.sources.checks import CUT_OFF, WEB_PAGE, fault, is_web_page
from nerblend.sources.table import Address, SourceSettings
from nerblend.sources.web import Failure, TemporaryFailure, refusal, request, retrying

CHUNK = 1 << 16


def download(address: Address, target: Path, settings: SourceSettings) -> None:
    """Make `target`, or raise a `Failure`. What has arrived waits in a partial file beside it."""
    key = hashlib.sha256(address.url.encode()).hexdigest()[:8]
    partial = target.with_name(f".partial-{key}-{target.name}")

    def attempt() -> None:
        resumed = _size(partial) > 0
        _extend(partial, address, settings)
        cause = fault(partial, address.sha256)
        if cause == CUT_OFF:
            raise TemporaryFailure(cause)
        if cause:
            partial.unlink()
            if not resumed:
                raise Failure(cause)
            attempt()  # the file may have changed on the server between the two parts

    retrying(attempt, address.file, settings, done=lambda: _size(partial))
    partial.replace(target)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _extend(partial: Path, address: Address, settings: SourceSettings) -> None:
    """Append the bytes that `partial` lacks."""
    have = _size(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with request("GET", address.url, settings, headers=headers) as reply:
        if have and reply.status_code == 416:  # there is no more
            return
        if reply.status_code not in (200, 206):
            raise refusal(reply)
        position = have if reply.status_code == 206 else 0  # a server may ignore the range
        length = reply.raw.length_remaining
        partial.parent.mkdir(parents=True, exist_ok=True)
        with (
            partial.open("ab") as stream,
            progress(address.file, length and position + length) as update,
        ):
            while chunk := reply.raw.read1(CHUNK, decode_content=False):
                if position == 0 and is_web_page(chunk):
                    raise TemporaryFailure(f"the server sent {WEB_PAGE}; a browser may get through")
                stream.write(chunk[max(have - position, 0) :])
                stream.flush()
                position += len(chunk)
                update(position, "")
