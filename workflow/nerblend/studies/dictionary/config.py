"""The config of a dictionary study. config/README.md explains each key."""

from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from nerblend.studies.config import (
    Distinct,
    File,
    LabelFile,
    Name,
    Reading,
    Section,
    StudyConfig,
    with_reading,
)
from nerblend.studies.description import Description
from nerblend.studies.genes.config import BOOTSTRAP, Fraction

MATCHING, SWITCH, WITH_OTHER_NAMES = "matching", "switch", "bootstrap-other-names"


class Curves(Section):
    fractions: Distinct[Fraction] = (0.125, 0.25, 0.5)  # of the dictionary
    gold_documents: Distinct[PositiveInt] = (10, 30, 100, 300)
    gold_tagger: Name = "crf-document"
    seed: NonNegativeInt = 0


class DictionaryConfig(StudyConfig):
    kind: Literal["dictionary"]
    dictionary: File
    type: str | None = None
    other_names: File | None = None
    text: Distinct[LabelFile] = Field(min_length=1)
    test: LabelFile
    reading: Reading = {}
    taggers: tuple[Name, Name] = ("hmm", "crf2-no-syntax")
    bootstrap: dict[str, Any] = {}
    curves: Curves = Curves()
    note: str = ""

    def bootstrapped(self) -> tuple[str, ...]:
        return (BOOTSTRAP, WITH_OTHER_NAMES) if self.other_names else (BOOTSTRAP,)

    def corpora(self) -> dict[str, list[str]]:
        files = {"text": self.text, "test": (self.test,)}
        return {name: [with_reading(f, self.reading) for f in each] for name, each in files.items()}

    def files(self) -> list[str]:
        return [*filter(None, [self.dictionary, self.other_names]), *self.text, self.test]

    def tagger_lists(self) -> dict[str, tuple[str, ...]]:
        return {"taggers": self.taggers, "curves.gold_tagger": (self.curves.gold_tagger,)}

    def tagger_settings(self) -> dict[str, dict[str, Any]]:
        return {BOOTSTRAP: self.bootstrap | {"kind": BOOTSTRAP}} if self.bootstrap else {}

    def describe(self, **values: Any) -> Description:
        hmm, crf = self.taggers
        simple = (MATCHING, hmm, crf, SWITCH)
        return super().describe(
            featured=self.featured or (*simple, *self.bootstrapped()),
            comparisons={
                "paper": (
                    (hmm, crf),
                    (SWITCH, hmm),
                    (SWITCH, crf),
                    (hmm, MATCHING),
                    (crf, MATCHING),
                ),
                "new": (
                    *((ours, other) for ours in self.bootstrapped() for other in simple),
                    (WITH_OTHER_NAMES, BOOTSTRAP),
                ),
            },
            note=self.note,
            **values,
        )
