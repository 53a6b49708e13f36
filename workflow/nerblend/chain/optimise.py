"""Limited-memory BFGS with a diagonal preconditioner."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numba import njit

MEMORY = 16
PATIENCE = 10  # iterations over which progress is measured
SUFFICIENT_DECREASE = 1e-4
BACKTRACKS = 20

Function = Callable[[np.ndarray], tuple[float, np.ndarray]]
Watcher = Callable[[int, float], bool | None]
Step = tuple[np.ndarray, np.ndarray, float]  # change of point, change of gradient, their product


@dataclass(frozen=True, eq=False)
class Minimum:
    point: np.ndarray
    loss: float
    iterations: int
    converged: bool


@njit(cache=True, fastmath=True)
def dot(left: np.ndarray, right: np.ndarray) -> float:
    """Unlike BLAS, this sums in double precision and in the same order on any number of cores."""
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@njit(cache=True, fastmath={"reassoc"})
def _add_and_dot(target: np.ndarray, factor: float, change: np.ndarray, other: np.ndarray) -> float:
    """Add `factor * change` to `target`, and return `dot(target, other)` from the same pass."""
    rounded, total = target.dtype.type(factor), 0.0
    for i in range(len(target)):
        target[i] += rounded * change[i]
        total += target[i] * other[i]
    return total


def _direction(gradient: np.ndarray, steps: deque[Step], scale: np.ndarray) -> np.ndarray:
    direction = -gradient
    if not steps:
        direction *= scale
        return direction / max(1.0, float(np.abs(direction).max(initial=0)))
    moves, turns, products = zip(*steps, strict=True)
    shares, along = [0.0] * len(steps), dot(moves[-1], direction)
    for i in reversed(range(len(steps))):
        shares[i] = along / products[i]
        along = _add_and_dot(direction, -shares[i], turns[i], moves[max(i - 1, 0)])
    direction *= scale
    direction *= products[-1] / dot(turns[-1], turns[-1] * scale)
    along = dot(turns[0], direction)
    for i in range(len(steps)):
        following = turns[min(i + 1, len(steps) - 1)]
        along = _add_and_dot(direction, shares[i] - along / products[i], moves[i], following)
    return direction


def minimise(
    function: Function,
    start: np.ndarray,
    curvature: np.ndarray | None = None,
    tolerance: float = 1e-4,
    max_iterations: int = 1000,
    watch: Watcher | None = None,
) -> Minimum:
    """Minimise `function`, which returns a loss and its gradient, from `start`.

    `curvature` is a guess at the Hessian's diagonal, up to a factor. The search has converged
    when ten iterations gain less than `tolerance` of the loss, or when rounding hides any
    further gain. `watch(iteration, loss)` may stop it by returning true.
    """
    point = start
    scale = np.ones_like(start) if curvature is None else (1 / curvature).astype(start.dtype)
    loss, gradient = function(point)
    steps: deque[Step] = deque(maxlen=MEMORY)
    losses = deque([loss], maxlen=PATIENCE + 1)
    for iteration in range(1, max_iterations + 1):
        moved = _direction(gradient, steps, scale)
        for _ in range(BACKTRACKS):
            new_point = point + moved
            new_loss, new_gradient = function(new_point)
            if new_loss < loss + SUFFICIENT_DECREASE * min(dot(gradient, moved), 0):
                break
            moved *= 0.3
        else:
            if not steps:
                return Minimum(point, loss, iteration - 1, bool(np.isfinite(new_loss)))
            steps.clear()
            continue
        turned = new_gradient - gradient
        if (product := dot(moved, turned)) > 0:  # partial labels make the loss non-convex
            steps.append((moved, turned, product))
        point, loss, gradient = new_point, new_loss, new_gradient
        losses.append(loss)
        settled = len(losses) > PATIENCE and losses[0] - loss <= tolerance * abs(loss)
        if (watch is not None and watch(iteration, loss)) or settled:
            return Minimum(point, loss, iteration, True)
    return Minimum(point, loss, max_iterations, False)
