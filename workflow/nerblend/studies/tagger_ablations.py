"""What a tagger of several parts loses without each."""

from collections.abc import Collection, Iterator
from copy import copy

from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.errors import InputError
from nerblend.evaluation.scores import totals
from nerblend.features.extract import templates
from nerblend.features.syntax import SYNTAX
from nerblend.taggers.base import CrfSettings, Tagger
from nerblend.taggers.crf import Crf
from nerblend.taggers.document.tagger import DocumentTagger
from nerblend.taggers.ensemble import Ensemble, EnsembleSettings

WITHOUT_EVIDENCE = {
    "document": "no other mentions",
    "abbreviations": "no definitions",
    "training": "no training names",
    "spelling": "no spelling",
}


def _variants(full: EnsembleSettings) -> dict[str, dict[str, object]]:
    def without(names: Collection[str]) -> tuple[CrfSettings, ...]:
        def kept(feature: str) -> bool:
            return not any(name in names for name, _ in templates([feature])[0])

        return tuple(
            member.model_copy(update={"features": tuple(filter(kept, member.features))})
            for member in full.members
        )

    return {
        "full": {},
        "first member alone": {"members": full.members[:1]},
        "no backward scheme": {"members": tuple(m for m in full.members if m.scheme != "ioe2")},
        "no second order": {
            "members": tuple(m.model_copy(update={"order": 1}) for m in full.members)
        },
        "no syntax": {"members": without(SYNTAX)},
        "no abbreviation features": {"members": without({"defining", "expansion"})},
        "no document consistency": {"members": without({"followers"}), "consistency": 0.0},
    }


def _of_ensemble(full: Ensemble, corpus: Corpus, spans: Spans) -> Iterator[tuple[str, Tagger]]:
    """Variants share the members that they leave unchanged."""
    shared = {member: Crf(member).fit(corpus, spans) for member in full.settings.members}
    for variant, changes in _variants(full.settings).items():
        tagger = Ensemble(full.settings.model_copy(update=changes))
        tagger.members = [shared.get(m.settings) or m.fit(corpus, spans) for m in tagger.members]
        if tagger.members:
            yield variant, tagger


def _of_document(
    full: DocumentTagger, corpus: Corpus, spans: Spans
) -> Iterator[tuple[str, Tagger]]:
    """Variants share the CRF, and differ in the evidence that the trees get."""
    folds, evidence = full.fit_crf(corpus, spans), full.settings.evidence
    yield "full", full.fit_reranker(folds)
    yield "CRF alone", full.crf
    for group in evidence:
        tagger, others = copy(full), tuple(each for each in evidence if each != group)
        tagger.settings = full.settings.model_copy(update={"evidence": others})
        yield WITHOUT_EVIDENCE[group], tagger.fit_reranker(folds)


def tagger_ablations(
    name: str, full: Tagger, training: tuple[Corpus, Spans], test: tuple[Corpus, Mentions]
) -> Iterator[tuple[object, ...]]:
    """Rows of the ablations table, for an untrained tagger."""
    if isinstance(full, DocumentTagger):
        variants = _of_document(full, *training)
    elif isinstance(full, Ensemble):
        variants = _of_ensemble(full, *training)
    else:
        raise InputError("only taggers of the kinds `document` and `ensemble` have ablations.")
    for variant, tagger in variants:
        found = test[0].mentions(tagger.predict(test[0]))
        yield name, variant, "all", *totals(test[1], found).values()
