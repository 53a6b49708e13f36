"""HTTP requests: what went wrong in plain words, and when to try again."""

import logging
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import requests
from urllib3.exceptions import HTTPError, MaxRetryError

from nerblend.sources.table import SourceSettings

CONNECT_SECONDS = 5
LONGEST_WAIT = 120
# A bot filter answers 202 or 405, and may let a later request through.
BOT_FILTER = (202, 405)
BUSY = (408, 429, 500, 502, 503, 504)

T = TypeVar("T")
log = logging.getLogger(__name__)


class Failure(Exception):
    """A request that failed, and would fail again."""


class NotFound(Failure):
    """The server has no such file."""


class TemporaryFailure(Failure):
    """A request that may succeed later."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Unreachable(TemporaryFailure):
    """No connection was made. It is tried only once more, so that having no network fails fast."""


@contextmanager
def request(
    method: str, url: str, settings: SourceSettings, **options: Any
) -> Iterator[requests.Response]:
    """Yield a streamed reply. Any fault of the connection, then or later, becomes a `Failure`."""
    timeout = (min(CONNECT_SECONDS, settings.timeout), settings.timeout)
    try:
        with requests.request(method, url, stream=True, timeout=timeout, **options) as reply:
            yield reply
    except requests.exceptions.SSLError as error:
        if _is_certificate_error(error):
            raise Failure("no secure connection; check the certificates and any proxy") from error
        raise TemporaryFailure("the secure connection broke off; check any proxy") from error
    except (requests.RequestException, HTTPError) as error:
        if isinstance(error, ValueError):
            raise Failure("not a valid http or https address") from error
        if error.args and isinstance(error.args[0], MaxRetryError):
            raise Unreachable("could not connect; is there a network?") from error
        raise TemporaryFailure("the connection broke off or timed out") from error


def _is_certificate_error(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLCertVerificationError) or _is_certificate_error(error.__context__)
    )


def refusal(reply: requests.Response, detail: str = "") -> Failure:
    """The failure that an unwanted status stands for."""
    status = reply.status_code
    cause = f"the server answered HTTP {status}" + (f" ({detail})" if detail else "")
    if status in BOT_FILTER:
        return TemporaryFailure(f"{cause}, as a bot filter does; a browser may get through")
    if status in BUSY:
        wait = reply.headers.get("Retry-After", "")
        return TemporaryFailure(cause, int(wait) if wait.isdecimal() else 0)
    # S3 says 403 of a file that is not there.
    return NotFound(cause) if status in (403, 404, 410) else Failure(cause)


def retrying(
    attempt: Callable[[], T], title: str, settings: SourceSettings, done: Callable[[], int] = int
) -> T:
    """Call `attempt` until it succeeds.

    `done()` is the number of bytes so far. A failed attempt is not counted if it downloaded more.
    """
    failures, most = 0, done()
    while True:
        try:
            return attempt()
        except TemporaryFailure as failure:
            failures, most = (0, done()) if done() > most else (failures + 1, most)
            allowed = 2 if isinstance(failure, Unreachable) else settings.attempts
            if failures >= min(allowed, settings.attempts):
                raise
            wait = min(max(failure.wait, settings.wait * 2 ** max(failures - 1, 0)), LONGEST_WAIT)
            log.warning("%s: %s Trying again in %g s.", title, sentence(str(failure)), wait)
            time.sleep(wait)


def sentence(cause: str) -> str:
    return cause if cause.endswith("?") else f"{cause}."
