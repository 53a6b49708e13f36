"""Text and entities as columns of numbers. Nothing here touches a file."""

from nerblend.corpus.columns import Column, Flags, Integers, ranges
from nerblend.corpus.schemes import Scheme, SchemeName
from nerblend.corpus.spans import Spans, shared_types
from nerblend.corpus.text import Corpus, Syntax

__all__ = [
    "Column",
    "Corpus",
    "Flags",
    "Integers",
    "Scheme",
    "SchemeName",
    "Spans",
    "Syntax",
    "ranges",
    "shared_types",
]
