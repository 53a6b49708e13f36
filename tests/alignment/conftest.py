import pytest

from tests.formats.small import counts, save


@pytest.fixture
def score(nerblend, tmp_path):
    """Score one file's content against another's. `totals` are gold, found and exact."""

    def run(gold, found, *options):
        paths = save(tmp_path / "gold", gold), save(tmp_path / "found", found)
        result = nerblend("score", *paths, "--format", "tsv", *options)
        result.totals = counts(result)["all"][:3] if result.code == 0 else None
        return result

    return run
