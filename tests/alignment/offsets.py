"""Small files with offsets, written from text in which mentions are marked as [text|type]."""

import json
import re

_MARK = re.compile(r"\[([^\[|]*)\|(\w+)\]")


def record(marked, name=None):
    text, spans = "", []
    for before, mention, kind in zip(*[iter([*_MARK.split(marked), "", ""])] * 3, strict=True):
        text += before
        spans += [[len(text), len(text) + len(mention), kind]] if kind else []
        text += mention
    return {"text": text, "spans": spans} | ({} if name is None else {"id": name})


def jsonl(*documents):
    """Each document is a marked text, or an id and a marked text."""
    records = (record(d) if isinstance(d, str) else record(d[1], d[0]) for d in documents)
    return "".join(json.dumps(each) + "\n" for each in records)


def columns(*sentences):
    """From sentences of tokens between spaces, each with /TAG unless that is O."""
    rows = ([[*item.split("/"), "O"][:2] for item in each.split()] for each in sentences)
    return "\n".join("".join(f"{word}\t{tag}\n" for word, tag in row) for row in rows)
