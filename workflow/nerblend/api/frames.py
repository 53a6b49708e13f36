"""Entities as a data frame, a row each."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from nerblend.corpus import Corpus, Mentions
from nerblend.errors import InputError

Rows = Literal["tokens", "entities"]


def wants_entities(rows: Rows) -> bool:
    if rows not in get_args(Rows):
        raise InputError(f"unknown rows {rows!r}; choose from {get_args(Rows)}.")
    return rows == "entities"


def entity_frame(
    corpus: Corpus,
    mentions: Mentions | None = None,
    confidence: np.ndarray | None = None,
    keys: Sequence[Any] | None = None,
) -> pd.DataFrame:
    """`start` and `end` count characters of the document. `keys` stand for the documents' ids."""
    mentions = Mentions.of([]) if mentions is None else mentions
    document = corpus.document_at(mentions.start)
    origin, characters = corpus.origins[document], corpus.characters
    bounds = zip(mentions.start.tolist(), mentions.end.tolist(), strict=True)
    names = pd.Series(list(corpus.document_ids if keys is None else keys))
    return pd.DataFrame(
        {
            "document": names.array.take(document),
            "start": mentions.start - origin,
            "end": mentions.end - origin,
            "text": pd.array([characters[start:end] for start, end in bounds], "str"),
            "type": pd.array(list(mentions.types), "str").take(mentions.type),
            "confidence": np.nan if confidence is None else np.asarray(confidence, float),
        }
    )
