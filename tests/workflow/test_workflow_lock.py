import sys

from tests.workflow.project import run

CLAIM_AS = """
import os, socket, sys
from pathlib import Path
from nerblend.launch.lock import claim_folder
socket.gethostname = lambda: sys.argv[1]
claim_folder(Path("results"))
if sys.argv[2:]:
    os._exit(0)
"""


def claim(folder, *arguments):
    return run(sys.executable, "-c", CLAIM_AS, *arguments, cwd=folder, check=False)


def test_a_run_from_another_node_removes_nothing_where_locks_are_local(tmp_path):
    assert claim(tmp_path, "login1", "without cleaning up").returncode == 0
    live = [tmp_path / ".snakemake/locks/0.input.lock", tmp_path / "results/.part-1-scores.tsv"]
    for path in live:
        path.parent.mkdir()
        path.touch()

    for _ in range(2):
        refused = claim(tmp_path, "login2")
        assert refused.returncode and "a run on login1" in refused.stdout
        assert all(path.exists() for path in live)

    (tmp_path / refused.stdout.split("delete ")[-1].partition(" and start")[0]).unlink()
    assert claim(tmp_path, "login2").returncode == 0
    assert not any(path.exists() for path in live)


def test_a_finished_run_leaves_the_folder_to_any_node(tmp_path):
    assert [claim(tmp_path, host).returncode for host in ("login1", "login2")] == [0, 0]
