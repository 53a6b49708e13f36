"""A tagger that learns from a dictionary or from articles' gene lists, with no gold labels."""

import logging
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import Field

from nerblend.archive import State
from nerblend.corpus import Column, Corpus, Spans
from nerblend.errors import InputError
from nerblend.features.extract import Columns
from nerblend.noisy.abbreviations import other_uses
from nerblend.noisy.denoise import Estimate, allowed_labels, follow_abbreviations
from nerblend.noisy.dictionary import UNKNOWN, Dictionary
from nerblend.noisy.gazetteer import Gazetteer, GeneNames, Matches
from nerblend.noisy.list_estimates import from_lists
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import is_balanced, longest, over_tokens, typed
from nerblend.taggers.base import CrfSettings, Tagger, TaggerSettings, scheme_for
from nerblend.taggers.confidence import confidences
from nerblend.taggers.crf import Crf

SPELLING = ("shape", "prefix3", "suffix2", "suffix3", "suffix4", "grams4", "pieces", "length")
CONTEXT = ("bias", "lower@-2..2", "brief@-1..1", "usually-before", "usually-after")
GAZETTEER = ("match", "role@-1..1", "role+lower@-1", "role+lower@1")
ABBREVIATIONS = ("long-form", "short-form", "defining")
TRAINING = {"scheme": "bioew", "min_count": 2, "tolerance": 1e-3}

HIDDEN_GENES, HIDDEN_NAMES = 0.2, 0.55  # shares of the names, when the settings give none
UNTYPED_NAMES = 0.3  # the share of the typed names that training shows as other names
GENE_CAUTION = 0.4
ENOUGH_TOKENS = 100_000

log = logging.getLogger(__name__)


class BootstrapSettings(TaggerSettings):
    relabel: bool = True
    partial_labels: bool = True
    abbreviations: bool = True
    repeats: bool = True
    hidden_names: float | None = Field(default=None, ge=0, le=1)
    plausible: float = Field(default=0.15, ge=0, lt=1)
    c2: float = Field(default=1.0, gt=0)
    seed: int = Field(default=0, ge=0)


