"""Time and weigh work in fresh processes, and collect rows of ours against a peer."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASE = "0b01fd4"

# A child's peak memory starts at its parent's, so commands are started by a small process.
LAUNCHER = """
import os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass
class Measurement:
    seconds: float
    peak_mb: float
    result: dict = field(default_factory=dict)


def peak_mb():
    """This process's peak resident memory so far (Linux)."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def quickest(function, *arguments):
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


def _measured(function, arguments):
    began = time.perf_counter()
    result = function(*arguments)
    seconds = time.perf_counter() - began
    result = result if isinstance(result, dict) else {}
    return Measurement(result.get("seconds", seconds), peak_mb(), result)


@dataclass
class Bench:
    mirror: Path
    work: Path
    scale: float = 1.0
    rows: list = field(default_factory=list)

    def command(self, argv, repeat=1, **options):
        """The quickest of `repeat` runs. Programs are looked up beside this Python first."""
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        options["env"] = options.get("env", os.environ) | {"PATH": path}
        runs = []
        for _ in range(repeat):
            with tempfile.TemporaryFile("w+") as errors:
                launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, argv)]
                done = subprocess.run(launch, stdout=subprocess.PIPE, stderr=errors, **options)
                if done.returncode:
                    errors.seek(0)
                    raise RuntimeError(f"{argv} failed:\n{errors.read()}")
            runs.append(Measurement(*map(float, done.stdout.split())))
        return min(runs, key=lambda run: run.seconds)

    def release(self):
        """The environment in which `command` runs the last release, with its kernels compiled."""
        folder = self.work.parent / "release"
        environment = os.environ | {"PYTHONPATH": str(folder / "workflow")}
        if not folder.exists():
            folder.mkdir()
            archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
            self.command(["nerblend", "step", "compile"], env=environment)
        return environment

    def call(self, function, *arguments):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_measured, function, arguments).result()

    def record(self, task, ours, peer=None, peer_name="", target=None, note=""):
        row = {"task": task, "seconds": ours.seconds, "peak_mb": ours.peak_mb}
        if peer is not None:
            row |= {"peer": peer_name, "peer_seconds": peer.seconds, "peer_mb": peer.peak_mb}
            row |= {"ratio": peer.seconds / ours.seconds, "target": target}
        self._add(row | {"note": note})

    def growth(self, task, small, large, factor):
        note = (
            f"{factor:g}x the input: {large.seconds / small.seconds:.1f}x the time, "
            f"{large.peak_mb / small.peak_mb:.1f}x the memory"
        )
        self._add({"task": task, "seconds": large.seconds, "peak_mb": large.peak_mb, "note": note})

    def _add(self, row):
        self.rows.append(row)
        print(row, file=sys.stderr, flush=True)
