import json
from copy import copy

import numpy as np
import pandas as pd
import pytest

from nerblend.corpus import Spans
from nerblend.corpus.tokenise import tokenise
from nerblend.errors import InputError
from nerblend.evaluation.scores import f_score
from nerblend.formats.write import write
from nerblend.noisy.gazetteer import GeneNames
from nerblend.noisy.lists import GeneLists
from nerblend.taggers import registry
from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings

SYMBOLS = [f"{stem}{number}" for stem in ("ABC", "KLM", "RST") for number in range(1, 61)]
NAMES = pd.DataFrame({"gene": [*SYMBOLS, "w"], "name": [*SYMBOLS, "WAS"]})
FRAMES = ["{} was expressed.", "We cloned the {} gene.", "Loss of {} was lethal.", "It binds {}."]


def articles(symbols, count):
    """Articles that name three genes each, with lists of only one of them, and of all three."""
    random, ids = np.random.default_rng(0), [str(number) for number in range(count)]
    genes = [random.choice(symbols, 3, replace=False) for _ in ids]
    texts = [
        " ".join(random.choice(FRAMES).format(gene) for gene in named)
        + f" HT{random.integers(99)} cells grew."
        for named in genes
    ]
    corpus, lists = tokenise(texts, ids), pd.DataFrame({"article": ids, "gene": genes})
    every = lists.explode("gene").astype(str)
    one = every.drop_duplicates("article")
    return corpus, GeneLists(one, NAMES).label(corpus), GeneLists(every, NAMES).label(corpus)


def fitted(threads=1):
    corpus, listed, _ = articles(SYMBOLS[:120], 150)
    return Bootstrap(BootstrapSettings(), threads).fit(corpus, listed, GeneNames.of(NAMES.values))


@pytest.fixture(scope="module")
def tagger():
    return fitted()


def test_learns_the_names_that_lists_leave_out(tagger):
    plain = registry.create(registry.configured("crf2-no-syntax"))
    plain.fit(*articles(SYMBOLS[:120], 150)[:2])
    corpus, _, gold = articles(SYMBOLS[120:], 30)
    assert f_score(gold, tagger.predict(corpus)) > 95
    assert f_score(gold, plain.predict(corpus)) < 60


def test_the_model_is_the_same_on_two_threads_and_tags_plain_text(tagger, nerblend, tmp_path):
    one, two, text = tmp_path / "one", tmp_path / "two", tmp_path / "text.txt"
    registry.save(one, tagger)
    registry.save(two, fitted(threads=2))
    assert one.read_bytes() == two.read_bytes()
    text.write_text("We cloned the ABC99 gene. RST5 was expressed. HT29 cells grew.")
    record = json.loads(nerblend("tag", one, text, "--to", "jsonl").out)
    assert [span["text"] for span in record["spans"]] == ["ABC99", "RST5"]


@pytest.mark.parametrize("text", [".", "a", "( ) (", "cells grew", "α (α) ( α"])
def test_text_with_no_name(tagger, text):
    assert not len(tagger.predict(tokenise([text], ["1"])))


def test_annotate_joins_a_list_with_the_model(tagger, nerblend, tmp_path):
    paper, genes, names, model = (tmp_path / name for name in ("7.txt", "g.tsv", "n.tsv", "m"))
    paper.write_text("Loss of ABC1 was lethal. It binds RST5.")
    genes.write_text("7\tABC1\n7\tw\n")
    NAMES.to_csv(names, sep="\t", index=False)
    registry.save(model, tagger)

    def labelled(*more):
        lines = nerblend("annotate", paper, "--genes", genes, "--names", names, *more).out
        return [line.split()[0] for line in lines.splitlines() if line.endswith("B-Gene")]

    assert labelled() == ["ABC1", "was"]
    assert labelled("--model", model) == ["ABC1", "RST5"]


def starts(tagger, *texts, **settings):
    changed = copy(tagger)
    changed.settings = BootstrapSettings(**settings)
    return changed.predict(tokenise(texts, [""] * len(texts))).start.tolist()


def test_a_found_name_is_labelled_throughout_its_own_document(tagger):
    texts = "It binds ABC99. ABC99 grew.", "ABC99 grew."
    assert starts(tagger, *texts) == [2, 4]
    assert starts(tagger, *texts, repeats=False) == starts(tagger, *texts, plausible=0.45) == [2]


def test_one_use_that_looks_like_a_name_is_outvoted_in_a_long_document(tagger):
    text = "It binds ABC99." + " ABC99 grew." * 12
    assert starts(tagger, text, repeats=False) == [2]
    assert starts(tagger, text) == []


def test_a_name_before_cells_is_a_cell_line_unless_it_is_an_official_symbol(tagger):
    assert starts(tagger, "It binds ABC99. ABC99 cells grew.", repeats=False) == []
    assert starts(tagger, "It binds RST5. RST5 cells grew.") == [2, 4]


def test_a_full_paper_s_references_are_no_genes_and_a_series_is_one(tagger):
    names = GeneNames.of([*NAMES.values, ("f", "FIG4")])
    corpus = tokenise(["It binds FIG4. It binds FIG 4. We cloned the ABC1/2 gene."], ["1"])
    knows = copy(tagger)
    knows.genes = names
    assert knows.predict(corpus).strings(corpus.words) == ["FIG4", "ABC1 / 2"]


def test_gene_lists_and_a_dictionary_train_one_model(nerblend, tmp_path):
    corpus = articles(SYMBOLS[:120], 150)[0]
    texts = [f"{text} They had gout." for text in corpus.texts]
    corpus = tokenise(texts, corpus.document_ids)
    first = [
        next(word for word in text.replace(".", "").split() if word in SYMBOLS) for text in texts
    ]
    lists = GeneLists(pd.DataFrame({"article": corpus.document_ids, "gene": first}), NAMES)
    noisy, names, more, model, text = (
        tmp_path / name for name in ("noisy.iob2", "n.tsv", "d.txt", "m", "t.txt")
    )
    write(noisy, corpus, lists.label(corpus))
    NAMES.to_csv(names, sep="\t", index=False)
    more.write_text("gout\nasthma\nRST7\n")
    options = ["--names", names, "--dictionary", more, "--type", "Disease", "-o", model]
    assert nerblend("bootstrap", noisy, *options).code == 0
    text.write_text("We cloned the ABC99 gene. It binds RST5. It binds RST7. They had asthma.")
    spans = json.loads(nerblend("tag", model, text, "--to", "jsonl").out)["spans"]
    assert {span["text"]: span["label"] for span in spans} == {
        "ABC99": "Gene",
        "RST5": "Gene",
        "RST7": "Disease",
        "asthma": "Disease",
    }


def test_a_corpus_with_no_names_is_refused():
    with pytest.raises(InputError, match="no names"):
        Bootstrap(BootstrapSettings()).fit(tokenise(["Nothing."], ["1"]), Spans.of([]))
