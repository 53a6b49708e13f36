"""One run at a time in a folder, by a lock that ends with the run's processes."""

import atexit
import fcntl
import os
import shutil
import socket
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
    _claim_for_this_host()
    shutil.rmtree(STATE / "locks", ignore_errors=True)
    for scratch in list(results.rglob(".part-*")):
        if scratch.is_dir():
            shutil.rmtree(scratch)
        else:
            scratch.unlink(missing_ok=True)


def _claim_for_this_host() -> None:
    """On GPFS and on Lustre with `localflock`, a lock holds on one node only.

    So each run also leaves a file named after its host. It does so before it looks for the files
    of other hosts, so that of two runs that start together at least one sees the other.
    """
    hosts = STATE.resolve() / "nerblend-hosts"
    hosts.mkdir(exist_ok=True)
    ours = hosts / socket.gethostname()
    ours.touch()
    atexit.register(ours.unlink, missing_ok=True)
    if other := min(set(hosts.iterdir()) - {ours}, default=None):
        raise InputError(
            f"a run on {other.name} is using this folder, or was killed there. Wait for it to "
            f"end; if it has ended, delete {other} and start again.",
            Path.cwd(),
        )
