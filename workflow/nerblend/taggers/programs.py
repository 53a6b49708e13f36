"""Run a user's program: in its environment, within its time limit, and with its log kept."""

import contextlib
import fcntl
import hashlib
import logging
import os
import shutil
import subprocess
import sysconfig
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import psutil

from nerblend.errors import InputError
from nerblend.files import read_bytes

LOG_LINES = 20  # of a program's log, in a message
LONGEST_LINE = 2000
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

log = logging.getLogger(__name__)


@dataclass
class Run:
    """One run of a program. `shown` is its command as the user wrote it."""

    shown: str
    last_lines: deque[str] = field(default_factory=lambda: deque(maxlen=LOG_LINES))

    def failure(self, cause: str) -> InputError:
        lines = "".join(f"\n  {line}" for line in list(self.last_lines))
        ending = f"Its log ends:{lines}" if lines else "It printed nothing."
        return InputError(f"the tagger's program {cause}\nIts command: {self.shown}\n{ending}")

    def execute(
        self, arguments: Sequence[str], variables: Mapping[str, str], minutes: float | None
    ) -> None:
        try:
            process = subprocess.Popen(
                arguments,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=variables,
            )
        except OSError as error:
            raise self.failure(f"could not start ({arguments[0]}: {error.strerror}).") from error
        reader = threading.Thread(target=self._read, args=[process.stdout], daemon=True)
        reader.start()
        try:
            code = process.wait(minutes and 60 * minutes)
        except subprocess.TimeoutExpired:
            code = None
        finally:
            _stop(process)
            reader.join(2)  # a server that the program started may hold the pipe open
        if code is None:
            raise self.failure(f"was stopped at its time limit; raise `minutes` from {minutes:g}.")
        if code:
            raise self.failure(
                f"failed with exit code {code}." if code > 0 else f"was killed by signal {-code}."
            )

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(LONGEST_LINE):
                self.last_lines.append(line.decode(errors="replace").rstrip())
                log.info("%s", self.last_lines[-1])


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill it and all that it started, if it is still running."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for each in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def variables_of(environment: Path | None, threads: int) -> dict[str, str]:
    """Ours, with the programs of `environment` first on the PATH.

    With no environment, those installed beside nerblend come last.
    """
    variables = dict(os.environ) | dict.fromkeys(THREAD_VARIABLES, str(threads))
    variables["PYTHONUNBUFFERED"] = "1"  # or the log of a program that is stopped would be lost
    path = os.get_exec_path()
    if environment is None:
        return variables | {"PATH": os.pathsep.join([*path, sysconfig.get_path("scripts")])}
    folder = _built(environment) if environment.is_file() else environment.absolute()
    if not (folder / "bin").is_dir():
        cause = "`environment` is the folder of a virtual or Conda environment, or a Conda file."
        raise InputError(f"{cause} This is neither.", environment)
    marker = "CONDA_PREFIX" if (folder / "conda-meta").is_dir() else "VIRTUAL_ENV"
    return variables | {"PATH": os.pathsep.join([str(folder / "bin"), *path]), marker: str(folder)}


def _built(recipe: Path) -> Path:
    """The environment that a Conda file describes. It is built once for each content."""
    cache = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "nerblend/environments")
    folder = cache / hashlib.sha256(read_bytes(recipe)).hexdigest()[:16]
    cache.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            tool = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
            if tool is None:
                raise InputError(
                    "building this environment needs conda, mamba or micromamba on the PATH. "
                    "Install one, or name the folder of a finished environment.",
                    recipe,
                )
            shutil.rmtree(folder, ignore_errors=True)
            command = [tool, "env", "create", "--yes", "--prefix", str(folder), "-f", str(recipe)]
            Run(" ".join(command)).execute(command, os.environ, None)
            (folder / ".complete").touch()
    return folder
