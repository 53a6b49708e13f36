"""Planning the real studies with 10 and with 100 splits of each pool and size."""

import json
from pathlib import Path

SNAKEFILE = Path(__file__).parents[2] / "workflow/Snakefile"


def plan(bench, splits):
    config = bench.work / f"{splits}.json"
    config.write_text(json.dumps({"studies": {"jnlpba": {"splits": splits}}}))
    command = ["snakemake", "--snakefile", SNAKEFILE, "--dry-run", "--configfile", config]
    return bench.command(command, repeat=2, cwd=bench.work)


def run(bench):
    few = max(1, round(10 * bench.scale))
    small, large = plan(bench, few), plan(bench, 10 * few)
    bench.growth(f"Plan the workflow with {10 * few} splits, against {few}", small, large, 10)
