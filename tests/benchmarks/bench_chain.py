"""The native CRF engine against python-crfsuite, with the same features, weights and prior."""

import os
import time
import zlib
from contextlib import suppress
from dataclasses import replace

import crfs
import numpy as np
import pycrfsuite

from nerblend.corpus import Column, Corpus, Scheme, Spans
from nerblend.features.extract import Extractor
from nerblend.formats.read import read
from nerblend.formats.write import write
from nerblend.taggers import crfsuite, registry
from tests.benchmarks.harness import quickest

PEER = "python-crfsuite"
CLOSE_ENOUGH = 1.001


def crf(threads=1, **changes):
    return registry.create(registry.configured("crf-basic") | {"tolerance": 0} | changes, threads)


def crfsuite_model(path, model, iterations, watch):
    labelled, settings = read(path), crf(engine="crfsuite", max_iterations=iterations).settings
    corpus, scheme = labelled.corpus, Scheme(settings.scheme, labelled.spans.types)
    extractor = Extractor(settings.features)
    design, labels = extractor.fit(corpus), scheme.encode(labelled.spans, len(corpus))
    crfsuite.write_model(model, design, corpus.sentence_starts, labels, settings, watch)
    return extractor


def best_loss(path):
    labelled, losses = read(path), []
    tagger = crf(2, tolerance=1e-7, max_iterations=3000)
    tagger.fit(labelled.corpus, labelled.spans, watch=lambda _, loss: losses.append(loss))
    return {"loss": min(losses)}


def train_native(path, model, goal, threads, iterations=5000):
    began, losses = time.perf_counter(), []
    labelled, tagger = read(path), crf(threads, max_iterations=iterations)
    tagger.fit(labelled.corpus, labelled.spans, watch=lambda _, x: losses.append(x) or x <= goal)
    registry.save(model, tagger)
    return {"seconds": time.perf_counter() - began, "iterations": len(losses), "loss": losses[-1]}


def train_crfsuite(path, model, goal, iterations=5000):
    """It can be stopped only by an exception, so its time leaves out saving the model."""
    began, losses = time.perf_counter(), []

    def stop_at_goal(_, loss):
        losses.append(loss)
        if loss <= goal:
            raise InterruptedError

    with suppress(InterruptedError):
        crfsuite_model(path, model, iterations, stop_at_goal)
    return {"seconds": time.perf_counter() - began, "iterations": len(losses), "loss": losses[-1]}


def race(bench, name, path, target, thread_counts=(2,), iterations=None):
    """To within 0.1% of the best loss, or else for so many `iterations`."""
    model, limit = bench.work / "model", [iterations] if iterations else []
    goal = 0 if iterations else bench.call(best_loss, path).result["loss"] * CLOSE_ENOUGH
    peer = bench.call(train_crfsuite, path, model, goal, *limit)
    assert iterations or peer.result["loss"] <= goal
    for threads in thread_counts:
        ours = bench.call(train_native, path, model, goal, threads, *limit)
        note = " and ".join(str(each.result["iterations"]) for each in (ours, peer)) + " iterations"
        if iterations:
            note += f"; loss {ours.result['loss']:,.0f} and {peer.result['loss']:,.0f}"
        task = f"CRF training, {name}, {threads} thread{'s' * (threads > 1)}"
        bench.record(task, ours, peer, PEER, target if threads == 2 else None, note)


def tagging_time(engine, path, test, model):
    """Every weight is there after one iteration, so a few give a model of the full size."""
    corpus, starts = read(test).corpus, read(test).corpus.sentence_starts
    if engine == "nerblend":
        labelled = read(path)
        tagger = crf(2, max_iterations=5).fit(labelled.corpus, labelled.spans)
        return {"seconds": quickest(lambda: tagger.predict(replace(corpus)))[0]}
    extractor = crfsuite_model(path, model, 5, lambda *_: None)
    if engine == "crfs":
        peer = crfs.Model.open(str(model))
    else:
        peer = pycrfsuite.Tagger()
        peer.open(str(model))
    sentences = list(crfsuite.items(extractor.transform(corpus), starts))
    if engine == "crfs":
        sentences = [[[name.decode() for name in token] for token in each] for each in sentences]
    return {"seconds": quickest(lambda: list(map(peer.tag, sentences)))[0]}


