import os
import sys

import pytest

from tests.workflow.project import run

PRETEND = """#!/bin/sh
exec "{python}" -c "import sys; sys.version_info = {version}; $2"
"""


@pytest.mark.parametrize(("default", "chosen"), [((3, 12), "python3"), ((3, 15), "python3.13")])
def test_make_takes_a_python_that_has_wheels(fresh, tmp_path, default, chosen):
    for name, version in (("python3", default), ("python3.13", (3, 13))):
        (tmp_path / name).write_text(PRETEND.format(python=sys.executable, version=version))
        (tmp_path / name).chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.defpath}"
    plan = run(
        "make", "--dry-run", "-B", ".venv/bin/pip", cwd=fresh.folder, PATH=path, MAKEFLAGS=""
    )
    assert f"{chosen} -m venv" in plan.stdout