class Bootstrap(Tagger):
    settings: BootstrapSettings
    gazetteer: Gazetteer
    misleading: tuple[str, ...] = ()  # a dictionary's names that are common words in the text
    crf: Crf

    def fit(self, corpus: Corpus, spans: Spans, gazetteer: GeneNames | None = None) -> Self:
        """`spans` come from gene lists. Without a gazetteer, they are the only names known."""
        if not len(spans):
            raise InputError("the corpus has no names to learn from; see `nerblend annotate`.")
        strings = spans.strings(corpus.words)
        self.gazetteer = gazetteer or GeneNames.of(zip(strings, strings, strict=True))
        text = MatchedText.of(corpus, self.gazetteer)
        estimate = from_lists(text, spans, self.settings.relabel)
        return self._train(text, estimate, self._shown(text.matches, HIDDEN_GENES), GENE_CAUTION)

    def fit_dictionary(self, corpus: Corpus, dictionary: Dictionary) -> Self:
        """Learn from unlabelled text."""
        from nerblend.noisy.discovery import Discovery  # scikit-learn is slow to import

        self.gazetteer, text = dictionary, MatchedText.of(corpus, dictionary)
        dictionary.check(longest(dictionary.typed(text.matches)), corpus)
        found = Discovery(text, dictionary, self.settings.relabel, self.settings.seed)
        self.misleading, estimate = tuple(found.misleading_names()), found.estimate()
        found.report()
        if not len(estimate.names):
            raise InputError(
                "the only names of the dictionary that occur in the text are common words "
                f"({', '.join(self.misleading[:5])}). Give more text, or a dictionary for it."
            )
        shown = self._shown(text.matches, HIDDEN_NAMES / found.coverage * found.learns)
        if found.is_other_name.any():
            shown = _partly_untyped(shown, self._draws(1)[shown.name] < UNTYPED_NAMES)
        return self._train(text, estimate, shown, _caution(len(corpus) * found.learns, found.gaps))

    def _draws(self, row: int) -> np.ndarray:
        """A random number for each name."""
        shape = (row + 1, len(self.gazetteer.status))
        return np.random.default_rng(self.settings.seed).random(shape)[row]

    def _shown(self, matches: Matches, default: float) -> Matches:
        """Hiding some names from the CRF's features teaches it to find unknown ones."""
        share = default if self.settings.hidden_names is None else self.settings.hidden_names
        return matches.take(self._draws(0)[matches.name] >= share)

    def _train(self, text: MatchedText, estimate: Estimate, shown: Matches, caution: float) -> Self:
        """`caution` is added to the log odds of the label O."""
        settings = self.settings
        if settings.abbreviations:
            estimate = follow_abbreviations(text, estimate)
        scheme = scheme_for("bioew", estimate.names)
        allowed = allowed_labels(estimate, scheme, settings.partial_labels)
        features = SPELLING + CONTEXT + GAZETTEER + ABBREVIATIONS * settings.abbreviations
        crf = CrfSettings.parse(TRAINING | {"features": features, "c2": settings.c2})
        self.crf = Crf(crf, self.threads)
        self.crf.fit(text.corpus, estimate.names, allowed, text.columns(shown))
        self.crf.model.transitions[:, 0] += caution
        return self

    def predict(self, corpus: Corpus, listed: Spans | None = None) -> Spans:
        """The CRF's names, then their other uses in the document that it does not rule out.

        `listed` holds the matches of the articles' own gene lists, which count like such uses.
        A dictionary's typed names are added unless they mislead.
        """
        return self._predict(corpus, listed)[0]

    def predict_with_confidence(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        """The confidence is the CRF's, so it can be low for a name that was added to its own."""
        names, columns = self._predict(corpus, None)
        model = self.crf.model
        return names, confidences(model, model.scores(corpus, columns), corpus, names)

    def _predict(self, corpus: Corpus, listed: Spans | None) -> tuple[Spans, Columns]:
        text = MatchedText.of(corpus, self.gazetteer)
        defined, columns = text.abbreviations, text.columns(text.matches)
        inside = 1 - self.crf.marginals(corpus, columns)[:, 0]

        def plausible(spans: Spans) -> Spans:
            keep = over_tokens(np.minimum, inside[spans.tokens()], spans) > self.settings.plausible
            keep &= is_balanced(corpus, spans) & ~defined.spans_a_definition(spans)
            return spans.take(keep)

        names = plausible(self.crf.predict(corpus, columns=columns))
        if isinstance(self.gazetteer, Dictionary):
            known = self.gazetteer.typed(text.matches)
            misleading = set(self.misleading)
            stands = [name not in misleading for name in known.strings(corpus.words)]
            names = longest(known.take(np.array(stands, bool)), names)
        if self.settings.repeats:
            uses, source = other_uses(corpus, names)
            names = longest(names, plausible(typed(uses, names.type[source], names.types)))
        if isinstance(self.gazetteer, Dictionary) and self.settings.abbreviations:
            names = longest(defined.of_names(names), names)
        return (names if listed is None else longest(names, plausible(listed))), columns

    def state(self) -> State:
        values: dict[str, Any] = {
            "settings": self.settings.model_dump(),
            "gazetteer": self.gazetteer.status,
        }
        if isinstance(self.gazetteer, Dictionary):
            values |= {"types": self.gazetteer.types, "misleading": self.misleading}
        return State.nest(values, {"crf": self.crf.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(BootstrapSettings.parse(state.values["settings"]))
        if "types" in state.values:
            tagger.gazetteer = Dictionary.restore(state.values["gazetteer"], state.strings("types"))
            tagger.misleading = state.strings("misleading")
        else:
            status = state.values["gazetteer"]
            tagger.gazetteer = GeneNames({name: each.strip() for name, each in status.items()})
        tagger.crf = Crf.restore(state.part("crf"))
        return tagger


def _caution(tokens: int, gaps: float) -> float:
    """For a dictionary. Its labels lack some names, so a well-trained CRF finds too few.

    One that has seen little text, or whose dictionary has few gaps, must be surer before it adds
    to the matches.
    """
    return -0.6 * (1 + float(np.log(max(min(tokens / ENOUGH_TOKENS, 1) * gaps, 0.01))))


def _partly_untyped(matches: Matches, chosen: np.ndarray) -> Matches:
    """Names of unknown type in new text then get their types from spelling and context."""
    untyped = matches.kind.map(lambda kind: f"{UNKNOWN} {kind.partition(' ')[2]}")
    both = Column.concatenate([matches.kind, untyped])
    return replace(matches, kind=both.take(np.arange(len(chosen)) + len(chosen) * chosen))
