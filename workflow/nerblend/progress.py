"""Progress on standard error: a bar on a terminal, an occasional log line elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOG_EVERY_SECONDS = 10

log = logging.getLogger(__name__)


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[[float, str], None]]:
    """Yield `update(done, note)`."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(escape(title), total=total)
            yield lambda done, note: bar.update(
                task, completed=done, description=escape(f"{title} {note}")
            )
        return
    last = time.monotonic()

    def update(done: float, note: str) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_EVERY_SECONDS:
            last = time.monotonic()
            log.info(
                "%s %s", title, note or f"{done:,.0f}" + (f" of {total:,.0f}" if total else "")
            )

    yield update
