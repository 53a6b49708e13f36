"""A vote on whole entities, among the systems that emit their type."""

import numpy as np

from nerblend.archive import State
from nerblend.combiners.base import Combiner, Outputs
from nerblend.combiners.span.candidates import Candidates
from nerblend.corpus import Corpus, Flags, Spans


class Majority(Combiner):
    """Keeps an entity that more than half of the systems that emit its type propose.

    Of two such entities that overlap, the one with the larger share stays, and then the earlier.
    """

    def __init__(self, method: str = "majority") -> None:
        super().__init__(method)

    def _fit(self, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags) -> None:
        self.types = [
            [found.types[i] for i in np.unique(found.type).tolist()] for found in outputs.values()
        ]

    def predict(self, corpus: Corpus, outputs: Outputs) -> Spans:
        return self.predict_with_confidence(corpus, outputs)[0]

    def predict_with_confidence(self, corpus: Corpus, outputs: Outputs) -> tuple[Spans, np.ndarray]:
        """The entities, and the share of its type's systems that proposed each."""
        candidates = Candidates.of(self.in_order(outputs))
        spans = candidates.spans
        emitted = np.array([[t in known for known in self.types] for t in spans.types], bool)
        emitted = emitted.reshape(-1, len(self.types)) | (candidates.counts > 0)
        share = candidates.proposed.sum(axis=1) / emitted.sum(axis=1)[spans.type]
        spans, share = spans.take(share > 0.5), share[share > 0.5]
        kept = spans.largest(np.unique(share, return_inverse=True)[1])
        return spans.take(kept), share[kept]

    def state(self) -> State:
        return State({"types": self.types}, {})

    def restore(self, state: State) -> None:
        self.types = [list(types) for types in state.values["types"]]
        if len(self.types) != len(self.systems):
            raise ValueError("its types do not fit its systems")
