"""What every tagger offers, and the settings that they share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_type_hints

import numpy as np
from pydantic import Field, model_validator

from nerblend.archive import State
from nerblend.corpus import Corpus, Mentions, Scheme, SchemeName, Spans
from nerblend.errors import InputError
from nerblend.settings import Settings

MAX_LABELS = {1: 601, 2: 161}  # by order; the work grows with the square or cube of the labels


class TaggerSettings(Settings):
    syntax: bool = False  # whether the workflow must parse the text first


class FeatureSettings(TaggerSettings):
    features: tuple[str, ...] = Field(min_length=1)
    min_count: int = Field(1, ge=1)
    scheme: SchemeName = "iob2"


class CrfSettings(FeatureSettings):
    order: Literal[1, 2] = 1
    engine: Literal["native", "crfsuite"] = "native"
    algorithm: Literal["lbfgs", "ap", "pa"] = "lbfgs"
    c2: float = Field(1.0, gt=0)
    all_labels: bool = False  # weigh an attribute for every label, not only those seen with it
    tolerance: float = Field(1e-4, ge=0)
    max_iterations: int = Field(1000, ge=1)

    @model_validator(mode="after")
    def _engine_can(self) -> Self:
        if self.engine == "crfsuite" and self.order == 2:
            raise ValueError("the crfsuite engine trains first-order models only")
        if self.engine == "native" and self.algorithm != "lbfgs":
            raise ValueError(f"the algorithm {self.algorithm} needs the crfsuite engine")
        return self


def scheme_for(name: SchemeName, spans: Spans, order: int = 1) -> Scheme:
    scheme = Scheme(name, spans.types)
    if len(scheme) > MAX_LABELS[order]:
        raise InputError(
            f"{len(spans.types)} entity types make {len(scheme)} labels, over the limit of "
            f"{MAX_LABELS[order]} for a model of order {order}. Choose some with --types."
        )
    return scheme


def stored_scheme(name: SchemeName, state: State, order: int = 1) -> Scheme:
    scheme = Scheme(name, state.strings("types"))
    if len(scheme) > MAX_LABELS[order]:
        raise ValueError(f"it has {len(scheme):,} labels")
    return scheme


class Tagged(NamedTuple):
    """What a tagger found in a text, and the probability that each is right, or NaN."""

    corpus: Corpus
    mentions: Mentions
    confidence: np.ndarray


class Tagger(ABC):
    """Finds entities among tokens. One that does not learn needs only `predict`.

    A subclass declares its settings by the type of `settings`. One that learns adds `fit`,
    and `state` and `restore` to save what it learnt.
    """

    settings: TaggerSettings
    # If its settings name code to run, a model file must not hold them. Such a tagger is made
    # from the user's config, and `resume` takes the place of `restore`.
    runs_code: ClassVar[bool] = False

    def __init__(self, settings: TaggerSettings, threads: int = 1) -> None:
        self.settings, self.threads = settings, threads

    @classmethod
    def configure(cls, values: Mapping[str, Any], threads: int = 1) -> Self:
        """An untrained tagger, from the settings in a config."""
        return cls(get_type_hints(cls)["settings"].parse(values), threads)

    @property
    def learns(self) -> bool:
        return type(self).fit is not Tagger.fit

    def files(self) -> list[Path]:
        """The files and folders that it reads. The workflow reruns it when one changes."""
        return []

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        return self

    @abstractmethod
    def predict(self, corpus: Corpus) -> Spans: ...

    def predict_with_confidence(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        """The entities, and the probability that each is right: NaN if the tagger cannot say."""
        found = self.predict(corpus)
        return found, np.full(len(found), np.nan)

    def tag(self, corpus: Corpus, confidence: bool = False) -> Tagged:
        """The entities by characters. Confidences may cost time, so they must be asked for."""
        if confidence:
            spans, probability = self.predict_with_confidence(corpus)
        else:
            spans = self.predict(corpus)
            probability = np.full(len(spans), np.nan)
        return Tagged(corpus, corpus.mentions(spans), probability)

    def state(self) -> State:
        return State(
            {} if self.runs_code else {"settings": self.settings.model_dump(mode="json")}, {}
        )

    def resume(self, state: State) -> None:
        return

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls.configure(state.values["settings"])
