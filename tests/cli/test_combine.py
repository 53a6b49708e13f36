import subprocess
import sys
from pathlib import Path

import pytest

from nerblend.combiners.registry import create
from nerblend.corpus import Spans
from nerblend.formats.read import read
from nerblend.formats.write import write
from tests.combiners.pools import simulated_corpus, simulated_pool

CORPUS, GOLD = simulated_corpus(20)
POOL = simulated_pool(GOLD, [0.4, 0.1, 0.3])
LABELLED = CORPUS.document_of % 4 == 2
FILES = [f"{name}.iob2" for name in POOL]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, spans in POOL.items():
        write(Path(f"{name}.iob2"), CORPUS, spans)
    write(Path("gold.iob2"), CORPUS.subset(LABELLED), GOLD.subset(LABELLED))
    write(Path("other.iob2"), *simulated_corpus(5, seed=1))


@pytest.mark.parametrize("method", [None, "exp-iob2", "best-single"])
def test_some_labelled_documents_train_it_and_the_output_covers_all(nerblend, method):
    choice = ["--method", method] if method else []
    assert nerblend("combine", *FILES, "--gold", "gold.iob2", *choice, "-o", "out.iob2").code == 0
    expected = create(method or "span").fit(CORPUS, POOL, GOLD, LABELLED).predict(CORPUS, POOL)
    written = read(Path("out.iob2"))
    assert written.corpus.document_ids == CORPUS.document_ids
    assert written.spans.triples() == expected.triples()


def test_a_saved_model_gives_the_same_entities_and_confidences(nerblend):
    learning = ("--gold", "gold.iob2", "--training", "other.iob2", "--save", "blend.model")
    first = nerblend("combine", *FILES, *learning, "--confidence")
    again = nerblend("combine", *reversed(FILES), "--model", "blend.model", "--confidence")
    assert first.code == 0
    assert first.out == again.out
    assert "0." in first.out
    assert "0." not in nerblend("combine", *FILES).out


def test_a_training_corpus_cannot_give_away_the_labels_of_the_text(nerblend):
    write(Path("answers.iob2"), CORPUS, GOLD)
    result = nerblend("combine", *FILES, "--training", "answers.iob2", "--confidence")
    assert "left out: 20" in result.err
    assert result.out == nerblend("combine", *FILES, "--confidence").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--gold", "other.iob2"], "matches nothing in the predictions"),
        (["--gold", "retyped.iob2"], "none of the systems'"),
        (["--method", "exp"], "--gold"),
        (["--method", "magic"], "no method"),
        (["--method", "vote", "--training", "other.iob2"], "only `span`"),
        (["--model", "gold.iob2"], "not a nerblend model"),
        (["--model", "any", "--gold", "gold.iob2"], "already fitted"),
        (["--save", "s1.iob2"], "also an input"),
        (["--save", "out.iob2"], "two files"),
        (["s1=gold.iob2"], "two systems are called"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(nerblend, arguments, cause):
    write(Path("retyped.iob2"), CORPUS, Spans.of([(0, 1, "unheard-of")]))
    result = nerblend("combine", *FILES, *arguments, "-o", "out.iob2")
    assert result.code == 1
    assert cause in result.err
    assert not Path("out.iob2").exists()


def test_the_default_path_loads_no_slow_library():
    command = [sys.executable, "-X", "importtime", "-m", "nerblend", "combine", *FILES]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "numpy" in imports
    assert not {"numba", "pandas", "scipy", "sklearn"} & set(imports)
