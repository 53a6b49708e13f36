"""Reading and scoring, beside seqeval and seqscore."""

import os

from nerblend.alignment.align import read_systems
from nerblend.formats.conll import assemble
from nerblend.formats.read import read
from nerblend.formats.write import write
from tests.benchmarks.harness import quickest


def tag_lists(path):
    sentences = path.read_text().strip().split("\n\n")
    return [[line.split()[-1] for line in sentence.split("\n")] for sentence in sentences]


def score_lists(gold, found):
    from nerblend import score

    seconds, frame = quickest(score, tag_lists(gold), tag_lists(found))
    return {"seconds": seconds, "f": frame["f"].iloc[-1]}


def seqeval_lists(name, gold, found):
    from seqeval import metrics

    lists = tag_lists(gold), tag_lists(found)
    return {"seconds": quickest(getattr(metrics, name), *lists)[0], "f": metrics.f1_score(*lists)}


def read_file(path):
    return {"seconds": quickest(read, path)[0]}


def plain_copy(corpus, spans, target, scale):
    """The leading sentences as two-column IOB2 with no document marks, which every peer reads."""
    keep = corpus.sentence_of < scale * (len(corpus.sentence_starts) - 1)
    corpus = corpus.subset(keep)
    write(target, assemble(corpus.words, corpus.sentence_starts, {}), spans.subset(keep))
    return target


def run(bench):
    test = read(bench.mirror / "jnlpba/Genia4EReval2.iob2")
    corpus, outputs = read_systems(sorted(bench.mirror.glob("jnlpba-systems/*")), test)
    gold, *systems = (
        plain_copy(corpus, spans, bench.work / f"{name}.iob2", bench.scale)
        for name, spans in ({"gold": test.spans} | outputs).items()
    )
    ours = bench.call(score_lists, gold, systems[0])
    for name, target in (("classification_report", 10), ("f1_score", None)):
        peer = bench.call(seqeval_lists, name, gold, systems[0])
        assert abs(ours.result["f"] - 100 * peer.result["f"]) < 1e-6
        bench.record(
            "Score the test set's tag lists, in process", ours, peer, f"seqeval {name}", target
        )

    # Both commands get compiled bytecode, as they have after `pip install`.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(bench.work)}
    seqscore = ["seqscore", "score", "--labels", "BIO", "--repair-method", "conlleval", "--quiet"]
    seqscore += ["--score-format", "delim", "--reference", gold]
    for title, files in (("one system", systems[:1]), ("eight systems", systems)):
        ours = bench.command(["nerblend", "score", gold, *files], repeat=4, env=env)
        peer = bench.command([*seqscore, *files], repeat=4, env=env)
        bench.record(f"`nerblend score`, {title}", ours, peer, "seqscore", 2)

    training = read(bench.mirror / "jnlpba/Genia4ERtask2.iob2")
    small = plain_copy(training.corpus, training.spans, bench.work / "small.iob2", bench.scale)
    large = bench.work / "large.iob2"
    text = small.read_text()  # each copy has words of its own
    large.write_text("".join(text.replace("\t", f"{copy}\t") for copy in range(10)))
    once, tenfold = (bench.call(read_file, path) for path in (small, large))
    bench.record("Read the JNLPBA training set", once)
    bench.growth("Read ten times that", once, tenfold, 10)
