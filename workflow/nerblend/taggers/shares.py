"""A CRF's marginals in a form that no longer depends on its label scheme."""

from typing import NamedTuple

import numpy as np

from nerblend.corpus import Integers, Scheme, Spans
from nerblend.corpus.selection import Selections


class Shares(NamedTuple):
    """By token and type: the chance of being in an entity, and of continuing the last token's.

    An entity is taken to grow token by token, which gives every span a probability.
    """

    inside: np.ndarray
    continuing: np.ndarray

    @classmethod
    def of(cls, marginals: np.ndarray, scheme: Scheme, sentence_starts: Integers) -> "Shares":
        by_role = marginals[:, 1:].reshape(len(marginals), len(scheme.types), len(scheme.roles))
        inside, inner = by_role.sum(axis=2), by_role[:, :, 0]
        if scheme.name == "categories":
            continuing = np.minimum(inside, np.roll(inside, 1, axis=0))
        elif scheme.name == "ioe2":
            continuing = np.roll(inner, 1, axis=0)
        else:
            continuing = by_role[:, :, [role in "IE" for role in scheme.roles]].sum(axis=2)
        continuing[sentence_starts[:-1]] = 0
        return cls(inside, continuing)

    def begins(self, token: Integers, kind: Integers) -> np.ndarray:
        return (self.inside[token, kind] - self.continuing[token, kind]).clip(min=0)

    def goes_on(self, token: Integers, kind: Integers) -> np.ndarray:
        """The chance that an entity which holds the token also holds the next."""
        onward = self.continuing[(token + 1) % len(self.inside), kind]
        return (onward / np.maximum(self.inside[token, kind], 1e-12)).clip(max=1)

    def ends(self, token: Integers, kind: Integers) -> np.ndarray:
        return self.inside[token, kind] * (1 - self.goes_on(token, kind))

    def probability(self, spans: Spans) -> np.ndarray:
        sizes = spans.end - spans.start
        steps = self.goes_on(spans.tokens(), np.repeat(spans.type, sizes))
        last = np.cumsum(sizes) - 1
        steps[last] = 1 - steps[last]
        return self.begins(spans.start, spans.type) * spans.reduce(np.multiply, steps)

    def candidates(self, types: tuple[str, ...], floor: float) -> tuple[Spans, np.ndarray]:
        """The spans that are more probable than `floor`, and their probabilities."""
        start, kind = np.nonzero(self.inside - self.continuing > floor)
        reach, last = self.begins(start, kind), start
        found = [(start[:0], start[:0], kind[:0], reach[:0])]
        while len(start):
            goes_on = self.goes_on(last, kind)
            found.append((start, last + 1, kind, reach * (1 - goes_on)))
            reach = reach * goes_on
            start, last, kind, reach = (
                each[reach > floor] for each in (start, last + 1, kind, reach)
            )
        start, end, kind, probability = map(np.concatenate, zip(*found, strict=True))
        likely = probability > floor
        return Spans(start, end, kind, types).take(likely), probability[likely]


def likeliest(spans: Spans, probability: np.ndarray, threshold: float) -> tuple[Spans, np.ndarray]:
    """The spans without overlaps that most exceed `threshold` in sum, and their probabilities."""
    chosen = np.flatnonzero(Selections(spans).best(probability - threshold))
    chosen = chosen[np.argsort(spans.start[chosen])]
    return spans.take(chosen), probability[chosen]
