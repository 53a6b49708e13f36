import json

import pandas as pd
import pytest

from nerblend.bundle import ROOT
from nerblend.combiners.switch import Seen
from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.formats.read import read
from nerblend.formats.tables import read_table
from nerblend.studies.declaration import EXACT
from nerblend.studies.genes.ablations import VARIANTS
from nerblend.studies.genes.config import GoldSettings
from nerblend.studies.genes.gold import Gold, read_gold
from nerblend.studies.genes.study import Experiment, score_tables, statistics

COUNTS = list(EXACT)
SAMPLE = ROOT / "resources/sample/human"


def names(*places):
    return CORPUS.mentions(Spans.of((place, place + 1, "Gene") for place in places))


CORPUS = Corpus.of([[["wg", "Wg", "kinases", "wg"]], [["hh", "wg"], ["the", "the"]]], ["a", "b"])


def test_counts_by_subset_with_lenient_and_held_out_totals():
    gold = Gold(CORPUS, names(0, 1, 4, 5), related=names(2, 4))
    seen = Seen(frozenset({"wg"}), frozenset())
    experiment = Experiment("noisy", "papers", seen, gold, {"hmm": names(0, 2, 3, 4)})
    curve = pd.DataFrame(
        [(5, "papers", "hmm", "a", 2, 1, 0)],
        columns=["train_docs", "test", "method", "document", *COUNTS],
    )
    tables = score_tables([experiment], curve, 10, development=["a"])
    assert tables["scores"].iloc[:, 3:].to_numpy().tolist() == [
        ["all", 4, 4, 2, 3, 2, 1, 1],
        ["seen", 2, 2, 1, 2, 1, 0, 0],
        ["unseen", 2, 2, 1, 1, 1, 1, 1],
    ]
    assert tables["curve"][["train_docs", *COUNTS]].to_numpy().tolist() == [
        [5, 2, 1, 0],
        [10, 4, 4, 2],
    ]
    assert set(tables["documents"]["train"]) == {"noisy", "noisy-5", "noisy-10"}


def test_corpus_statistics():
    assert list(statistics(CORPUS, names(0, 1, 5)).values()) == [2, 3, 8, 3, 2, 4]


@pytest.fixture
def gold_file(tmp_path):
    path = tmp_path / "gold.PubTator"
    path.write_text(
        "1|t|Wnt kinases\n1|a|Text.\n1\t0\t3\tWnt\tProtein\n1\t0\t11\tWnt kinases\tFamily\n\n"
        "2|t|Hh\n2|a|Text.\n2\t0\t2\tHh\tProtein\n"
    )
    return path


def test_gold_keeps_the_chosen_documents_and_a_name_inside_a_family(gold_file):
    settings = GoldSettings(types=["Protein"], related=["Family"], documents=[1])
    gold = read_gold([gold_file], settings)
    assert gold.corpus.document_ids == ("1",)
    assert (gold.names.triples(), gold.related.triples()) == ([(0, 3, "Gene")], [(0, 11, "Gene")])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"documents": [1, 3]}, "lack the documents 3"), ({"types": ["Gene"]}, "Family, Protein")],
)
def test_gold_settings_that_select_nothing(gold_file, settings, cause):
    with pytest.raises(InputError, match=cause):
        read_gold([gold_file], GoldSettings.parse(settings))


@pytest.mark.parametrize("source", [SAMPLE / "gold.PubTator", "no-ids.iob"])
def test_the_steps_agree_with_the_scorer(nerblend, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    lines = nerblend("convert", SAMPLE / "gold.PubTator", "-o", "-").out.splitlines(keepends=True)
    (tmp_path / "no-ids.iob").write_text("".join(x for x in lines if "\t" in x or x == "\n"))
    known = ["--names", SAMPLE / "gene_names.tsv"]
    lists = ["--genes", SAMPLE / "article_genes.tsv", *known]
    curve = [
        json.dumps({"fractions": [0.5], "taggers": ["hmm"]}),
        "--taggers",
        '{"hmm": {"kind": "hmm"}}',
    ]
    models = "--model hmm=hmm --model crf2=crf --model bootstrap=bootstrap"
    models += " --combine hmm --combine crf2"
    found = "--predictions noisy-abstracts=found --curve sizes.tsv"
    corpora = "--corpus noisy=noisy --corpus abstracts=gold.jsonl --related abstracts=related.jsonl"
    for words, *more in (
        ["step gene-gold -o gold.jsonl --related related.jsonl", source],
        ["annotate -o noisy --exclude gold.jsonl", SAMPLE / "abstracts.PubTator", *lists],
        ["train noisy --tagger hmm -o hmm"],
        ["train noisy --tagger crf2-no-syntax -o crf"],
        ["bootstrap noisy -o bootstrap", *known],
        [f"step gene-predict gold.jsonl --train noisy {models} -o found"],
        ["step gene-curve noisy --test abstracts=gold.jsonl -o sizes.tsv --settings", *curve],
        [
            f"step gene-counts {corpora} {found} -o .",
            *lists,
        ],
        ["step gene-ablations noisy --test abstracts=gold.jsonl -o ablations.tsv", *known],
    ):
        result = nerblend(*words.split(), *more)
        assert result.code == 0, result.err
    scores = read_table(tmp_path / "scores.tsv").set_index(["subset", "method"])[COUNTS]
    assert set(scores.loc["all"].index) == {"hmm", "crf2", "switch", "constrained", "bootstrap"}
    assert scores.loc["all"].equals(scores.loc["seen"] + scores.loc["unseen"])
    gold = set(read(tmp_path / "gold.jsonl").spans.triples())
    wrong = (
        read_table(tmp_path / "mistakes.tsv").query("kind != 'missed'").groupby("method")["count"]
    )
    for method, counts in scores.loc["all"].iterrows():
        assert wrong.sum()[method] == counts["found"] - counts["exact"]
        output = set(read(tmp_path / "found" / f"{method}.jsonl").spans.triples())
        assert counts.tolist() == [len(gold), len(output), len(gold & output)]
    assert read_table(tmp_path / "curve.tsv")["train_docs"].tolist() == [20, 40]
    ablations = read_table(tmp_path / "ablations.tsv").set_index("variant")[COUNTS]
    assert list(ablations.index) == list(VARIANTS)
    assert ablations.loc["full"].tolist() == scores.loc["all", "bootstrap"].tolist()
