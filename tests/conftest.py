import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from nerblend.cli.main import main

ROOT = Path(__file__).parents[1]

os.environ["OPENBLAS_NUM_THREADS"] = "1"
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def nerblend(capfd):
    """Run the command line in this process."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        code = stop.value.code
        return Result(1, out, err + code) if isinstance(code, str) else Result(code or 0, out, err)

    return run


@pytest.fixture(scope="session")
def mirror():
    """The folder of real data; tests that need it are skipped where there is none."""
    for folder in (ROOT / "resources/mirror", ROOT / "../shared/data"):
        if folder.is_dir():
            return folder.resolve()
    pytest.skip("no data mirror")
