"""Files with two sets of labels, and refusals whose advice gives the right result."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import nerblend as api
from nerblend.errors import InputError
from nerblend.formats.read import read_pair
from tests.formats.small import counts, entities, save

pytestmark = pytest.mark.usefixtures("here")

WORDS, TRUE, GUESSED = ["p53", "binds", "MDM2"], ["B-x", "O", "B-x"], ["B-x", "B-x", "O"]


def table(row, header=""):
    return header + "".join(
        row.format(*cells) + "\n" for cells in zip(WORDS, TRUE, GUESSED, strict=True)
    )


def record(**keys):
    return pd.Series({"tokens": WORDS, **keys}).to_json()


PAIRS = {
    "conlleval": table("{} {} {}"),
    "with-chunks": table("{} NN B-NP {} {}"),
    "with-confidence": table("{} {} {} 0.93"),
    "no-tokens": table("{1} {2}"),
    "named": table("{0}\t{2}\t{1}", "token\tpred\tgold\n"),
    "named-once": table("{0}\t{2}\t{1}", "word\tpredicted_label\tlabel\n"),
    "gold-named-once": table("{0}\t{2}\t{1}", "word\ttag\ttrue_tag\n"),
    "pandas.csv": table("7,{0},{2},{1},0.5,True", ",Token,y_pred,y_true,pred_score,correct\n"),
    "keys": record(predictions=GUESSED, ner_tags=TRUE, pos_tags=["B-NP"] * 3),
    "keys-of-run-ner": record(true_predictions=GUESSED, true_labels=TRUE, labels=[1, 0, 1]),
    "spans": '{"text": "p53 binds MDM2", "pred_spans": [[0, 3, "x"], [4, 9, "x"]], '
    '"spans": [[0, 3, "x"], [10, 14, "x"]]}',
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_file_with_gold_and_predictions(name, nerblend):
    path, gold = save(Path(name), PAIRS[name]), save(Path("gold"), table("{} {}"))
    assert [[start for start, *_ in f.spans.triples()] for f in read_pair(path)] == [[0, 2], [0, 1]]
    assert counts(nerblend("score", gold, path, "--format", "tsv"))["all"][:3] == [2, 2, 1]
    assert nerblend("validate", path, "--gold", gold).code == 0
    twice = nerblend("score", path, path, "--format", "tsv")
    assert "both hold labels" in twice.err or counts(twice)["all"][:3] == [2, 2, 1]


@pytest.mark.parametrize(
    "content", [table("{} {}"), table("{} NN B-NP {}"), record(tags=TRUE), "1|t|a"]
)
def test_one_set_of_labels_is_no_pair(content):
    with pytest.raises(InputError, match="does not hold both"):
        read_pair(save(Path("a"), content))


@pytest.mark.parametrize(
    "gold", [table("{} {}"), "1|t|p53 binds MDM2\n1\t0\t3\tp53\tX\n1\t10\t14\tMDM2\tX"]
)
def test_a_last_column_that_alone_equals_the_gold_is_refused(gold, nerblend):
    save(Path("gold"), gold), save(Path("a"), table("{0} {2} {1}"))
    assert "equals the gold" in nerblend("score", "gold", "a").err
    assert "equals the gold" in nerblend("validate", "a", "--gold", "gold").out
    for source, exact in (
        ("a::label-column=2", 1),
        ("a::label-column=3", 2),
        (save(Path("b"), table("{0} {1} {1}")), 2),
    ):
        assert counts(nerblend("score", "gold", source, "--format", "tsv"))["all"][2] == exact


@pytest.mark.parametrize(
    "row", ["{} NN B-NP {}", "{} O O {}", "{} S {}", "{1} {0} NN", "{} {} 0.5"]
)
def test_other_columns_are_no_rivals(row, nerblend):
    result = nerblend("convert", save(Path("a"), table(row)))
    assert (result.out, result.err.count("\n")) == (table("{}\t{}") + "\n", 1)


def test_a_choice_that_no_role_makes_is_reported(nerblend):
    assert '"gold" is read' in nerblend("convert", save(Path("a"), PAIRS["named"])).err
    assert "column 3 is read" in nerblend("convert", save(Path("a"), table("{} B-y {}"))).err


def test_a_frame_with_both():
    frame = pd.DataFrame({"sentence": 0, "token": WORDS, "tag": TRUE, "pred": GUESSED})
    assert api.score(frame, frame)["exact"].iloc[-1] == 1


ADVICE = {  # a file, other options, and what to put for the advice's placeholder
    "two-columns": (table("{} {} {}"), "", "2"),
    "two-keys": (record(tags=TRUE, bert=GUESSED), "", "tags"),
    "two-bare-columns": (table("{} {} {}").replace("B-", ""), "", "2"),
    "label-in-the-middle": (table("{} {} NN"), "", ""),
    "number-last": (table("{} {} 1"), "", ""),
    "numbered-label-first": (table("1 {1} {0}"), "", ""),
    "ids-first": (table("s1 {} {}"), "", ""),
    "bare-types": (table("{} {}").replace("B-", ""), "", ""),
    "class-numbers": ("p53 1\nbinds 0\nMDM2 1\n", "", "O,B-x"),
    "other-key": ('{"text": "p53 binds MDM2", "mine": [[0, 3, "x"], [10, 14, "x"]]}', "", "mine"),
    "iob1": (table("{} {}").replace("B-", "I-"), "--repair drop", ""),
    "mentions": ("1\t0\t3\tp53\tx\n1\t10\t14\tMDM2\tx\n", "", "texts.csv"),
}


@pytest.mark.parametrize("name", ADVICE)
@pytest.mark.parametrize("shape", ["::{}={}", " --{} {}"])
def test_following_the_advice_gives_the_right_entities(name, shape, nerblend):
    content, options, value = ADVICE[name]
    save(Path("a"), content), save(Path("texts.csv"), "id,text\n1,p53 binds MDM2\n")
    source = "a"
    while (result := nerblend("convert", *shlex.split(f"{source} {options} -o out"))).code:
        key, given = re.search(r"\ba::([a-z-]+)=(\S*\w)", result.err).groups()
        assert key not in source
        given = value if given[0].isupper() else given
        source += f"::text={given}" if key == "text" else shape.format(key, given)
    assert source != "a"
    assert entities("out") == ["p53/x", "MDM2/x"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("p53\tgene\nasthma\tdisease\n", "Is this a file of labels"),
        ("a\tORG-B\nb\tORG-I\nc\tO\n", "correct it"),
        ("a\tB.ORG\nb\tO\n", "correct it"),
        ("a\tB-x\nb\t0\n", "is a zero"),
        ("a\tx\nb\t_\nc\tO\n", "correct it"),
        ("a\tB-x\nb\tO-y\nc\tO\n", "correct it"),
        ("The gene is lost in mice.\nIt binds to nothing else.\n", "running text"),
    ],
)
def test_the_io_scheme_is_not_advised_where_it_would_invent_entities(content, cause, nerblend):
    message = nerblend("convert", save(Path("a"), content)).err
    assert cause in message
    assert "scheme io" not in message


@pytest.mark.parametrize("options", ["", "::scheme=io"])
def test_a_typed_o_is_outside(options):
    save(Path("a"), "a B-MISC\nb O-MISC\n")
    assert entities(f"a{options}") == ["a/MISC"]
