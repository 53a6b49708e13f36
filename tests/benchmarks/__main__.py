"""`make bench`: run each bench_*.py beside its peers, and write a table and a plot."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from tests.benchmarks.harness import ROOT, Bench

NAMES = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
MIRRORS = [ROOT / "resources/mirror", ROOT.parent / "shared/data", ROOT / "resources/downloads"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; default: all")
    parser.add_argument("--scale", type=float, default=1.0, help="below 1 for a quick check")
    parser.add_argument("--out", type=Path, default=ROOT / "results/bench")
    options = parser.parse_args()
    mirror = next((folder for folder in MIRRORS if (folder / "jnlpba").is_dir()), None)
    if mirror is None:
        parser.error("the benchmarks need the real data; run `make data` first")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names or NAMES:
            work = Path(folder, f"bench-{name}")
            work.mkdir()
            module = importlib.import_module(f"tests.benchmarks.bench_{name}")
            module.run(Bench(mirror, work, options.scale, rows))

    from tests.benchmarks.summary import summarise

    print(summarise(rows, options.out))


if __name__ == "__main__":
    main()
