"""`train` and `tag`, as commands and from Python, on NCBI Disease and on a tenth of it."""

import time

from nerblend.formats.read import read_documents
from nerblend.formats.write import write_documents
from tests.benchmarks.harness import quickest

RELEASE = "nerblend 0.1.0"
TYPES = ("SpecificDisease", "DiseaseClass", "Modifier", "CompositeMention")
MAP = [f"--map={name}=Disease" for name in TYPES]


def train_in_python(corpus, model):
    from nerblend import train

    began = time.perf_counter()
    train(corpus).save(model)
    return {"seconds": time.perf_counter() - began}


def tag_in_python(model, corpus):
    from nerblend import load

    texts = [document.text for document in read_documents(corpus)]
    return {"seconds": quickest(load(model).tag, texts)[0]}


def run(bench):
    work, whole = bench.work, bench.work / "whole.PubTator"
    source = bench.mirror / "ncbi-disease/NCBItrainset_corpus.txt"
    bench.command(["nerblend", "convert", source, *MAP, "-o", whole])
    documents = read_documents(whole)[: max(int(590 * bench.scale), 50)]
    sizes = {}
    for count in (len(documents) // 10, len(documents)):
        sizes[f"{count} abstracts"] = path = work / f"{count}.PubTator"
        write_documents(path, documents[:count])

    # The release has no crf-document, so the race is on crf-basic.
    for size, corpus in sizes.items():
        times = []
        for name, options in (("new", {}), ("old", {"env": bench.release()})):
            train = ["nerblend", "train", corpus, "--tagger=crf-basic", "-o", work / name]
            tag = ["nerblend", "tag", work / name, corpus, "-o", work / "found.jsonl"]
            times.append([bench.command(train, **options), bench.command(tag, 2, **options)])
        for command, ours, before in zip(("train", "tag"), *times, strict=True):
            bench.record(f"`nerblend {command}`, crf-basic, {size}", ours, before, RELEASE, 1)

    model, rows = work / "default", {}
    for size, corpus in sizes.items():
        train = ["nerblend", "train", corpus, "-o", model]
        rows.setdefault("`nerblend train`", {})[size] = bench.command(train)
        rows.setdefault("`nerblend.train`", {})[size] = bench.call(train_in_python, corpus, model)
    for size, corpus in sizes.items():
        tag = ["nerblend", "tag", model, corpus, "-o", work / "found.jsonl"]
        rows.setdefault("`nerblend tag`", {})[size] = bench.command(tag, 2)
        rows.setdefault("`Model.tag`", {})[size] = bench.call(tag_in_python, model, corpus)
    for task, by_size in rows.items():
        (few, small), (many, large) = by_size.items()
        bench.record(f"{task}, crf-document, {few}", small)
        bench.growth(f"{task}, crf-document, {many}", small, large, 10)
