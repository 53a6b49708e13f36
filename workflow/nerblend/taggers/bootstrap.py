"""A tagger that learns from a dictionary, articles' gene lists or both, with no gold labels."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

import numpy as np
from pydantic import Field

from nerblend.archive import State
from nerblend.corpus import Column, Corpus, Integers, Spans
from nerblend.errors import InputError
from nerblend.features.agreement import joined
from nerblend.features.extract import Columns
from nerblend.noisy.abbreviations import other_uses
from nerblend.noisy.denoise import Estimate, allowed_labels, follow_abbreviations, merged
from nerblend.noisy.dictionary import UNKNOWN, Dictionary
from nerblend.noisy.gazetteer import GeneNames, Matches
from nerblend.noisy.list_estimates import from_lists
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import GENE, among, is_balanced, longest, means, over_tokens, typed
from nerblend.noisy.notation import cell_lines, references, with_series
from nerblend.noisy.phrases import plain_form
from nerblend.taggers.base import CrfSettings, Tagger, TaggerSettings, scheme_for
from nerblend.taggers.confidence import confidences
from nerblend.taggers.crf import Crf

SPELLING = ("shape", "prefix3", "suffix2", "suffix3", "suffix4", "grams4", "pieces", "length")
DOCUMENT = ("usually-before", "usually-after", "ever-before", "ever-after")
CONTEXT = ("bias", "lower@-2..2", "brief@-1..1", *DOCUMENT)
GAZETTEER = ("match", "role@-1..1", "role+lower@-1", "role+lower@1")
ABBREVIATIONS = ("long-form", "short-form", "defining")
TRAINING = {"scheme": "bioew", "min_count": 2, "tolerance": 1e-3}

HIDDEN_GENES, HIDDEN_NAMES = 0.1, 0.55  # shares of the names, when the settings give none
UNTYPED_NAMES = 0.3  # the share of the typed names that training shows as other names
GENE_CAUTION = 0.2
LIKELY_NAME = 0.4  # the least mean probability over a name's uses in a document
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


@dataclass(frozen=True, eq=False)
class _Evidence:
    """What gene lists, or a dictionary, give the CRF to learn from."""

    text: MatchedText
    estimate: Estimate
    shown: Matches  # the matches that its features see
    caution: float  # taken from the log odds of a token's lying in a name of these types


class Bootstrap(Tagger):
    settings: BootstrapSettings
    genes: GeneNames | None = None
    dictionary: Dictionary | None = None
    misleading: tuple[str, ...] = ()  # the dictionary's common words, in their `plain_form`
    crf: Crf

    def fit(
        self,
        corpus: Corpus,
        spans: Spans,
        gazetteer: GeneNames | None = None,
        dictionary: Dictionary | None = None,
    ) -> Self:
        """`spans` come from gene lists. Without a gazetteer, they are the only genes known."""
        if not len(spans):
            raise InputError("the corpus has no names to learn from; see `nerblend annotate`.")
        strings = spans.strings(corpus.words)
        self.genes = gazetteer or GeneNames.of(zip(strings, strings, strict=True))
        self.dictionary = dictionary
        text = MatchedText.of(corpus, self.genes)
        estimate = from_lists(text, spans, self.settings.relabel)
        lists = _Evidence(text, estimate, self._shown(text, HIDDEN_GENES), GENE_CAUTION)
        return self._train([lists, *([self._discover(corpus, dictionary)] if dictionary else [])])

    def fit_dictionary(self, corpus: Corpus, dictionary: Dictionary) -> Self:
        """Learn from unlabelled text."""
        self.genes, self.dictionary = None, dictionary
        return self._train([self._discover(corpus, dictionary)])

    def _discover(self, corpus: Corpus, dictionary: Dictionary) -> _Evidence:
        from nerblend.noisy.discovery import Discovery  # scikit-learn is slow to import

        text = MatchedText.of(corpus, dictionary)
        dictionary.check(longest(dictionary.typed(text.matches)), corpus)
        found = Discovery(text, dictionary, self.settings.relabel, self.settings.seed)
        self.misleading, estimate = tuple(found.misleading_names()), found.estimate()
        found.report()
        if not len(estimate.names):
            raise InputError(
                "the only names of the dictionary in the text are among its common words "
                f"({', '.join(self.misleading[:5])}). Give more text, or a dictionary for it."
            )
        shown = self._shown(text, HIDDEN_NAMES / found.coverage * found.learns)
        if found.is_other_name.any():
            shown = _partly_untyped(shown, self._draws(1, shown.name) < UNTYPED_NAMES)
        caution = _caution(len(corpus) * found.learns, found.gaps / found.coverage)
        return _Evidence(text, estimate, shown, caution)

    def _draws(self, stream: int, keys: Integers) -> np.ndarray:
        """Random numbers, equal where the keys are."""
        number = np.unique(keys, return_inverse=True)[1]
        return np.random.default_rng([self.settings.seed, stream]).random(len(keys))[number]

    def _shown(self, text: MatchedText, default: float) -> Matches:
        """Hiding names from the CRF's features teaches it to find unknown ones.

        Each document hides its own, so a frequent name is met both known and unknown.
        """
        share = default if self.settings.hidden_names is None else self.settings.hidden_names
        matches, documents = text.matches, len(text.corpus.document_ids)
        keys = matches.name * documents + text.corpus.document_of[matches.spans.start]
        return matches.take(self._draws(0, keys) >= share)

    def _train(self, sources: Sequence[_Evidence]) -> Self:
        settings, text = self.settings, sources[0].text
        estimates = [
            follow_abbreviations(each.text, each.estimate)
            if settings.abbreviations
            else each.estimate
            for each in sources
        ]
        estimate = reduce(merged, estimates)
        scheme = scheme_for("bioew", estimate.names)
        allowed = allowed_labels(estimate, scheme, settings.partial_labels)
        features = SPELLING + CONTEXT + GAZETTEER + ABBREVIATIONS * settings.abbreviations
        crf = CrfSettings.parse(TRAINING | {"features": features, "c2": settings.c2})
        columns = text.columns(Matches.joined([each.shown for each in sources]))
        self.crf = Crf(crf, self.threads).fit(text.corpus, estimate.names, allowed, columns)
        caution = {kind: s.caution for s in sources[::-1] for kind in s.estimate.names.types}
        by_type = np.array([*(caution[kind] for kind in scheme.types), 0])
        self.crf.model.transitions[:] -= by_type[scheme.type_of]
        return self

    def predict(self, corpus: Corpus, listed: Spans | None = None) -> Spans:
        """The CRF's names that hold up over their uses in the document, at all plausible uses.

        `listed` holds the matches of the articles' own gene lists; the plausible ones are added.
        A dictionary's typed names are added unless they mislead.
        """
        return self._predict(corpus, listed)[0]

    def predict_with_confidence(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        """The confidence is the CRF's, so it can be low for a name that was added to its own."""
        names, columns = self._predict(corpus, None)
        model = self.crf.model
        return names, confidences(model, model.scores(corpus, columns), corpus, names)

    def _predict(self, corpus: Corpus, listed: Spans | None) -> tuple[Spans, Columns]:
        texts = [MatchedText.of(corpus, each) for each in (self.genes, self.dictionary) if each]
        defined = texts[0].abbreviations
        columns = texts[0].columns(Matches.joined([text.matches for text in texts]))
        inside = 1 - self.crf.marginals(corpus, columns)[:, 0]
        inside[references(corpus)] = 0

        def chance(spans: Spans) -> np.ndarray:
            return over_tokens(np.minimum, inside[spans.tokens()], spans)

        def plausible(spans: Spans) -> Spans:
            keep = (chance(spans) > self.settings.plausible) & is_balanced(corpus, spans)
            return spans.take(keep & ~defined.spans_a_definition(spans))

        names = plausible(self.crf.predict(corpus, columns=columns))
        if self.settings.repeats:
            # In a long document some use of a word will look like a name, so all its uses decide.
            uses, source = other_uses(corpus, names)
            uses = typed(uses, names.type[source], names.types)
            is_free = among(uses, longest(names, uses))
            uses, source = uses.take(is_free), source[is_free]
            uses = plausible(uses.take(means(source, chance(uses)) > LIKELY_NAME))
            names = longest(names.take(among(names, uses)), uses)
        if self.genes:
            is_gene = names.found_in(names.with_types(GENE))
            names = names.take(~(is_gene & cell_lines(corpus, names, texts[0].matches)))
        if self.dictionary:
            names = self._with_dictionary(texts[-1], self.dictionary, names)
        if listed is not None:
            names = longest(names, plausible(listed))
        return with_series(corpus, names), columns

    def _with_dictionary(self, text: MatchedText, dictionary: Dictionary, names: Spans) -> Spans:
        """Add its names but for common words, and let short forms follow their long forms."""
        known, misleading = dictionary.typed(text.matches), set(self.misleading)
        names = joined(known, names)
        stands = [n not in misleading for n in names.strings(text.corpus.words.map(plain_form))]
        names = longest(names.take(np.array(stands, bool)))
        if not self.settings.abbreviations:
            return names
        names = longest(text.abbreviations.of_names(names), names)
        is_other = among(names, text.abbreviations.of_others(names)) & ~among(names, known)
        if self.genes:  # a gene's symbol often stands for a mere description
            is_other &= ~names.found_in(names.with_types(GENE))
        return names.take(~is_other)

    def state(self) -> State:
        values: dict[str, Any] = {"settings": self.settings.model_dump()}
        if self.genes:
            values["gazetteer"] = self.genes.status
        if self.dictionary:
            values["dictionary"] = self.dictionary.status
            values |= {"types": self.dictionary.types, "misleading": self.misleading}
        return State.nest(values, {"crf": self.crf.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        values = state.values
        tagger = cls(BootstrapSettings.parse(values["settings"]))
        if "types" in values:
            tagger.dictionary = Dictionary.restore(values["dictionary"], state.strings("types"))
            tagger.misleading = state.strings("misleading")
        if "gazetteer" in values or not tagger.dictionary:
            tagger.genes = GeneNames({k: each.strip() for k, each in values["gazetteer"].items()})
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
