import sys

from tests.workflow.project import run

# What nerblend needs and Snakemake does not bring along.
BARE_SNAKEMAKE = """
import sys
from snakemake.cli import args_to_api, parse_args
parser, arguments = parse_args(["--lint"])  # loads the SLURM plug-in, which needs pandas
for name in "defusedxml matplotlib numba numpy pandas pycrfsuite scipy sklearn spacy typer".split():
    sys.modules[name] = None
sys.path[:] = [place for place in sys.path if not place.endswith("workflow")]
sys.exit(not args_to_api(arguments, parser))
"""


def test_the_workflow_catalogue_can_lint_with_snakemake_alone(fresh):
    assert "good condition" in run(sys.executable, "-c", BARE_SNAKEMAKE, cwd=fresh.folder).stdout
