"""What an ensemble tagger loses without each of its parts."""

from collections.abc import Collection, Iterator

from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.evaluation.scores import totals
from nerblend.features.extract import templates
from nerblend.features.syntax import SYNTAX
from nerblend.taggers.base import CrfSettings
from nerblend.taggers.crf import Crf
from nerblend.taggers.ensemble import Ensemble, EnsembleSettings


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


def tagger_ablations(
    name: str, full: EnsembleSettings, training: tuple[Corpus, Spans], test: tuple[Corpus, Mentions]
) -> Iterator[tuple[object, ...]]:
    """Rows of the ablations table. Variants share the members that they leave unchanged."""
    shared = {member: Crf(member).fit(*training) for member in full.members}
    for variant, changes in _variants(full).items():
        tagger = Ensemble(full.model_copy(update=changes))
        tagger.members = [shared.get(m.settings) or m.fit(*training) for m in tagger.members]
        if tagger.members:
            found = test[0].mentions(tagger.predict(test[0]))
            yield name, variant, "all", *totals(test[1], found).values()
