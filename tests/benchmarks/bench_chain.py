"""The native CRF engine against python-crfsuite, with the same features, weights and prior."""

import time
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np
import pycrfsuite

from nerblend.corpus import Column, Corpus, Scheme, Spans
from nerblend.evaluation.scores import f_score
from nerblend.features.extract import Extractor
from nerblend.formats.read import read
from nerblend.formats.write import write
from nerblend.taggers import crfsuite, registry
from tests.benchmarks.harness import peak_mb, quickest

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
    return extractor, scheme


def calibrate(path, model):
    """The loss to reach, and the iterations that python-crfsuite needs for it."""
    labelled, losses, theirs = read(path), [], []
    tagger = crf(2, tolerance=1e-7, max_iterations=3000)
    tagger.fit(labelled.corpus, labelled.spans, watch=lambda _, loss: losses.append(loss))
    goal = min(losses) * CLOSE_ENOUGH

    def stop_at_goal(_, loss):
        theirs.append(loss)
        if loss <= goal:
            raise InterruptedError

    with suppress(InterruptedError):
        crfsuite_model(path, model, 5000, stop_at_goal)
    assert theirs[-1] <= goal
    return {"goal": goal, "iterations": len(theirs)}


def train_native(path, test, model, goal, threads):
    began, losses = time.perf_counter(), []
    labelled, tagger = read(path), crf(threads)
    tagger.fit(labelled.corpus, labelled.spans, watch=lambda _, x: losses.append(x) or x <= goal)
    registry.save(model, tagger)
    result = {"seconds": time.perf_counter() - began, "iterations": len(losses), "mb": peak_mb()}
    gold = read(test)
    tagging, found = quickest(lambda: tagger.predict(replace(gold.corpus)))
    return result | {"tagging": tagging, "f": f_score(gold.spans, found)}


def train_crfsuite(path, test, model, iterations):
    began = time.perf_counter()
    extractor, scheme = crfsuite_model(path, model, iterations, lambda *_: None)
    result = {"seconds": time.perf_counter() - began, "mb": peak_mb()}
    gold, tagger = read(test), pycrfsuite.Tagger()
    tagger.open(str(model))

    def tag():
        starts = gold.corpus.sentence_starts
        sentences = crfsuite.items(extractor.transform(replace(gold.corpus)), starts)
        return scheme.decode(np.array(list(chain(*map(tagger.tag, sentences))), int), starts)

    tagging, found = quickest(tag)
    return result | {"tagging": tagging, "f": f_score(gold.spans, found)}


def race(bench, name, path, test, target, thread_counts=(2,)):
    model = bench.work / "model"
    plan = bench.call(calibrate, path, model).result
    peer = bench.call(train_crfsuite, path, test, model, plan["iterations"])
    for threads in thread_counts:
        ours = bench.call(train_native, path, test, model, plan["goal"], threads)
        note = (
            f"{ours.result['iterations']} and {plan['iterations']} iterations; "
            f"test F {ours.result['f']:.2f} and {peer.result['f']:.2f}"
        )
        pair = (replace(each, peak_mb=each.result["mb"]) for each in (ours, peer))
        task = f"CRF training, {name}, {threads} thread{'s' * (threads > 1)}"
        bench.record(task, *pair, PEER, target if threads == 2 else None, note)
    return ours, peer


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
    bench.record("nerblend train, JNLPBA, whole command", bench.command(train, repeat=2))
    tag = ["nerblend", "tag", train[-1], test, "-o", bench.work / "tagged.iob2"]
    bench.record("nerblend tag, 101,039 tokens, whole command", bench.command(tag, repeat=2))
    trained = race(bench, "JNLPBA", whole, test, 10, (2, 1))
    tagging = (replace(each, seconds=each.result["tagging"]) for each in trained)
    bench.record("CRF tagging, 101,039 tokens", *tagging, PEER, 5, "both use nerblend's features")
    race(bench, "a tenth of JNLPBA", share_of(bench, source, bench.scale / 10), test, 5)
    other, other_test = (
        bench.mirror / "abstracts" / f"BioRED_{n}.PubTator" for n in ("TrainDev", "Test")
    )
    race(bench, "BioRED", share_of(bench, other, bench.scale), other_test, 5)
    small, large = (bench.call(iteration_time, whole, copies) for copies in (1, 10))
    bench.growth("One CRF iteration, ten times JNLPBA", small, large, 10)
