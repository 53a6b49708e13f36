"""Training the default tagger, against the released `crf-rich` with the parse that it needs."""

from nerblend.formats.read import read
from nerblend.formats.write import write
from tests.benchmarks.harness import Measurement

ABSTRACTS = 1000


def run(bench):
    whole = read(bench.mirror / "jnlpba/Genia4ERtask2.iob2")
    abstracts = max(int(ABSTRACTS * bench.scale), 10)

    def first(count):
        keep, path = whole.corpus.document_of < count, bench.work / f"{count}.iob2"
        write(path, whole.corpus.subset(keep), whole.spans.subset(keep))
        return path

    corpus, model, parse = first(abstracts), bench.work / "model", bench.work / "parse.conllu"
    train = ["nerblend", "train", "-o", model, "--threads", 2, "--tagger"]
    bench.command([*train, "crf-document", first(2)])  # compiles the kernels
    small = bench.command([*train, "crf-document", first(abstracts // 10)])
    ours = bench.command([*train, "crf-document", corpus])

    release, parser = bench.release(), bench.mirror / "models/en_core_web_sm-3.8.0"
    steps = [
        bench.command(
            ["nerblend", "step", "parse", corpus, "--model", parser, "-o", parse], env=release
        ),
        bench.command([*train, "crf-rich", corpus, "--parse", parse], env=release),
    ]
    peer = Measurement(sum(step.seconds for step in steps), max(step.peak_mb for step in steps))
    task = f"train crf-document, {abstracts:,} JNLPBA abstracts"
    note = f"the parse takes {steps[0].seconds:.0f} s of the peer's time"
    bench.record(task, ours, peer, "released crf-rich with its parse", 2, note)
    bench.growth("train crf-document", small, ours, 10)
