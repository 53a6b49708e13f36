"""All that a fitted `span` model knows, and the scores that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nerblend.combiners.span.candidates import Candidates, Features
from nerblend.combiners.span.votes import Reliability, weighted_sum
from nerblend.corpus import Column


@dataclass(frozen=True, eq=False)
class Parameters:
    """Each array has a row for each of `types`, then one for any other, and a column a system."""

    types: tuple[str, ...]
    reliability: Reliability
    first_weights: dict[str, float]  # of a first pass, whose probabilities the features then use
    weights: dict[str, float]
    reads_words: bool
    tagger_share: np.ndarray  # of each type's scores; 0 without a training corpus
    # The rest comes from labelled documents.
    labelled: bool
    proposal: np.ndarray  # added to the score of a candidate that the system proposes
    silence: np.ndarray  # added where the system proposes nothing
    lexicon: dict[str, dict[str, float]]  # for each key of the text features, its values' weights

    @property
    def final_tagger_share(self) -> np.ndarray:
        """`tagger_share`, as labelled documents have moved it."""
        return self.tagger_share + (self.tagger_share > 0) * self.weights.get("tagger.gap", 0.0)

    def for_types(self, types: Sequence[str]) -> "Parameters":
        number = {name: i for i, name in enumerate(self.types)}
        rows = [*(number.get(name, -1) for name in types), -1]
        return replace(
            self,
            types=tuple(types),
            reliability=Reliability(*(each[rows] for each in self.reliability)),
            tagger_share=self.tagger_share[rows],
            proposal=self.proposal[rows],
            silence=self.silence[rows],
        )

    def scores(
        self, candidates: Candidates, features: Features, keys: dict[str, Column]
    ) -> np.ndarray:
        """Each candidate's log odds against there being no entity on its tokens."""
        kind = candidates.spans.type
        scores = weighted_sum(features, self.weights)
        scores += np.einsum("ij,ij->i", candidates.proposed, self.proposal[kind])
        scores += np.einsum("ij,ij->i", candidates.silent, self.silence[kind])
        for name, key in keys.items():
            weights = self.lexicon.get(name, {})
            scores += np.array([weights.get(value, 0.0) for value in key.values])[key.ids]
        return scores
