import re
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from nerblend import InputError, combine
from nerblend.combiners.base import Combiner
from nerblend.combiners.registry import create
from nerblend.corpus import Spans
from nerblend.evaluation.cross_validation import cross_validated_f
from nerblend.evaluation.scores import f_score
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


def test_it_prints_each_systems_types_and_weights_and_the_scores_on_the_labels(nerblend):
    write(Path("s2.iob2"), CORPUS, POOL["s2"].with_types(["place"]))
    report = nerblend("combine", *FILES, "--gold", "gold.iob2").err
    assert re.search(r"^  s0  person [\d.]+, place [\d.]+, work-of-art [\d.]+$", report, re.M)
    assert re.search(r"^  s2  place [\d.]+$", report, re.M)
    best = f_score(GOLD.subset(LABELLED), POOL["s1"].subset(LABELLED))
    assert re.search(
        rf"cross-validated +[\d.]+\n  best system \(s1\) +{best:.1f}\n  majority", report
    )


def test_the_cross_validated_f_does_not_reward_remembering_the_labels():
    class Parrot(Combiner):
        def _fit(self, corpus, outputs, gold, labelled):
            self.gold = gold

        def predict(self, corpus, outputs):
            return self.gold

    assert cross_validated_f(Parrot("parrot"), CORPUS, POOL, GOLD, LABELLED) == 0
    one_sentence = CORPUS.sentence_of == 0
    assert cross_validated_f(Parrot("parrot"), CORPUS, POOL, GOLD, one_sentence) is None


def test_if_the_model_cannot_be_saved_no_entities_are_written(nerblend):
    Path("folder").mkdir()
    assert nerblend("combine", *FILES, "--save", "folder", "-o", "out.iob2").code == 1
    assert not Path("out.iob2").exists()


def test_python_fits_saves_and_applies_the_model_that_the_command_does(nerblend):
    nerblend("combine", *FILES, "--gold", "gold.iob2", "--training", "other.iob2", "--save", "a")
    fitted = combine(FILES, "gold.iob2", training="other.iob2", save="b")
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert combine(FILES, model="a").equals(fitted)
    with pytest.raises(InputError, match="also an input"):
        combine(FILES, save="s0.iob2")


@pytest.mark.parametrize(("sentences", "accepted"), [(1, True), (80, False)])
def test_gold_with_no_entities_is_refused_only_if_the_systems_agree_on_many(
    nerblend, sentences, accepted
):
    write(Path("blank.iob2"), CORPUS.subset(CORPUS.sentence_of < sentences), Spans.of([]))
    assert (nerblend("combine", *FILES, "--gold", "blank.iob2").code == 0) == accepted
    with nullcontext() if accepted else pytest.raises(InputError, match="none of the systems'"):
        combine(FILES, "blank.iob2")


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
