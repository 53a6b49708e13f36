"""The examples of errors, as the page's script reads them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from nerblend.report.study import Study

FIELDS = [
    "data", "system", "type", "kind", "document", "gold_text", "gold_type", "found_type", "pieces"
]  # fmt: skip
GOLD, FOUND = 1, 2


def pieces(before: str, text: str, after: str, gold: str, missed: bool) -> list[tuple[str, int]]:
    """The sentence in pieces, each with the sum of GOLD and FOUND as far as they cover it.

    `text` is the prediction, or the gold entity if that was missed.
    """
    sentence = f"{before} {text} {after}"
    start, end = len(before) + 1, len(before) + 1 + len(text)
    covered = {GOLD if missed else FOUND: (start, end)}
    if gold.strip() and not missed:
        # A prediction may end inside a word, where the sentence now has a space.
        solid = [i for i, character in enumerate(sentence) if character != " "]
        letters, name = sentence.replace(" ", ""), gold.replace(" ", "")
        starts = (i for i in range(len(letters)) if letters.startswith(name, i))
        places = [(solid[i], solid[i + len(name) - 1] + 1) for i in starts]
        place = max(places, key=lambda p: min(p[1], end) - max(p[0], start), default=(0, 0))
        if place[0] < end and start < place[1]:
            covered[GOLD] = place
    cuts = sorted({0, len(sentence), *(cut for span in covered.values() for cut in span)})
    return [
        (sentence[a:b], sum(flag for flag, span in covered.items() if span[0] <= a < span[1]))
        for a, b in pairwise(cuts)
    ]


def examples(studies: Sequence[Study]) -> dict[str, Any] | None:
    rows = []
    for study in studies:
        if "examples" not in study.counts:
            continue
        hidden = study.hidden["system"] | (study.hidden["method"] - study.system_names())
        for row in study.counts["examples"].to_dict("records"):
            if not hidden & {row["system"], row["system"].partition(" (")[0]}:
                before, text, after, gold = (
                    row[name] for name in ("before", "text", "after", "gold_text")
                )
                row["pieces"] = pieces(before, text, after, gold, row["kind"] == "missed")
                row["data"] = f"{study.title}: {study.label(row['pool'])}"
                row["system"] = study.label(row["system"])
                rows.append([row[name] for name in FIELDS])
    return {"fields": FIELDS, "rows": rows} if rows else None
