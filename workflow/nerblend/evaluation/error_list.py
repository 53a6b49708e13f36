"""Every error of several systems, each listed once with the systems that make it."""

import numpy as np
import pandas as pd

from nerblend.alignment.align import Aligned
from nerblend.corpus import Corpus, Mentions
from nerblend.evaluation.mistakes import KINDS, find_mistakes
from nerblend.evaluation.scores import credited

COLUMNS = [
    "document", "start", "end", "text", "type", "error", "kind", "count", "systems",
    "before", "after", "other_text", "other_type",
]  # fmt: skip
CONTEXT = 120  # characters on each side, within the sentence
_MENTION = ["start", "end", "error", "type"]
_PARTNER = ["kind", "other_start", "other_end", "other_type"]


def _unmatched(mentions: Mentions, others: Mentions, error: str, alone: str) -> pd.DataFrame:
    """The mentions that `others` lacks, each with the one of those that it overlaps, if any."""
    mistakes = find_mistakes(others, mentions)
    rows = mistakes.found_index >= 0
    own, partner = mistakes.found.take(mistakes.found_index[rows]), mistakes.gold_index[rows]
    types = np.array([*own.types, ""], object)
    kinds = np.array([alone if kind == "spurious" else kind for kind in KINDS], object)
    return pd.DataFrame(
        {
            "start": own.start,
            "end": own.end,
            "error": error,
            "type": types[own.type],
            "kind": kinds[mistakes.kind[rows]],
            "other_start": np.append(mistakes.gold.start, 0)[partner],
            "other_end": np.append(mistakes.gold.end, 0)[partner],
            "other_type": types[np.append(mistakes.gold.type, -1)[partner]],
        }
    )


def _in_context(rows: pd.DataFrame, text: Corpus) -> pd.DataFrame:
    def strings(starts: np.ndarray, ends: np.ndarray) -> list[str]:
        return [text.characters[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    start, end = rows["start"].to_numpy(), rows["end"].to_numpy()
    document = text.document_at(start)
    origin = text.origins[document]
    first = text.sentence_starts[:-1][np.diff(text.sentence_starts) > 0]
    opens, closes = text.edges[first, 0], text.edges[np.append(first[1:], len(text)) - 1, 1]
    left = opens[(np.searchsorted(opens, start, "right") - 1).clip(0)]
    right = closes[np.searchsorted(closes, end).clip(max=len(closes) - 1)]
    before = strings(np.maximum(left, start - CONTEXT), start)
    after = strings(end, np.minimum(right, end + CONTEXT))
    return rows.assign(
        document=np.array(text.document_ids, object)[document],
        text=strings(start, end),
        before=[" ".join(words.split()) for words in before],
        after=[" ".join(words.split()) for words in after],
        other_text=strings(rows["other_start"].to_numpy(), rows["other_end"].to_numpy()),
        start=start - origin,
        end=end - origin,
    )


def list_errors(aligned: Aligned) -> pd.DataFrame:
    """`COLUMNS` for each wrong prediction and each missed gold mention, the most shared first.

    Where the systems that miss a mention propose different ones instead, the commonest is given.
    """
    parts = []
    for name, found in aligned.found.items():
        if aligned.alternatives is not None:
            found = credited(aligned.gold, aligned.alternatives, found)
        wrong = found.take(~found.found_in(aligned.gold))
        missed = aligned.gold.take(~aligned.gold.found_in(found))
        parts.append(_unmatched(wrong, aligned.gold, "wrong", "spurious").assign(system=name))
        parts.append(_unmatched(missed, wrong, "missed", "missed").assign(system=name))
    made = pd.concat(parts, ignore_index=True)
    if made.empty:
        return pd.DataFrame(columns=COLUMNS)
    mention = made.groupby(_MENTION).ngroup().to_numpy()
    systems: list[list[str]] = [[] for _ in range(mention.max() + 1)]
    for number, name in zip(mention.tolist(), made["system"].tolist(), strict=True):
        systems[number].append(name)
    shared = made.groupby(_MENTION + _PARTNER)["system"].transform("size").to_numpy()
    order = np.lexsort((-shared, mention))
    rows = made.iloc[order[np.unique(mention[order], return_index=True)[1]]]
    rows = rows.assign(count=list(map(len, systems)), systems=list(map(", ".join, systems)))
    rows = rows.sort_values("count", ascending=False, kind="stable", ignore_index=True)
    return _in_context(rows, aligned.text)[COLUMNS]
