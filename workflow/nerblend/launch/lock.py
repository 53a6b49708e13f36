"""One run at a time in a folder, by a lock that ends with the run's processes."""

import fcntl
import os
import shutil
from pathlib import Path

from nerblend.errors import InputError

STATE = Path(".snakemake")


def claim_folder(results: Path) -> None:
    """Lock the working directory, then clear away what a killed run left in it."""
    STATE.mkdir(exist_ok=True)
    with (STATE / "nerblend.lock").open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                "another run is using this folder; wait for it to end, or use another folder.",
                Path.cwd(),
            ) from None
        except OSError:  # a file system without locks; Snakemake's own lock remains
            return
        # Standard input is the one descriptor that jobs inherit. As that, the lock lasts
        # until the last job has ended, even if Snakemake is killed before it.
        os.dup2(lock.fileno(), 0)
    shutil.rmtree(STATE / "locks", ignore_errors=True)
    for scratch in list(results.rglob(".part-*")):
        if scratch.is_dir():
            shutil.rmtree(scratch)
        else:
            scratch.unlink(missing_ok=True)
