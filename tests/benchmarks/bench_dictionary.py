"""`bootstrap --dictionary` at ten times the text, and with a million names."""

import json
import re
from string import ascii_lowercase

import numpy as np

from nerblend.formats.read import read_documents

DOCUMENTS, NAMES = 300, 1_000_000
LONG_WORD = re.compile(r"\b[a-z]{10,}\b")


def write_texts(path, texts, count):
    """Real abstracts, and then copies whose long words are respelt, so the vocabulary grows."""
    copies = (LONG_WORD.sub(rf"\g<0>{end}", t) for end in ["", *ascii_lowercase] for t in texts)
    lines = (
        json.dumps({"id": str(n), "text": t}) for n, t in zip(range(count), copies, strict=False)
    )
    path.write_text("\n".join(lines))
    return path


def write_names(path, real, count):
    """The real dictionary, and then names made of its words and of invented ones."""
    random = np.random.default_rng(0)
    words = sorted({word for line in real for word in line.split("\t")[1].split()})
    starts = random.choice(words, max(count - len(real), 0))
    ends = random.choice(list(ascii_lowercase), (len(starts), 7)).view("<U7")[:, 0]
    more = (f"Chemical\t{start} {end}" for start, end in zip(starts, ends, strict=True))
    path.write_text("\n".join([*real, *more]))
    return path


def run(bench):
    files = sorted((bench.mirror / "bc5cdr").iterdir())
    texts = [each.text for path in files for each in read_documents(path, annotations=False)]
    real = (bench.mirror / "bc5cdr-dictionary/dict_core.txt").read_text().splitlines()
    documents, most = max(10, int(DOCUMENTS * bench.scale)), int(NAMES * bench.scale)

    def train(documents, names):
        text = write_texts(bench.work / "text.jsonl", texts, documents)
        dictionary = write_names(bench.work / "names.tsv", real, names)
        model = bench.work / "model"
        return bench.command(
            ["nerblend", "bootstrap", text, "--dictionary", dictionary, "-o", model]
        )

    bench.command(["nerblend", "step", "compile"])
    small = train(documents, 0)
    bench.record(f"bootstrap, {documents:,} abstracts and {len(real):,} names", small)
    bench.growth(f"bootstrap, {10 * documents:,} abstracts", small, train(10 * documents, 0), 10)
    bench.growth(
        f"bootstrap, {most:,} names", train(documents, most // 10), train(documents, most), 10
    )
