"""Reading and scoring, beside seqeval and seqscore."""

import os
from dataclasses import replace

from nerblend.alignment.align import read_aligned, read_systems
from nerblend.evaluation.scoreboard import scoreboard
from nerblend.formats.conll import assemble
from nerblend.formats.read import read, read_documents
from nerblend.formats.write import write, write_documents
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


def score_files(gold, found):
    return {"seconds": quickest(lambda: scoreboard(read_aligned(gold, [found])))[0]}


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

    once, tenfold = ([token_copies(path, n) for path in (gold, systems[0])] for n in (1, 10))
    growth(bench, "JNLPBA's test set, as tokens", once, tenfold)

    names = "bc5cdr/CDR_TestSet.PubTator.txt", "bc5cdr-systems/dnorm.PubTator"
    once, tenfold = ([offset_copies(bench, name, n) for name in names] for n in (1, 10))
    growth(bench, "BC5CDR's test set, as offsets in another order", once, tenfold)


def token_copies(source, copies):
    """Each copy has words of its own."""
    text, path = source.read_text(), source.with_suffix(f".{copies}.iob2")
    path.write_text("".join(text.replace("\t", f"{copy}\t") for copy in range(copies)))
    return path


def offset_copies(bench, name, copies):
    """The leading documents, each copy with an id and a text of its own. Systems' are reversed."""
    documents = read_documents(bench.mirror / name)
    documents = [
        replace(document, id=f"{document.id}-{copy}", text=f"{document.text} copy{copy}")
        for copy in range(copies)
        for document in sorted(documents, key=lambda d: d.id)[: int(bench.scale * len(documents))]
    ]
    path = bench.work / f"{copies}-{name.replace('/', '-')}"
    write_documents(path, documents[::-1] if "systems" in name else documents, "pubtator")
    return path


def growth(bench, title, small, large):
    once, tenfold = (bench.call(score_files, *files) for files in (small, large))
    bench.record(f"Read and score {title}", once)
    bench.growth("Read and score ten times that", once, tenfold, 10)
