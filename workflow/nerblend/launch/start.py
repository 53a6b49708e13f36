"""Starting the bundled workflow."""

import sys
from itertools import pairwise
from pathlib import Path

from snakemake.cli import args_to_api, parse_args
from snakemake.exceptions import print_exception
from snakemake.settings.types import MaxJobsPerTimespan
from snakemake.utils import available_cpu_count

from nerblend.bundle import ROOT
from nerblend.errors import InputError
from nerblend.overlay import read_config

WORKFLOW = ROOT / "workflow"
DEFAULT_RATE = vars(MaxJobsPerTimespan(100, "1s"))


def run_snakemake(folder: Path, configfiles: list[Path], arguments: list[str]) -> bool:
    """Run Snakemake in `folder`. Config files among the `arguments` go on top of `configfiles`."""
    folder.mkdir(parents=True, exist_ok=True)
    arguments = [
        str(WORKFLOW / "profiles/slurm") if pair == ("--profile", "slurm") else pair[1]
        for pair in pairwise(["", *arguments])
    ]
    try:
        parser, args = parse_args([f"--snakefile={WORKFLOW / 'Snakefile'}", *arguments])
        args.directory = folder
        args.configfile = [*configfiles, *(args.configfile or [])]
        for path in args.configfile:
            read_config(Path(path))  # Snakemake's own errors name no file or line
        if args.cores is None and args.jobs is None:
            args.cores = available_cpu_count()
        if args.executor in (None, "local", "dryrun", "touch"):
            # Under a rate limit, each finished job leaves a timer that wakes the scheduler every
            # second for the rest of the run. The default limit only protects a cluster's queue.
            if vars(args.max_jobs_per_timespan) == DEFAULT_RATE:
                args.max_jobs_per_timespan = None
        elif " " in sys.executable:
            raise InputError(
                "Snakemake cannot start cluster jobs with a Python whose path has a space. "
                "Install nerblend in a folder that has none.",
                sys.executable,
            )
        return args_to_api(args, parser)
    except InputError:
        raise
    except Exception as error:  # as Snakemake's own entry point does
        print_exception(error)
        return False
