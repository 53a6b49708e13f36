"""The Python forms of `compare`, `errors`, `figures` and `bootstrap`, small and large."""

import nerblend
from nerblend.formats.read import read_documents
from tests.benchmarks.bench_combine import public_pool, saved


def compare(files, folder):
    nerblend.compare(files[0], files[1:], folder, sizes=[10], splits=1)


def list_errors(files, _):
    nerblend.list_errors(files[0], files[1:])


def figures(_, folder):
    nerblend.figures(folder, folder.with_suffix(".redrawn"))


def bootstrap(texts, dictionary):
    nerblend.bootstrap(texts, dictionary)


def run(bench):
    corpus, gold, outputs = public_pool(bench)
    sizes = []
    for share in (0.1, 1):
        keep = corpus.document_of < max(15, share * len(corpus.document_ids))
        labels = {name: spans.subset(keep) for name, spans in ({"gold": gold} | outputs).items()}
        folder = bench.work / f"tenths{10 * share:.0f}"
        sizes.append((saved(folder, corpus.subset(keep), labels), folder / "study"))
    for function in (compare, list_errors, figures):
        small, large = (bench.call(function, *size) for size in sizes)
        bench.record(f"`nerblend.{function.__name__}`, a tenth of JNLPBA's test set", small)
        bench.growth(f"`nerblend.{function.__name__}`, all of it", small, large, 10)

    documents = read_documents(bench.mirror / "bc5cdr/CDR_TrainingSet.PubTator.txt", False)
    texts, names = [d.text for d in documents], bench.mirror / "bc5cdr-dictionary/dict_core.txt"
    small, large = (bench.call(bootstrap, texts[:count], names) for count in (50, 500))
    bench.record("`nerblend.bootstrap`, 50 abstracts", small)
    bench.growth("`nerblend.bootstrap`, 500 abstracts", small, large, 10)
