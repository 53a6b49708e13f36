"""The one chain model: lattices, inference and training. It knows nothing of text or files."""

from nerblend.chain.inference import ChainError, marginals, viterbi
from nerblend.chain.lattice import Lattice
from nerblend.chain.scores import Design, Scores
from nerblend.chain.training import Objective, Weights, fit

__all__ = [
    "ChainError",
    "Design",
    "Lattice",
    "Objective",
    "Scores",
    "Weights",
    "fit",
    "marginals",
    "viterbi",
]
