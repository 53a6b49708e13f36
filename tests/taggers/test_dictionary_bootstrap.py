import json
import re
from pathlib import Path

import numpy as np
import pytest

from nerblend import InputError, bootstrap
from nerblend.corpus.tokenise import tokenise
from nerblend.evaluation.scores import f_score
from nerblend.formats.read import read
from nerblend.noisy.dictionary import Dictionary
from nerblend.taggers import registry
from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings

SAMPLE = Path(__file__).parents[2] / "resources/sample/jnlpba"
DICTIONARY = ["--dictionary", SAMPLE / "dictionary.tsv"]

STEMS = [a + b + c for a in ("ba", "co", "di", "fe", "gu") for b in "bdfglmnprst" for c in "aeiou"]
NAMES = {"Drug": [f"{s}mycin" for s in STEMS], "Illness": [f"{s}pathy" for s in STEMS]}
EVERY = [(kind, name) for kind, names in NAMES.items() for name in names]
FRAMES = ["We gave {Drug} for {Illness}.", "{Illness} was rare.", "They can take {Drug} daily."]


def texts(seed, count):
    random = np.random.default_rng(seed)

    def document():
        names = {kind: random.choice(each) for kind, each in NAMES.items()}
        frames = [*random.choice(FRAMES, 3), f"The {random.choice(STEMS)}tion ward agreed."]
        return " ".join(frame.format(**names) for frame in frames)

    return tokenise([document() for _ in range(count)], [""] * count)


def fitted(entries, others=()):
    return Bootstrap(BootstrapSettings()).fit_dictionary(
        texts(0, 900), Dictionary.of(entries, others)
    )


def f_of(tagger):
    test = texts(1, 50)
    return f_score(Dictionary.of(EVERY).label(test), tagger.predict(test))


def test_finds_the_names_that_the_dictionary_lacks_and_drops_a_common_word():
    tagger = fitted([*EVERY[::2], ("Drug", "can")])
    assert tagger.misleading == ("can",)
    assert f_of(tagger) > 90


def test_a_short_form_is_a_name_only_if_its_long_form_is():
    tagger = fitted(EVERY[::2])

    def found(definition):
        text = f"{definition} We gave Bmycin for babapathy. They can take Bmycin daily."
        corpus = tokenise([text], ["1"])
        return tagger.predict(corpus).strings(corpus.words).count("Bmycin")

    assert found("") == 2
    assert found("We gave babamycin (Bmycin).") == 3
    assert found("The ward agreed on bed making by city inns (Bmycin).") == 0


def test_a_function_word_is_no_name_though_the_training_text_lacks_it():
    model = bootstrap(["We gave aspirin."], ["aspirin", "the", "of", "ALL"], type="X")
    assert model.tag("The use of aspirin in all of the ALL")["text"].tolist() == ["aspirin", "ALL"]


def test_a_warning_lists_the_names_that_most_documents_use(caplog):
    sentences = [f"The dose of {name} was a low dose." for name in NAMES["Drug"][:20]]
    bootstrap(sentences, [*NAMES["Drug"], "dose"], type="Drug")
    assert "of the documents, and are labelled: dose. Take" in caplog.text


def test_other_names_get_their_types():
    assert f_of(fitted(EVERY[::4], [name for _, name in EVERY])) > 90


def test_other_names_that_are_no_names_do_no_harm():
    junk = ["ward", "daily", "rare", "agreed", "gave", *(f"{stem}tion" for stem in STEMS)]
    assert f_of(fitted(EVERY[::2], junk)) > 90


@pytest.mark.parametrize("text", ["gout", "Gout (G1) is gout. G1 hurts.", "( gout ) ( α"])
def test_the_smallest_text_gives_a_model_that_matches(text, caplog):
    known = Dictionary.of([("Disease", "gout"), ("Drug", "aspirin")])
    tagger = Bootstrap(BootstrapSettings()).fit_dictionary(tokenise([text], ["1"]), known)
    found = tagger.predict(tokenise(["We gave aspirin for gout."], ["1"]))
    assert found.triples() == [(2, 3, "Drug"), (4, 5, "Disease")]
    assert "little more than match" in caplog.text


def test_labels_in_the_text_change_nothing_and_the_model_beats_matching(nerblend, tmp_path):
    changed, one, two = tmp_path / "changed.iob2", tmp_path / "one", tmp_path / "two"
    changed.write_text(re.sub(r"\t\S+", "\tB-other", (SAMPLE / "train.iob2").read_text()))
    options = [*DICTIONARY, "--other-names", SAMPLE / "other_names.txt"]
    assert nerblend("bootstrap", SAMPLE / "train.iob2", *options, "-o", one).code == 0
    assert nerblend("bootstrap", changed, *options, "--threads", 2, "-o", two).code == 0
    assert one.read_bytes() == two.read_bytes()

    gold, matches = read(SAMPLE / "test.iob2"), tmp_path / "matches.iob2"
    assert nerblend("annotate", SAMPLE / "test.iob2", *DICTIONARY, "-o", matches).code == 0
    learnt = f_score(gold.spans, registry.load(one).predict(gold.corpus))
    assert learnt > f_score(gold.spans, read(matches).spans) + 8


def test_the_dictionary_tagger_keeps_its_file_s_names(nerblend, tmp_path):
    names, model, text = tmp_path / "names.txt", tmp_path / "model", tmp_path / "text.txt"
    names.write_text("T cells\ngout\n")
    text.write_text("Gout is no disease of the T cell.")
    settings = json.dumps({"kind": "dictionary", "dictionary": str(names), "type": "X"})
    assert nerblend("train", "--settings", settings, "-o", model).code == 0
    names.unlink()
    spans = json.loads(nerblend("tag", model, text, "--to", "jsonl").out)["spans"]
    assert [(span["text"], span["label"]) for span in spans] == [("Gout", "X"), ("T cell", "X")]


@pytest.mark.parametrize("command", ["annotate", "bootstrap"])
def test_a_dictionary_that_matches_nothing_is_refused(nerblend, tmp_path, command):
    names, output = tmp_path / "names.txt", tmp_path / "out"
    names.write_text("zyxomma\n")
    options = ["--dictionary", names, "--type", "Insect", "-o", output]
    assert "no name of the dictionary" in nerblend(command, SAMPLE / "train.iob2", *options).err
    assert "give either --dictionary" in nerblend(command, SAMPLE / "train.iob2", "-o", output).err
    assert not output.exists()


def test_from_python(tmp_path):
    text = ["We gave aspirin for gout.", "Gout hurts."]
    (tmp_path / "names.txt").write_text("gout\n")
    for dictionary, kind in (
        ({"X": ["gout"]}, None),
        (["gout"], "X"),
        (tmp_path / "names.txt", "X"),
    ):
        found = bootstrap(text, dictionary, type=kind).tag("Is it gout?")
        assert found[["start", "end", "type"]].to_numpy().tolist() == [[6, 10, "X"]]
    for dictionary in (["gout"], {"X": "gout"}, {"X": [None]}, {"X": []}):
        with pytest.raises(InputError, match="dictionary"):
            bootstrap(text, dictionary)
