"""The count tables and planned comparisons of a combination study."""

from collections.abc import Iterator
from itertools import combinations

from nerblend.evaluation.columns import ENTITY_COUNTS, RELAXED_COUNTS
from nerblend.studies.combination.config import CombinationConfig
from nerblend.studies.combination.methods import SYSTEM, featured, matching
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

COUNTS = (*ENTITY_COUNTS, *RELAXED_COUNTS)
_SYSTEM = columns("text", "pool", "system")
_SPLIT = columns("index", "train_docs", "split")
_RUN = columns("text", "pool", "method") | _SPLIT
_TYPE = columns("text", "type")

TABLES = (
    CountTable("systems", _SYSTEM | _TYPE | columns("count", *COUNTS)),
    CountTable("scores", _RUN | _TYPE | columns("count", *COUNTS, *(f"even_{c}" for c in EXACT))),
    CountTable("subsets", _SYSTEM | columns("text", "subset") | columns("count", *ENTITY_COUNTS)),
    CountTable(
        "corpus",
        columns("text", "corpus")
        | columns("count", "documents", "sentences", "tokens")
        | _TYPE
        | columns("count", "entities", "entity_tokens"),
        fixed=True,
    ),
    CountTable("weights", _RUN | columns("text", "system", "category") | {"weight": "estimate"}),
    CountTable(
        "agreement",
        _SYSTEM | columns("text", "other") | columns("count", "found", "other_found", "shared"),
    ),
    CountTable("mistakes", _SYSTEM | columns("text", "type", "kind") | columns("count", "count")),
    CountTable("splits", _SPLIT | columns("text", "document"), fixed=True),
    EXAMPLES,
    documents_table(_RUN | columns("text", "document", "type")),
)


def _plan(description: Description, keys: list[Key]) -> Iterator[Family]:
    systems = [key for key in keys if key[1] == "all" and key[2].startswith(SYSTEM)]
    yield Family("systems", systems, combinations(systems, 2))
    for kind in dict.fromkeys(key[1] for key in keys if key[1] != "all"):
        systems = [key for key in keys if key[1] == kind and key[2].startswith(SYSTEM)]
        yield Family("systems-by-type", systems, combinations(systems, 2))
    keys = [key for key in keys if not key[2].startswith(SYSTEM)]
    sizes = sorted({key[0] for key in keys})
    for size in sizes:
        members = [key for key in keys if key[:2] == (size, "all")]
        methods = [key[2] for key in members]
        wanted = [
            ((size, "all", method), (size, "all", other))
            for first, second in description.comparisons["methods"]
            for method in matching(first, methods)
            for other in matching(second, methods)
        ]
        yield Family("methods", members, wanted)
        shown = {"best-per-type", *featured(description, methods)}
        typed = [key for key in keys if key[0] == size and key[1] != "all" and key[2] in shown]
        yield Family("types", typed, [(key, (*key[:2], "best-per-type")) for key in typed])
    learners = [
        key for key in keys if key[0] and key[1] == "all" and key[2] in description.learners
    ]
    yield Family("sizes", learners, [((sizes[-1], *key[1:]), key) for key in learners])


COMBINATION = Kind(CombinationConfig, TABLES, "pool", ("train_docs", "type", "method"), _plan)
