"""The config of a combination study. config/README.md explains each key."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from nerblend.sources.table import TABLE, SourceSettings, read_sources
from nerblend.studies.combination.methods import DEVELOPMENT, MAJORITY
from nerblend.studies.config import (
    Distinct,
    File,
    LabelFile,
    Name,
    Reading,
    Section,
    StudyConfig,
    file_name,
    name_and_file,
    named,
    with_reading,
)
from nerblend.studies.description import Description, Pairs

VARIANTS = ("exp", "exp-per-type", "crf", "crf-untied")
COMBINERS = (*(name + suffix for name in VARIANTS for suffix in ("", "-iob2")), "span")


def nearest_ten(sizes: Sequence[int]) -> int:
    """The size that headline figures are given for."""
    return min(sorted(sizes), key=lambda size: abs(size - 10), default=10)


class PoolSettings(Section):
    tie_order: tuple[str, ...] = ()


class _Combiners(Section):
    combiners: Distinct[str] = Field(default=COMBINERS, min_length=1)


class DevelopmentSettings(PoolSettings, _Combiners):
    saved_combiner: str = "span"


class SplitSettings(_Combiners):
    seed: NonNegativeInt = 0
    every_type: bool = False
    sizes_by_type: Distinct[PositiveInt] = (5, 10)  # other sizes keep only each document's totals


class Protocol(StudyConfig, DevelopmentSettings, SplitSettings):
    """All of a combination study's config but its files."""

    kind: Literal["combination"] = "combination"
    sizes: Distinct[PositiveInt] = (5, 10, 20)
    splits: PositiveInt = 5
    development_documents: Literal["odd"] | None = None
    comparisons: Pairs = (
        ("*", "best-single"),
        ("vote-3", "vote-all"),
        ("exp", "vote-all"),
        ("exp", "vote-3"),
        ("crf", "exp"),
        ("span", "*"),
    )

    def draws(self) -> list[tuple[int, int]]:
        """Each size and split."""
        return [(size, n + 1) for size in sorted(self.sizes) for n in range(self.splits)]

    def errors_shown(self, size: int, split: int) -> tuple[str, ...]:
        """The combiners whose mistakes this split lists."""
        return self.describe().learners if (size, split) == (nearest_ten(self.sizes), 1) else ()

    def describe(self, with_development: bool = False, **values: Any) -> Description:
        """By default the votes are featured, and every combiner but the variants of another."""
        prefixes = tuple(f"{name}-" for name in self.combiners)
        main = [c for c in self.combiners if c not in COMBINERS or not c.startswith(prefixes)]
        featured = dict.fromkeys(self.featured or ("vote-3", "vote-all", MAJORITY, *main))
        learners = [name for name in featured if name in self.combiners and name != MAJORITY]
        return super().describe(
            featured=[
                *featured,
                *(f"{name} {DEVELOPMENT}" for name in learners if with_development),
            ],
            learners=learners,
            comparisons={"methods": self.comparisons},
            development_documents=self.development_documents or (),
            **values,
        )


class Output(Section):
    """A system's output: `[NAME=]FILE`, or a mapping of these keys and reading options."""

    name: str
    path: LabelFile
    development: LabelFile | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_any_form(cls, given: Any) -> Any:
        if isinstance(given, str):
            return dict(zip(("name", "path"), name_and_file(given), strict=True))
        if not isinstance(given, Mapping) or not isinstance(given.get("path"), str):
            raise ValueError("expected a file, or a mapping with `path`")
        options = {key: value for key, value in given.items() if key not in cls.model_fields}
        files = {key: options | {"path": given[key]} for key in given.keys() - options - {"name"}}
        return {"name": given.get("name", file_name(given["path"])), **files}


