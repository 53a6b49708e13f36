import json
from dataclasses import replace

import numpy as np
import pytest

from nerblend.alignment.align import Aligned
from nerblend.combiners.registry import create
from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.evaluation.splits import draw_split
from nerblend.formats.tables import read_table
from nerblend.formats.write import write
from nerblend.studies.combination import study
from nerblend.studies.combination.config import COMBINERS, Protocol
from nerblend.studies.combination.inputs import development_pool, make_pool
from nerblend.studies.combination.jobs import fit_on
from nerblend.studies.combination.kind import TABLES
from nerblend.studies.combination.pool import Pool
from nerblend.studies.stored import write_counts
from tests.combiners.pools import simulated_corpus, simulated_pool

CORPUS, GOLD = simulated_corpus(24)
CORPUS = replace(CORPUS, document_ids=(*CORPUS.document_ids[:-1], "1"))
POOL = simulated_pool(GOLD, [0.4, 0.1, 0.3])
TRAINING = simulated_corpus(16, seed=1)
RUN = ["method", "train_docs", "split"]


def run_study(corpus, gold, outputs, sizes=(5,), splits=1, training=None):
    protocol = Protocol(sizes=sizes, splits=splits, sizes_by_type=(5, 11))
    return study.run_study(
        Pool.of("systems", Aligned.of(corpus, gold, outputs), (), training), protocol, training
    )


def with_other_gold(elsewhere):
    """In the `elsewhere` tokens the worst system becomes right, and a new type appears."""
    kept, forged = GOLD.take(~elsewhere[GOLD.start]), POOL["s0"].take(elsewhere[POOL["s0"].start])
    (start, end, _), *rest = forged.triples()
    return Spans.of([*kept.triples(), (start, end, "another"), *rest])


@pytest.fixture(scope="module")
def tables():
    return run_study(CORPUS, GOLD, POOL, sizes=[5, 8, 11], splits=1, training=TRAINING)


@pytest.fixture
def prepared(nerblend, tmp_path):
    files = POOL | {"gold": GOLD}
    for name, spans in files.items():
        write(tmp_path / f"{name}.iob2", CORPUS, spans)
    write(tmp_path / "train.iob2", *TRAINING)
    result = nerblend(
        *("step", "pool", tmp_path / "gold.iob2", *(tmp_path / f"{name}.iob2" for name in POOL)),
        *("--name", "systems", "--training", tmp_path / "train.iob2"),
        *("--prepared", tmp_path / "pool.zip", "-o", tmp_path / "0.json"),
    )
    assert result.code == 0, result.err
    return tmp_path / "pool.zip"


@pytest.mark.parametrize("method", COMBINERS)
def test_the_gold_of_test_documents_never_reaches_a_combiner(method):
    pool = Pool.of("p", Aligned.of(CORPUS, GOLD, POOL), training=TRAINING)
    labelled = np.isin(pool.documents.values, draw_split(CORPUS, pool.gold, 5, 1, 0, True))
    other_gold = with_other_gold(~pool.tokens_of(labelled))
    forged = Pool.of("p", Aligned.of(CORPUS, other_gold, POOL), (), TRAINING)
    assert list(forged.outputs) != list(pool.outputs)

    def output(pool):
        combiner = create(method, tie_order=pool.types, background=pool.background)
        return pool.combine(combiner, labelled).triples(), combiner.weights()

    assert output(forged) == output(pool)


def test_a_split_is_scored_on_the_other_documents_as_plain_sets_would_count(tables):
    drawn = set(tables["splits"].query("train_docs == 8")["document"])

    def entities(spans, parities=(0, 1)):
        ids = [CORPUS.document_ids[i] for i in CORPUS.document_of[spans.start]]
        pairs = zip(spans.triples(), ids, strict=True)
        return {entity for entity, i in pairs if i not in drawn and int(i) % 2 in parities}

    row = tables["scores"].query("method == 'best-single' and train_docs == 8").iloc[0]
    for prefix, parities in (("", (0, 1)), ("even_", (0,))):
        gold, found = entities(GOLD, parities), entities(POOL["s1"], parities)
        counted = [row[prefix + name] for name in ("gold", "found", "exact")]
        assert counted == [len(gold), len(found), len(gold & found)]


