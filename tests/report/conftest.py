import json

import pytest

from tests.report import made_up


@pytest.fixture(scope="session")
def counts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    made_up.combination(folder / "jnlpba", pools=("public", "trained"))
    made_up.genes(folder / "genes-human")
    made_up.genes(folder / "genes-fly", with_papers=False)
    return folder


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    """40 systems and 20 types, with long names."""
    systems = {f"biomedbert-large-uncased-seed{n}": 90 - n for n in range(38)}
    systems |= {"W" * 70: 50, "a name with spaces, TNF-α and $x_1$": 20}
    types = [f"GeneOrGeneProduct_{n}" for n in range(19)] + ["other_organic_compound_or_mixture"]
    folder = tmp_path_factory.mktemp("crowded")
    return made_up.combination(folder, systems=systems, types=types, documents=4)


def describe(folder, **values):
    path = folder / "study.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | values))