class PoolConfig(Section):
    outputs: tuple[Output, ...] = ()
    taggers: Distinct[Name] = ()
    about: str = ""

    def systems(self) -> list[str]:
        return [*(output.name for output in self.outputs), *self.taggers]

    @model_validator(mode="after")
    def _has_distinct_systems(self) -> Self:
        if not (systems := self.systems()):
            raise ValueError("no systems; list outputs or taggers")
        for system in systems:
            if systems.count(system) > 1:
                raise ValueError(f"two systems are named {system!r}; write one as NAME=FILE")
        return self


class CombinationConfig(Protocol):
    test: LabelFile
    training: LabelFile | None = None
    development: LabelFile | None = None
    alternatives: LabelFile | None = None
    reading: Reading = {}
    subsets: Distinct[File] = ()
    about: dict[str, str] = Field(default_factory=dict)  # a sentence on a system, by its name
    pools: dict[Name, PoolConfig] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        for name, pool in self.pools.items():
            given = [output.name for output in pool.outputs if output.development]
            if given and not self.development:
                raise ValueError(f"pools.{name} has development outputs; set `development`")
            if given and (lacking := [o.name for o in pool.outputs if not o.development]):
                raise ValueError(f"in pools.{name}, give {lacking[0]!r} a `development` output too")
        if self.ablate and not self.combined_pools():
            raise ValueError("no pool has two systems to combine; take out `ablate`")
        return self

    def draws(self) -> list[tuple[int, int]]:
        """Where every pool learns from a development corpus, there are none unless asked for."""
        needed = "sizes" in self.model_fields_set or self.developed_pools() != self.combined_pools()
        return super().draws() if needed else []

    def describe(self, with_development: bool = False, **values: Any) -> Description:
        both = self.training and self.development and any(self.tagger_lists().values())
        return super().describe(
            bool(self.developed_pools()),
            note="The taggers were trained on the training and development sets." if both else "",
            about=self._sentences(),
            taggers=list(dict.fromkeys(t for pool in self.pools.values() for t in pool.taggers)),
            **values,
        )

    def _sentences(self) -> dict[str, str]:
        """What each pool and each given output is."""
        credits = {f"source:{s.name}": s.credit for s in read_sources(TABLE, SourceSettings())}
        said = {}
        for pool in self.pools.values():
            for output in pool.outputs:
                file = output.path.partition("::")[0]
                credit = f" Credit: {credits[file]}." if file in credits else ""
                said[output.name] = f"The output in {Path(file).name}.{credit}"
        return said | self.about | {n: pool.about for n, pool in self.pools.items() if pool.about}

    def combined_pools(self) -> list[str]:
        """The pools that have something to combine; a pool of one system is only scored."""
        return [name for name, pool in self.pools.items() if len(pool.systems()) > 1]

    def developed_pools(self) -> list[str]:
        """The combined pools whose systems all have outputs for the development corpus."""
        return [
            name
            for name in self.combined_pools()
            if self.development and all(output.development for output in self.pools[name].outputs)
        ]

    def corpora(self) -> dict[str, list[str]]:
        """The taggers that tag the development corpus learn from `training-only`."""
        given: dict[str, list[str | None]] = {
            "training": [self.training, self.development],
            "training-only": [self.training],
            "development": [self.development],
            "test": [self.test],
            "alternatives": [self.alternatives],
        }
        return {
            name: [with_reading(file, self.reading) for file in files if file]
            for name, files in given.items()
        }

    def outputs(self, pool: str, development: bool = False) -> dict[str, str]:
        """The files of a pool's systems that are not trained here, by name."""
        files = {o.name: o.development if development else o.path for o in self.pools[pool].outputs}
        return {name: with_reading(file, self.reading) for name, file in files.items() if file}

    def files(self) -> list[str]:
        outputs = [self.outputs(pool, dev) for pool in self.pools for dev in (False, True)]
        corpora = [file for files in self.corpora().values() for file in files]
        files = [file for each in (named(self.subsets), *outputs) for file in each.values()]
        return list(dict.fromkeys(corpora + files))

    def tagger_lists(self) -> dict[str, tuple[str, ...]]:
        return {f"pools.{name}.taggers": pool.taggers for name, pool in self.pools.items()}
