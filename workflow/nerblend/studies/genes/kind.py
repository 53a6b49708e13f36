"""The count tables and planned comparisons of a gene study."""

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
from nerblend.studies.genes.config import GenesConfig

KEYS = ["train", "test", "method", "subset"]
_SIZES = ("documents", "sentences", "tokens", "names", "unique_names", "unique_other_tokens")

CORPORA = CountTable(
    "corpora",
    columns("text", "corpus") | columns("count", *_SIZES) | columns("text", "source"),
    fixed=True,
)
TABLES = (
    CountTable(
        "scores",
        columns("text", *KEYS)
        | columns("count", *EXACT, "lenient_found", *(f"heldout_{name}" for name in EXACT)),
    ),
    CORPORA,
    CountTable("labelling", columns("count", "documents", *EXACT), fixed=True),
    CountTable(
        "curve",
        columns("index", "train_docs") | columns("text", *KEYS[1:3]) | columns("count", *EXACT),
    ),
    CountTable("mistakes", columns("text", *KEYS[:3], "kind") | columns("count", "count")),
    EXAMPLES,
    documents_table(columns("text", *KEYS, "document")),
)


def _plan(description: Description, keys: list[Key]) -> Iterator[Family]:
    """The very first pair is also tested as trained on gold: against noisy, and by subset."""
    for subset in dict.fromkeys(key[1] for key in keys):
        members = [key for key in keys if key[1] == subset]
        yield Family("", members)
        for place, (name, pairs) in enumerate(description.comparisons.items()):
            wanted = [(("noisy", subset, a), ("noisy", subset, b)) for a, b in pairs]
            for a, b in pairs[:1] if place == 0 else ():
                if subset == "all":
                    wanted += [(("noisy", "all", m), ("gold", "all", m)) for m in (a, b)]
                else:
                    wanted += [(("gold", subset, a), ("gold", subset, b))]
            yield Family(name, members, wanted)


GENES = Kind(GenesConfig, TABLES, "test", ("train", "subset", "method"), _plan)