def test_every_method_has_the_same_test_set_and_documents_add_up_to_it(tables):
    scores = tables["scores"].query("type == 'all'")
    assert set(scores.query("train_docs == 5")["method"]) == {
        *("best-single", "best-per-type", "majority", "oracle-token", "oracle-span", *COMBINERS),
        *("vote-2", "vote-3", "vote-2-iob2", "vote-3-iob2"),
    }
    assert (scores.groupby("train_docs")["gold"].nunique() == 1).all()
    summed = tables["documents"].groupby([*RUN, "type"])[["gold", "found", "exact"]].sum()
    shown = tables["scores"].query("type == 'all' or train_docs != 8").set_index([*RUN, "type"])
    assert summed.loc[shown.index].equals(shown[summed.columns])


def test_the_best_for_each_type_may_be_different_systems():
    people = GOLD.type == 0
    scores = run_study(CORPUS, GOLD, {"a": GOLD.take(people), "b": GOLD.take(~people)})
    exact = scores["scores"].query("type == 'all' and split == 0").set_index("method")["exact"]
    assert exact["best-per-type"] == len(GOLD) > exact["best-single"]


def test_the_steps_write_the_tables_of_the_study_in_one_process(
    tables, prepared, nerblend, tmp_path
):
    settings = json.dumps({"every_type": False, "sizes_by_type": [5, 11]})
    for size in (5, 8, 11):
        options = ["--size", size, "--split", 1, "--settings", settings]
        options += [f"--errors={name}" for name in ("exp", "crf", "span") if size == 11]
        nerblend("step", "split", prepared, *options, "-o", tmp_path / f"{size}.json")
    parts = [tmp_path / f"{size}.json" for size in (0, 5, 8, 11)]
    assert nerblend("step", "combination-tables", *parts, "-o", tmp_path / "steps").code == 0
    write_counts(tmp_path / "direct", "combination", tables)
    for name in (table.file for table in TABLES):
        assert (tmp_path / "steps" / name).read_bytes() == (tmp_path / "direct" / name).read_bytes()


def test_the_tables_are_the_same_from_several_processes(tables):
    pool = Pool.of("systems", Aligned.of(CORPUS, GOLD, POOL), (), TRAINING)
    protocol = Protocol(sizes=(5, 8, 11), splits=1, sizes_by_type=(5, 11))
    for name, table in study.run_study(pool, protocol, TRAINING, processes=2).items():
        assert table.equals(tables[name])


def test_a_combiners_mistakes_are_those_of_its_test_documents(tables):
    row = tables["scores"].query("method == 'exp' and train_docs == 11 and type == 'all'").iloc[0]
    wrong = tables["mistakes"].query("system == 'exp (11 labelled)' and type == 'all'")
    assert wrong.query("kind != 'missed'")["count"].sum() == row["found"] - row["exact"] > 0


def test_alternative_answers_add_an_official_row_for_systems_and_combiners():
    corpus = Corpus.of([[list("abcdef")], [list("ghijkl")]])
    gold, other = Spans.of([(0, 2, "G"), (6, 7, "G")]), Spans.of([(1, 2, "G")])
    found = Spans.of([(1, 2, "G"), (4, 5, "G")])
    aligned = Aligned.of(corpus, gold, {"a": found, "b": found})
    pool = Pool.of("p", replace(aligned, alternatives=corpus.mentions(other)))
    tables = study.run_study(pool, Protocol(sizes=()))
    for rows in (tables["systems"].head(3), tables["scores"].query("method == 'majority'")):
        counts = rows.set_index("type")[["gold", "found", "exact"]].T.to_dict("list")
        assert counts == {"all": [2, 2, 0], "G": [2, 2, 0], "official": [2, 2, 1]}


