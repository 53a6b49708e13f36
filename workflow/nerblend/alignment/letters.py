"""A corpus's text in a form that does not depend on blanks, case or where tokens were cut."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from nerblend.alignment.spelling import plain
from nerblend.corpus import Corpus, Integers


class Letters:
    """`text` is `plain(corpus.characters)`, and `before[i]` of its letters precede character i.

    `edges` and `bounds` say where each token and each document starts in it, and end with its
    length.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        codes = np.frombuffer(corpus.characters.encode("utf-32-le"), "<u4")
        forms = {code: plain(chr(code)) for code in np.flatnonzero(np.bincount(codes)).tolist()}
        widths = np.zeros(max(forms, default=0) + 1, np.int8)
        widths[list(forms)] = list(map(len, forms.values()))
        self.text = corpus.characters.translate(forms)
        self.before = np.zeros(len(codes) + 1, np.int64)
        np.cumsum(widths[codes], out=self.before[1:])
        self.bounds = self.before[corpus.origins]
        self.edges = np.append(self.before[corpus.edges[:, 0]], len(self.text))
        self.edges[corpus.document_starts] = self.bounds

    @cached_property
    def documents(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(self.bounds.tolist())]

    def token_at(self, position: int) -> int:
        return int(np.searchsorted(self.edges, position, "right")) - 1

    def characters(self, start: Integers, end: Integers) -> tuple[Integers, Integers]:
        """The ranges of characters that hold these ranges of letters."""
        return np.searchsorted(self.before, start, "right") - 1, np.searchsorted(self.before, end)
