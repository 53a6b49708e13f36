"""Judge a system by its proposals: one whose names are often malformed tends to be the weaker."""

import numpy as np

from nerblend.combiners.span.candidates import Candidates, Features, group_of
from nerblend.combiners.span.votes import Reliability

GROUPS = {"shape": ("shape",), "context": ("document", "neighbours", "boundaries")}
RIDGE = 50.0


def proposer_features(
    candidates: Candidates, reliability: Reliability, features: Features, weights: dict[str, float]
) -> Features:
    """For each candidate, how much better its systems' proposals score on the text than others'."""
    distinct, copy_of, _ = candidates.distinct_systems
    proposed, vote = candidates.proposed[:, distinct], np.bincount(copy_of, reliability.vote[-1])
    vote = vote * proposed.any(axis=0)
    design = np.column_stack([proposed, np.ones(len(proposed))])
    gram = design.T @ design + RIDGE * np.eye(len(design.T))
    judged = {}
    for name, groups in GROUPS.items():
        terms = (weights.get(n, 0.0) * f for n, f in features.items() if group_of(n) in groups)
        score = sum(terms, np.zeros(len(proposed)))
        effect = np.linalg.solve(gram, (score - score.sum() / max(len(score), 1)) @ design)[:-1]
        effect -= vote / max(vote.sum(), 1e-9) * effect.sum()
        judged[f"proposers.{name}"] = proposed @ effect
    return judged