def test_combiners_learn_from_a_development_corpus_and_from_no_test_label():
    corpus, gold = TRAINING
    outputs = simulated_pool(gold, [0.4, 0.1, 0.3])

    def learnt(test_gold):
        """The development corpus also holds the test set, which must be left out."""
        test, _ = make_pool("p", Aligned.of(CORPUS, test_gold, POOL))
        lengths = [len(corpus), len(CORPUS)]
        both = Aligned.of(
            Corpus.concatenate([corpus, CORPUS]),
            Spans.concatenate([gold, test_gold], lengths),
            {name: Spans.concatenate([outputs[name], POOL[name]], lengths) for name in POOL},
        )
        protocol = Protocol(sizes=(), combiners=("exp", "span"))
        return study.run_study(test, protocol, development=development_pool(test, both))

    ours, forged = learnt(GOLD), learnt(POOL["s0"])
    assert ours["weights"].equals(forged["weights"])
    weights = ours["weights"].query("method == 'exp (development)'").set_index("system")["weight"]
    assert weights.idxmax() == "s1"
    scores = ours["scores"].query("type == 'all'").set_index("method")
    assert scores.loc["span (development)", "gold"] == len(GOLD)
    assert ours["splits"].empty


def test_one_document_is_split_by_sentence():
    whole = replace(CORPUS, document_starts=np.array([0, len(CORPUS)]), document_ids=("only",))
    pool, _ = make_pool("p", Aligned.of(whole, GOLD, POOL))
    assert len(pool.documents.values) == 96


@pytest.mark.parametrize(
    ("gold", "outputs", "cause"),
    [
        (Spans.of([]), POOL, "no entities"),
        (GOLD, POOL | {"span (no labels)": GOLD}, "rename yours"),
    ],
)
def test_a_study_that_would_mean_nothing_is_refused(gold, outputs, cause):
    with pytest.raises(InputError, match=cause):
        run_study(CORPUS, gold, outputs)


def test_with_very_many_types_the_crf_is_refused_and_the_study_goes_on_without_it():
    gold = Spans(GOLD.start, GOLD.end, np.arange(len(GOLD)) % 70, tuple(map(str, range(70))))
    outputs = simulated_pool(gold, [0.1, 0.2])
    with pytest.raises(InputError, match="up to 64 types"):
        create("crf").fit(CORPUS, outputs, gold)
    methods = set(run_study(CORPUS, gold, outputs, sizes=[5], splits=1)["scores"]["method"])
    assert "span" in methods
    assert "crf" not in methods


def test_the_full_ablation_is_the_study_and_other_variants_differ(tables, prepared, nerblend):
    output = prepared.with_name("ablations.tsv")
    options = ("--size", 5, "--splits", 1, "--settings", '{"every_type": false}', "-o", output)
    assert nerblend("step", "span-ablations", prepared, *options).code == 0
    rows = read_table(output).query("test == 'all'").set_index("variant")[["found", "exact"]]
    span = tables["scores"].query("method == 'span' and train_docs == 5").iloc[0]
    assert rows.loc["full"].tolist() == [span["found"], span["exact"]]
    assert rows.loc["no-labels"].tolist() != rows.loc["full"].tolist()


def test_span_from_a_development_corpus_moves_to_the_test_pools_training_corpus():
    corpus, gold = simulated_corpus(16, seed=2)
    aligned = Aligned.of(corpus, gold, simulated_pool(gold, [0.4, 0.1, 0.3]))
    development = Pool.of("p", aligned, training=simulated_corpus(8, seed=3))
    test = Pool.of("p", Aligned.of(CORPUS, GOLD, POOL), training=TRAINING)
    state = fit_on(development, test, "span").state().part("background")
    assert len(state.part("text").values["ids"]) == 16
    assert "tagger" in state.values
