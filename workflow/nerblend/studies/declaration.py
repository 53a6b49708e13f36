"""What a kind of study declares: its config, its count tables and its planned comparisons."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from nerblend.evaluation.columns import EXACT_COUNTS, EXAMPLE_COLUMNS
from nerblend.studies.config import StudyConfig
from nerblend.studies.description import Description

# A row is identified by its text and by its indices, which are numbers such as a split's.
Role = Literal["text", "index", "count", "estimate"]
Columns = dict[str, Role]
Key = tuple[Any, ...]


def columns(role: Role, *names: str) -> Columns:
    return dict.fromkeys(names, role)


@dataclass(frozen=True)
class CountTable:
    name: str
    columns: Columns
    fixed: bool = False  # no trained model is behind it, so every run must give the same
    optional: bool = False  # made only on request
    publishable: bool = True  # small, and free of corpus text
    suffix: str = ".tsv"

    @property
    def file(self) -> str:
        return self.name + self.suffix

    def having(self, *roles: Role) -> list[str]:
        return [name for name, role in self.columns.items() if role in roles]


EXACT = EXACT_COUNTS
EXAMPLES = CountTable(
    "examples", columns("text", "pool", "system", *EXAMPLE_COLUMNS), publishable=False
)
ABLATIONS = CountTable(
    "ablations",
    columns("text", "method", "variant", "test") | columns("count", *EXACT),
    optional=True,
)


def documents_table(keys: Columns) -> CountTable:
    """Each document's counts, from which the intervals and tests are computed."""
    return CountTable(
        "documents", keys | columns("count", *EXACT), publishable=False, suffix=".tsv.gz"
    )


@dataclass(frozen=True)
class Family:
    """Scores that get an interval, and comparisons among them that are corrected together."""

    name: str
    members: list[Key]
    wanted: Iterable[tuple[Key, Key]] = ()

    def pairs(self) -> list[tuple[Key, Key]]:
        """The wanted comparisons that this run has both sides of, each once."""
        present = set(self.members)
        return [(a, b) for a, b in dict.fromkeys(self.wanted) if a != b and {a, b} <= present]


@dataclass(frozen=True)
class Kind:
    """`counted` are the tables that the kind's own rules write; one of them is `documents`.

    Scores are compared within each value of its column `group`. There, three more of its columns
    are the `key` of a score: what was trained on, what was scored, and the method. `plan` puts a
    group's keys into families.
    """

    config: type[StudyConfig]
    counted: tuple[CountTable, ...]
    group: str
    key: tuple[str, str, str]
    plan: Callable[[Description, list[Key]], Iterator[Family]]

    @property
    def tables(self) -> dict[str, CountTable]:
        """All of a study's tables, by name."""
        roles = next(table.columns for table in self.counted if table.name == "documents")
        group, key = {self.group: roles[self.group]}, {name: roles[name] for name in self.key}
        other = {f"other_{self.key[0]}": roles[self.key[0]]} | columns("text", "other")
        tests = columns("estimate", "difference", "low", "high", "p", "p_adjusted")
        derived = (
            CountTable("intervals", group | key | columns("estimate", "f", "low", "high")),
            CountTable("comparisons", group | columns("text", "family") | key | other | tests),
        )
        return {table.name: table for table in (*self.counted, *derived, ABLATIONS)}
