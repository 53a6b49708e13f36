"""`nerblend compare` beside the last release, and with more text, systems and types."""

from dataclasses import replace

from tests.benchmarks.bench_combine import fivefold, public_pool, saved, tenfold


def with_more_types(spans, words, types, factor):
    """Each type is cut into `factor`, by the last word, so systems agree about as often."""
    kinds = spans.with_types(types).type * factor + words.ids[spans.end - 1] % factor
    return replace(spans, type=kinds, types=tuple(f"type{n:02}" for n in range(5 * factor)))


def run(bench):
    corpus, gold, outputs = public_pool(bench)
    labels = {"gold": gold} | outputs

    def compare(files, *options, name="study", **process):
        argv = ["nerblend", "compare", *files, *options, "-o", bench.work / name]
        return bench.command(argv, **process)

    files = saved(bench.work / "plain", corpus, labels)
    before = compare(files, name="before", env=bench.release())
    task, note = "`nerblend compare`, eight systems", "MB is that of the largest process"
    bench.record(task, compare(files), before, "nerblend 0.1.0", 4, note)

    brief = ("--size", 10, "--splits", 1)
    small = compare(files, *brief)
    longer = compare(saved(bench.work / "longer", *tenfold(corpus, labels)), *brief)
    wider = compare(saved(bench.work / "wider", corpus, {"gold": gold} | fivefold(outputs)), *brief)
    bench.growth("`nerblend compare`, one split, ten times the tokens", small, longer, 10)
    bench.growth("`nerblend compare`, one split, 40 systems", small, wider, 5)

    keep, runs = corpus.document_of <= corpus.document_of[min(20_000, len(corpus) - 1)], []
    for factor in (1, 10):
        typed = {
            name: with_more_types(spans, corpus.words, gold.types, factor).subset(keep)
            for name, spans in labels.items()
        }
        runs.append(compare(saved(bench.work / f"types{factor}", corpus.subset(keep), typed)))
    bench.growth("`nerblend compare`, 20,000 tokens, 50 types against 5", *runs, 10)
