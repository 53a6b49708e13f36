"""The config of a combination study. config/README.md explains each key."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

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


class PoolSettings(Section):
    tie_order: tuple[str, ...] = ()


class SplitSettings(Section):
    seed: NonNegativeInt = 0
    every_type: bool = False
    combiners: Distinct[str] = Field(default=COMBINERS, min_length=1)
    sizes_by_type: Distinct[PositiveInt] = (5, 10)  # other sizes keep only each document's totals


class Protocol(StudyConfig, PoolSettings, SplitSettings):
    """All of a combination study's config but its files."""

    kind: Literal["combination"] = "combination"
    sizes: Distinct[PositiveInt] = Field(default=(5, 10, 20), min_length=1)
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

    def describe(self, **values: Any) -> Description:
        """By default two votes are featured, and every combiner but the variants of another."""
        prefixes = tuple(f"{name}-" for name in self.combiners)
        main = [c for c in self.combiners if c not in COMBINERS or not c.startswith(prefixes)]
        featured = self.featured or ("vote-3", "vote-all", *main)
        return super().describe(
            featured=featured,
            learners=[name for name in featured if name in self.combiners],
            comparisons={"methods": self.comparisons},
            development_documents=self.development_documents or (),
            **values,
        )


class Output(Section):
    """A system's output: `[NAME=]FILE`, or a mapping of these keys and reading options."""

    name: str
    path: LabelFile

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
    reading: Reading = {}
    subsets: Distinct[File] = ()
    pools: dict[Name, PoolConfig]

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        for name, pool in self.pools.items():
            if pool.taggers and not self.training:
                raise ValueError(f"the taggers of pools.{name} need a corpus; set `training`")
        if not self.combined_pools():
            raise ValueError("no pool has two systems to combine")
        return self

    def combined_pools(self) -> list[str]:
        """The pools that have something to combine; a pool of one system is only scored."""
        return [name for name, pool in self.pools.items() if len(pool.systems()) > 1]

    def corpora(self) -> dict[str, list[str]]:
        given: dict[str, list[str | None]] = {"training": [self.training], "test": [self.test]}
        return {
            name: [with_reading(file, self.reading) for file in files if file]
            for name, files in given.items()
        }

    def outputs(self, pool: str) -> dict[str, str]:
        """The files of a pool's systems that are not trained here, by name."""
        return {o.name: with_reading(o.path, self.reading) for o in self.pools[pool].outputs}

    def files(self) -> list[str]:
        outputs = [file for pool in self.pools for file in self.outputs(pool).values()]
        corpora = [file for files in self.corpora().values() for file in files]
        return [*corpora, *named(self.subsets).values(), *outputs]

    def tagger_lists(self) -> dict[str, tuple[str, ...]]:
        return {f"pools.{name}.taggers": pool.taggers for name, pool in self.pools.items()}
