"""The count tables and planned comparisons of a dictionary study."""

from collections.abc import Iterator

from nerblend.studies.declaration import (
    EXACT,
    EXAMPLES,
    CountTable,
    Family,
    Key,
    Kind,
    columns,
    documents_table,
)
from nerblend.studies.description import Description
from nerblend.studies.dictionary.config import DictionaryConfig
from nerblend.studies.genes.kind import CORPORA, KEYS

_METHOD = columns("text", "method") | columns("count", *EXACT)

TABLES = (
    CountTable("scores", columns("text", "method", "subset", "type") | columns("count", *EXACT)),
    CORPORA,
    CountTable("curve", columns("index", "names") | _METHOD),
    CountTable("supervised", columns("index", "train_docs") | _METHOD),
    CountTable("mistakes", columns("text", "method", "kind") | columns("count", "count")),
    EXAMPLES,
    documents_table(columns("text", *KEYS, "document")),
)


def _plan(description: Description, keys: list[Key]) -> Iterator[Family]:
    for train, subset in dict.fromkeys(key[:2] for key in keys):
        members = [key for key in keys if key[1] == subset]
        yield Family("", members)
        for name, pairs in description.comparisons.items():
            yield Family(
                name, members, [((train, subset, a), (train, subset, b)) for a, b in pairs]
            )


DICTIONARY = Kind(DictionaryConfig, TABLES, "test", ("train", "subset", "method"), _plan)
