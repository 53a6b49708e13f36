"""Text and entities as columns of numbers. Nothing here touches a file."""

from nerblend.corpus.columns import Column, Flags, Integers, ranges
from nerblend.corpus.intervals import Intervals, shared_types
from nerblend.corpus.schemes import Scheme, SchemeName
from nerblend.corpus.spans import Mentions, Spans
from nerblend.corpus.text import Corpus, Syntax

__all__ = [
    "Column",
    "Corpus",
    "Flags",
    "Integers",
    "Intervals",
    "Mentions",
    "Scheme",
    "SchemeName",
    "Spans",
    "Syntax",
    "ranges",
    "shared_types",
]
