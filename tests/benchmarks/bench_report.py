"""Redrawing stored counts beside the last release, and listing errors."""

from tests.benchmarks.harness import ROOT

COUNTS = ROOT / "tests/released/0b01fd4/counts"


def run(bench):
    ours = bench.command(["nerblend", "figures", COUNTS, "-o", bench.work / "now"])
    earlier = ["nerblend", "step", "redraw", COUNTS, "-o", bench.work / "then"]
    bench.record(
        "`nerblend figures`, two studies",
        ours,
        bench.command(earlier, env=bench.release()),
        "the last release",
        note="ours draws more figures, and each at two widths",
    )
    names = ("bilstm_crf.txt", "crf_a.txt", "crf_b.txt", "er.txt")
    files = [bench.mirror / "jnlpba/Genia4EReval2.iob2"]
    files += [bench.mirror / "jnlpba-systems" / name for name in names]

    def errors(copies):
        longer = [bench.work / f"{copies}-{path.name}" for path in files]
        for path, copy in zip(files, longer, strict=True):
            lines = [line for line in path.read_text().splitlines() if "###MEDLINE" not in line]
            copy.write_text(("\n".join(lines) + "\n\n") * copies)
        return bench.command(["nerblend", "errors", *longer, "-o", bench.work / "errors.tsv"])

    small = errors(1)
    bench.record("`nerblend errors`, four systems on JNLPBA", small)
    copies = max(2, round(10 * bench.scale))
    bench.growth("`nerblend errors`, more text", small, errors(copies), copies)
