"""The config of a gene study. config/README.md explains each key."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt

from nerblend.sources.table import PubmedSettings
from nerblend.studies.config import Distinct, File, LabelFile, Name, Section, StudyConfig
from nerblend.studies.description import Description, Pairs

COMBINED = ("switch", "constrained")
BOOTSTRAP = "bootstrap"

Fraction = Annotated[float, Field(gt=0, lt=1)]


class GoldSettings(Section):
    types: tuple[str, ...] = ()  # the mention types that are names; by default all
    related: tuple[str, ...] = ()  # those that lenient scoring ignores
    documents: tuple[str, ...] = ()  # the ids to keep; by default all


class GoldConfig(GoldSettings):
    files: Distinct[LabelFile] = Field(min_length=1)
    development: tuple[str, ...] = ()
    source: str = ""


def _with_abstracts(corpora: dict[str, GoldConfig | None]) -> dict[str, GoldConfig | None]:
    if not corpora.get("abstracts"):
        raise ValueError("one gold corpus must be called `abstracts`")
    for name in corpora.keys() & {"noisy", "training", "training-only"}:
        raise ValueError(f"{name!r} names a corpus that the workflow makes; choose another name")
    return corpora


GoldCorpora = Annotated[dict[Name, GoldConfig | None], AfterValidator(_with_abstracts)]


class Curve(Section):
    fractions: Distinct[Fraction] = Field(default=(0.0625, 0.125, 0.25, 0.5), min_length=1)
    taggers: Distinct[Name] = Field(default=("hmm", "crf1"), min_length=1)
    seed: NonNegativeInt = 0


class GenesConfig(StudyConfig):
    kind: Literal["genes"]
    lists: Distinct[File] = Field(min_length=1)
    names: Distinct[File] = Field(min_length=1)
    source: str = ""
    abstracts: Distinct[File] = ()
    pubmed: PubmedSettings = PubmedSettings()
    gold: GoldCorpora
    taggers: Distinct[Name] = ("hmm", "crf1", "crf2", "crf2-no-syntax")
    combine: tuple[Name, Name] = ("hmm", "crf2")
    bootstrap: dict[str, Any] = {}
    curve: Curve = Curve()
    comparisons: dict[str, Pairs] = {
        "paper": (
            ("hmm", "crf2"),
            ("crf1", "crf2"),
            ("crf2", "crf2-no-syntax"),
            ("switch", "hmm"),
            ("switch", "crf2"),
        ),
        "new": (
            ("constrained", "crf2"),
            *((BOOTSTRAP, other) for other in ("hmm", "crf1", "crf2", *COMBINED)),
        ),
    }

    def tests(self) -> dict[str, GoldConfig]:
        return {name: gold for name, gold in self.gold.items() if gold}

    def experiments(self) -> list[str]:
        """TRAIN-TEST. As in the paper, the gold abstracts are also trained on for `papers`."""
        tests = self.tests()
        return [*(f"noisy-{name}" for name in tests), *["gold-papers"] * ("papers" in tests)]

    def combined(self) -> tuple[str, ...]:
        """The two taggers of `switch` and `constrained`, if the study trains both."""
        return self.combine if set(self.combine) <= set(self.taggers) else ()

    def files(self) -> list[str]:
        gold = [file for each in self.tests().values() for file in each.files]
        return [*self.lists, *self.names, *self.abstracts, *gold]

    def tagger_lists(self) -> dict[str, tuple[str, ...]]:
        return {"taggers": self.taggers, "curve.taggers": self.curve.taggers}

    def tagger_settings(self) -> dict[str, dict[str, Any]]:
        return {BOOTSTRAP: self.bootstrap | {"kind": BOOTSTRAP}} if self.bootstrap else {}

    def describe(self, **values: Any) -> Description:
        """A featured method that no comparison names is tested against each of the others."""
        featured = self.featured or (*self.taggers, *(self.combined() and COMBINED), BOOTSTRAP)
        named = {name for pairs in self.comparisons.values() for pair in pairs for name in pair}
        rest = [
            (method, other)
            for place, method in enumerate(featured)
            for other in featured
            if method not in named and (other in named or other in featured[:place])
        ]
        return super().describe(
            featured=featured,
            comparisons=self.comparisons | ({"other": rest} if rest else {}),
            development_documents=[i for gold in self.tests().values() for i in gold.development],
            **values,
        )
