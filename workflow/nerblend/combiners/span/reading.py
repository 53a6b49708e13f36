"""The two passes over the evidence. Neither uses a label of the text."""

import numpy as np

from nerblend.combiners.background import Background
from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.evidence import Columns, Evidence, group_of
from nerblend.combiners.span.reliability import habits
from nerblend.corpus import Corpus
from nerblend.corpus.selection import Selections

# The groups of evidence by which a system's own proposals are judged.
HABITS = {"form": ("shape",), "context": ("document", "neighbours", "boundaries")}


class Reading:
    """Candidates in their text. `votes` has a weight for each system."""

    def __init__(
        self,
        corpus: Corpus,
        candidates: Candidates,
        background: Background | None,
        votes: np.ndarray,
    ) -> None:
        self.candidates, self.votes = candidates, votes
        self.evidence = Evidence(corpus, candidates, background)
        self.selections = Selections(candidates.spans)
        self.share = candidates.proposed @ votes

    def without_words(self) -> Columns:
        return self.evidence.wordless_columns(self.share)

    def first_pass(self) -> Columns:
        """The evidence when each candidate is trusted as far as the votes go."""
        return self.evidence.columns(self.share, self.share)

    def second_pass(self, first: Columns, weights: dict[str, float]) -> Columns:
        """The evidence when each is trusted as far as the first pass found it probable."""
        belief, _ = self.selections.marginals(weighted_sum(first, weights))
        columns = self.evidence.columns(self.share, belief)
        for name, groups in HABITS.items():
            chosen = {n: column for n, column in first.items() if group_of(n) in groups}
            plausibility = weighted_sum(chosen, weights)
            columns[f"habits.{name}"] = habits(self.candidates.proposed, self.votes, plausibility)
        return columns


def weighted_sum(columns: Columns, weights: dict[str, float]) -> np.ndarray:
    return sum((weights[name] * column for name, column in columns.items()), np.zeros(1))
