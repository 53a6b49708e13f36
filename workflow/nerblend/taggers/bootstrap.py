"""A gene tagger that learns from gene lists and an organism's names, with no gold labels."""

from typing import Self

import numpy as np
from pydantic import Field

from nerblend.archive import State
from nerblend.corpus import Corpus, Scheme, Spans
from nerblend.errors import InputError
from nerblend.noisy.denoise import denoise
from nerblend.noisy.evidence import Evidence
from nerblend.noisy.gazetteer import Gazetteer
from nerblend.noisy.matching import TYPES, gene_spans, is_balanced, longest, over_tokens
from nerblend.noisy.terms import repeats
from nerblend.taggers.base import CrfSettings, Tagger, TaggerSettings
from nerblend.taggers.crf import Crf

SCHEME = Scheme("bioew", TYPES)
SPELLING = ("shape", "prefix3", "suffix2", "suffix3", "suffix4", "grams4", "pieces", "length")
CONTEXT = ("bias", "lower@-2..2", "brief@-1..1", "usually-before", "usually-after")
GAZETTEER = ("match", "role@-1..1", "role+lower@-1", "role+lower@1")
ABBREVIATIONS = ("long-form", "short-form", "defining")
TRAINING = {"scheme": SCHEME.name, "min_count": 2, "tolerance": 1e-3}


class BootstrapSettings(TaggerSettings):
    relabel: bool = True
    partial_labels: bool = True
    abbreviations: bool = True
    repeats: bool = True
    hidden_names: float = Field(default=0.2, ge=0, le=1)
    plausible: float = Field(default=0.05, ge=0, lt=1)
    c2: float = Field(default=1.0, gt=0)
    seed: int = Field(default=0, ge=0)


class Bootstrap(Tagger):
    settings: BootstrapSettings
    gazetteer: Gazetteer
    crf: Crf

    def fit(self, corpus: Corpus, spans: Spans, gazetteer: Gazetteer | None = None) -> Self:
        """`spans` come from gene lists. Without a gazetteer, they are the only names known."""
        if not len(spans):
            raise InputError("the corpus has no names to learn from; see `nerblend annotate`.")
        settings, strings = self.settings, spans.strings(corpus.words)
        self.gazetteer = gazetteer or Gazetteer.of(zip(strings, strings, strict=True))
        evidence = Evidence.gather(corpus, self.gazetteer)
        listed = gene_spans(spans.start, spans.end)
        names, doubtful = denoise(evidence, listed, settings.relabel, settings.abbreviations)
        allowed = SCHEME.encode(names, len(corpus))[:, None] == np.arange(len(SCHEME))
        allowed[doubtful & settings.partial_labels] = True
        # Every listed name is in the gazetteer. Hiding some teaches the CRF about unknown ones.
        draws = np.random.default_rng(settings.seed).random(len(self.gazetteer.status))
        columns = evidence.columns(hidden=draws < settings.hidden_names)
        features = SPELLING + CONTEXT + GAZETTEER + ABBREVIATIONS * settings.abbreviations
        crf = CrfSettings.parse(TRAINING | {"features": features, "c2": settings.c2})
        self.crf = Crf(crf, self.threads).fit(corpus, names, allowed, columns)
        return self

    def predict(self, corpus: Corpus, listed: Spans | None = None) -> Spans:
        """The CRF's names, then their other uses in the document that it does not rule out.

        `listed` holds the matches of the articles' own gene lists, which count like such uses.
        """
        evidence = Evidence.gather(corpus, self.gazetteer)
        columns = evidence.columns()
        inside = 1 - self.crf.marginals(corpus, columns)[:, 0]

        def plausible(spans: Spans) -> Spans:
            keep = over_tokens(np.minimum, inside[spans.tokens()], spans) > self.settings.plausible
            keep &= is_balanced(corpus, spans) & ~evidence.abbreviations.spans_a_definition(spans)
            return spans.take(keep)

        names = [plausible(self.crf.predict(corpus, columns=columns))]
        if self.settings.repeats:
            names.append(plausible(repeats(corpus, names[0])[0]))
        if listed is not None:
            names.append(plausible(listed))
        return longest(*names)

    def state(self) -> State:
        values = {"settings": self.settings.model_dump(), "gazetteer": self.gazetteer.status}
        return State.nest(values, {"crf": self.crf.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(BootstrapSettings.parse(state.values["settings"]))
        tagger.gazetteer = Gazetteer({k: v.strip() for k, v in state.values["gazetteer"].items()})
        tagger.crf = Crf.restore(state.part("crf"))
        return tagger
