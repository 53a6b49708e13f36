"""`nerblend combine` beside skweak and seqscore, and the CRF combiners beside python-crfsuite."""

import os
import sys
from dataclasses import replace

import numpy as np

from nerblend.alignment.align import read_systems
from nerblend.combiners.base import label_space
from nerblend.combiners.patterns import patterns_of
from nerblend.combiners.registry import create
from nerblend.corpus import Corpus, Scheme, Spans
from nerblend.evaluation.splits import draw_split
from nerblend.formats.read import read
from nerblend.formats.write import write
from tests.benchmarks.bench_score import plain_copy
from tests.benchmarks.harness import ROOT, quickest
from tests.combiners.crfsuite_peer import crfsuite_combiner, crfsuite_entities


def one_split(method, corpus, gold, outputs, peer_model=None):
    """With a path for `peer_model`, python-crfsuite does the work, on the labels of `method`."""
    drawn = draw_split(corpus, corpus.mentions(gold), 10, 1, 2005, every_type=False)
    labelled, scheme = corpus.in_documents(drawn), Scheme(label_space(method), gold.types)

    def fit_and_decode():
        if peer_model:
            peer = crfsuite_combiner(peer_model, scheme, corpus, outputs, gold, labelled)
            return crfsuite_entities(peer, scheme, corpus, outputs)
        patterns_of.cache_clear()
        return create(method).fit(corpus, outputs, gold, labelled).predict(corpus, outputs)

    return {"seconds": quickest(fit_and_decode)[0]}


def tenfold(corpus, labels):
    """Each copy has its own words and ids."""
    copies = [
        replace(
            corpus,
            words=corpus.words.map(lambda word, n=n: "q" * n + word if word.isalnum() else word),
            document_ids=tuple(f"{n}{name}" for name in corpus.document_ids),
        )
        for n in range(10)
    ]
    repeated = {n: Spans.concatenate([s] * 10, [len(corpus)] * 10) for n, s in labels.items()}
    return Corpus.concatenate(copies), repeated


def fivefold(outputs):
    """Five variants of each system, each losing a tenth of its entities and retyping some."""
    random, variants = np.random.default_rng(0), {}
    for name, spans in outputs.items():
        for n in range(5):
            retyped = (spans.type + (random.random(len(spans)) < 0.03)) % len(spans.types)
            variants[f"{name}-{n}"] = replace(spans, type=retyped).take(
                random.random(len(spans)) > 0.1
            )
    return variants


def saved(folder, corpus, labels):
    for name, spans in labels.items():
        write(folder / f"{name}.iob2", corpus, spans)
    return [folder / f"{name}.iob2" for name in labels]


def public_pool(bench):
    test = read(bench.mirror / "jnlpba/Genia4EReval2.iob2")
    corpus, outputs = read_systems(sorted(bench.mirror.glob("jnlpba-systems/*")), test)
    keep = corpus.document_of < max(20, bench.scale * len(corpus.document_ids))
    corpus, gold = corpus.subset(keep), test.spans.subset(keep)
    outputs = {name: spans.subset(keep) for name, spans in outputs.items()}
    return corpus, gold, outputs


def run(bench):
    corpus, gold, outputs = public_pool(bench)
    labels = {"gold": gold} | outputs

    for space in ("", "-iob2"):
        peer = bench.call(one_split, f"crf{space}", corpus, gold, outputs, bench.work / "model")
        for method in (f"crf{space}", f"crf-untied{space}"):
            ours = bench.call(one_split, method, corpus, gold, outputs)
            bench.record(
                f"`{method}`, one split of ten documents", ours, peer, "python-crfsuite", 2
            )

    # Every command gets compiled bytecode, as it has after `pip install`.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(bench.work)}

    def combine(files, *options, repeat=3):
        argv = ["nerblend", "combine", *files[1:], *options, "-o", bench.work / "combined.iob2"]
        return bench.command(argv, repeat=repeat, env=env)

    files = saved(bench.work / "plain", corpus, labels)
    ten = corpus.document_of < 10
    write(bench.work / "ten.iob2", corpus.subset(ten), gold.subset(ten))
    bare = [
        plain_copy(corpus, spans, bench.work / f"{name}.txt", 1) for name, spans in labels.items()
    ]
    seqscore = ["seqscore", "score", "--labels", "BIO", "--repair-method", "conlleval", "--quiet"]
    seqscore += ["--score-format", "delim", "--reference", *bare]
    peer = bench.command(seqscore, repeat=3, env=env)
    once, taught = combine(files), combine(files, "--gold", bench.work / "ten.iob2")
    bench.record("`nerblend combine`, eight systems", once, peer, "seqscore, scoring them", 0.5)
    bench.record(
        "`nerblend combine`, ten labelled documents", taught, peer, "seqscore, scoring them", 0.5
    )

    argv = [
        sys.executable,
        "-m",
        "tests.benchmarks.skweak_hmm",
        *files[1:],
        bench.work / "hmm.iob2",
    ]
    hmm = bench.command(argv, env=env, cwd=ROOT)
    bench.record("`nerblend combine`, eight systems, no labels", once, hmm, "skweak's HMM", 5)

    longer = saved(bench.work / "longer", *tenfold(corpus, labels))
    wider = saved(bench.work / "wider", corpus, {"gold": gold} | fivefold(outputs))
    bench.growth("`nerblend combine`, ten times the tokens", once, combine(longer, repeat=1), 10)
    bench.growth("`nerblend combine`, 40 systems", once, combine(wider, repeat=1), 5)