def with_types(spans, words, count):
    """Each name gets one of `count` types, the same wherever it occurs."""
    kinds = np.array([zlib.crc32(name.encode()) % count for name in spans.strings(words)])
    return replace(spans, type=kinds, types=tuple(f"type{n:03}" for n in range(count)))


def many_types(bench, source, tokens, count):
    labelled, path = read(source), bench.work / f"{count}-types.iob2"
    corpus = labelled.corpus
    keep = corpus.document_of <= corpus.document_of[max(int(tokens * bench.scale), 2000)]
    spans = with_types(labelled.spans, corpus.words, count)
    write(path, corpus.subset(keep), spans.subset(keep))
    return path


def as_one_sentence(path, joined):
    labelled = read(path)
    corpus, ends = labelled.corpus, np.array([0, len(labelled.corpus)])
    if joined:
        corpus = Corpus(corpus.words, ends, ends, ("1",))
    return {"seconds": quickest(crf(max_iterations=30).fit, corpus, labelled.spans)[0]}


def iteration_time(path, copies):
    """Each copy of the corpus respells the rare words, so the vocabulary grows with it."""
    labelled, times = read(path), []
    corpus, words = labelled.corpus, labelled.corpus.words
    rare = np.bincount(words.ids) <= 5
    parts = []
    for mark in "bcdfghjklm"[:copies]:
        spelt = zip(words.values, rare, strict=True)
        values = tuple(word[:2] + mark + word[2:] if is_rare else word for word, is_rare in spelt)
        parts.append(replace(corpus, words=Column(values, words.ids)))
    spans = Spans.concatenate([labelled.spans] * copies, [len(corpus)] * copies)
    crf(2).fit(
        Corpus.concatenate(parts),
        spans,
        watch=lambda i, _: times.append(time.perf_counter()) or i == 40,
    )
    return {"seconds": float(np.median(np.diff(times[-20:])))}


def share_of(bench, source, share):
    labelled, path = read(source), bench.work / f"{source.stem}-{share}.iob2"
    keep = labelled.corpus.document_of < max(2, share * len(labelled.corpus.document_ids))
    write(path, labelled.corpus.subset(keep), labelled.spans.subset(keep))
    return path


def run(bench):
    source, test = (bench.mirror / "jnlpba" / f"Genia4ER{n}2.iob2" for n in ("task", "eval"))
    whole = share_of(bench, source, bench.scale)
    train = ["nerblend", "train", whole, "--tagger", "crf-basic", "-o", bench.work / "crf.model"]
    ours, before = (bench.command(train, 2, env=env) for env in (os.environ, bench.release()))
    bench.record("`nerblend train --tagger crf-basic`, JNLPBA", ours, before, "nerblend 0.1.0", 1)
    race(bench, "JNLPBA", whole, 50, (2, 1))
    race(bench, "a tenth of JNLPBA", share_of(bench, source, bench.scale / 10), 4)
    other = bench.mirror / "abstracts/BioRED_TrainDev.PubTator"
    race(bench, "BioRED", share_of(bench, other, bench.scale), 4)
    race(bench, "50 types, 20,000 tokens", many_types(bench, source, 20_000, 50), 10)
    race(bench, "300 types, 20,000 tokens", many_types(bench, source, 20_000, 300), 10, (2,), 5)

    tenth, model = share_of(bench, source, bench.scale / 10), bench.work / "model"
    ours = bench.call(tagging_time, "nerblend", tenth, test, model)
    for name in (PEER, "crfs"):
        peer = bench.call(tagging_time, name, tenth, test, model)
        note = "nerblend's time includes finding the features, and the peer's does not"
        bench.record("CRF tagging, 101,039 tokens", ours, peer, name, 4, note)
    short, long = (bench.call(as_one_sentence, test, joined) for joined in (False, True))
    note = f"{long.seconds / short.seconds:.1f}x the time of the same tokens in 3,856 sentences"
    bench.record("30 CRF iterations on one sentence of 101,039 tokens", long, note=note)
    small, large = (bench.call(iteration_time, whole, copies) for copies in (1, 10))
    bench.growth("One CRF iteration, ten times JNLPBA", small, large, 10)
