"""The benchmark rows as a table and a plot."""

import pandas as pd
from matplotlib.figure import Figure

FORMATS = {
    "task": "{}",
    "seconds": "{:.3g}",
    "peak_mb": "{:.0f}",
    "peer": "{}",
    "peer_seconds": "{:.3g}",
    "peer_mb": "{:.0f}",
    "ratio": "{:.1f}x",
    "target": "{:g}x",
    "note": "{}",
}
HEADER = ["Task", "Seconds", "MB", "Peer", "Its seconds", "Its MB", "Ratio", "Target", "Note"]


def summarise(rows, folder):
    folder.mkdir(parents=True, exist_ok=True)
    frame = pd.DataFrame(rows, columns=list(FORMATS))
    frame.to_csv(folder / "bench.tsv", sep="\t", index=False, float_format="%.4g")
    lines = [HEADER, ["---"] * len(HEADER)]
    for row in frame.to_dict("records"):
        lines.append(
            ["" if pd.isna(row[k]) else form.format(row[k]) for k, form in FORMATS.items()]
        )
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    (folder / "bench.md").write_text(table)
    if frame.ratio.notna().any():
        plot(frame.dropna(subset="ratio")[::-1]).savefig(folder / "bench.png", dpi=120)
    return table


def plot(frame):
    figure = Figure((12, 1.2 + 0.42 * len(frame)), layout="constrained")
    speed, memory = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    places = range(len(frame))
    speed.barh(places, frame.ratio - 1, 0.6, left=1, color="#0072B2")
    speed.scatter(frame.target.astype(float), places, 200, "#D55E00", "|", label="target")
    for place, (ratio, target) in enumerate(zip(frame.ratio, frame.target, strict=True)):
        end = target if ratio < target < 1.6 * ratio else ratio  # to clear the target's mark
        speed.text(max(end, 1) * 1.08, place, f"{ratio:.1f}x", va="center")
    speed.set_yticks(
        places, (frame.task + "\nagainst " + frame.peer).str.replace("`", ""), size=8.5
    )
    speed.set(xscale="log", xlim=(0.4, frame.ratio.max() * 2), xlabel="Peer's time / nerblend's")
    speed.xaxis.set_major_formatter("{x:g}x")
    memory.barh([p + 0.17 for p in places], frame.peak_mb, 0.34, color="#0072B2", label="nerblend")
    memory.barh([p - 0.17 for p in places], frame.peer_mb, 0.34, color="#999999", label="peer")
    memory.set(xlabel="Peak memory (MB)")
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    for axes in (speed, memory):
        axes.spines[["top", "right"]].set_visible(False)
    return figure
