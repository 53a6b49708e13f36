import numpy as np

from nerblend.chain import Design, Lattice, Objective, Weights, fit, marginals, viterbi


def command() -> None:
    """Fill the cache of compiled code, by training and applying a model of two tokens.

    \b
    Example:
      nerblend step compile
    """
    both, starts = np.arange(2), np.array([0, 2])
    lattice = Lattice.first_order(np.ones((2, 2), bool))
    design = Design(both[:, None], np.arange(3), both, 2)
    weights = Weights(both, both, both, both[:0], both[:0])
    for dtype in (np.float32, np.float64):
        parameters = fit(Objective(lattice, design, weights, starts, both, 1.0, dtype)).point
    scores = design.scores(weights.of_attributes(parameters, lattice, design.size))
    for infer in (viterbi, marginals):
        infer(lattice, weights.of_edges(parameters, lattice), scores, starts)
