"""What a fitted combiner concluded, as lines for the user."""

from collections.abc import Iterator

import numpy as np

from nerblend.combiners.base import Combiner, Outputs
from nerblend.combiners.majority import Majority
from nerblend.combiners.span.model import SpanCombiner
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.evaluation.cross_validation import cross_validated_f
from nerblend.evaluation.scores import TOTAL, f_score
from nerblend.formats.limits import printable

MOST_TYPES = 12


def system_lines(combiner: Combiner, outputs: Outputs) -> Iterator[str]:
    """Each system's types, commonest first, with its weights where the method has any."""
    weights = {(system, kind): weight for system, kind, weight in combiner.weights()}
    yield "Each system's types and weights:" if weights else "Each system's types:"
    width = max(map(len, outputs))
    for system, found in outputs.items():
        counts = np.bincount(found.type, minlength=len(found.types))
        types = [found.types[i] for i in np.argsort(-counts, kind="stable") if counts[i]]
        shown = [
            f"{kind} {weights[system, kind]:.2f}" if (system, kind) in weights else kind
            for kind in types[:MOST_TYPES]
        ]
        line = ", ".join(shown) or "no entities"
        if len(types) > MOST_TYPES:
            line += f" and {len(types) - MOST_TYPES} more"
        if (system, TOTAL) in weights and TOTAL not in types:
            line += f"; weight {weights[system, TOTAL]:.2f}"
        yield printable(f"  {system:{width}}  {line}")
    if isinstance(combiner, SpanCombiner) and (shares := combiner.tagger_shares()):
        yield "The share of each score that the training corpus's tagger gets:"
        yield printable("  " + ", ".join(f"{kind} {share:.0%}" for kind, share in shares.items()))


def score_lines(
    combiner: Combiner, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags
) -> Iterator[str]:
    """The combiner's cross-validated F beside those of the best system and the majority."""

    def f_of(found: Spans) -> float:
        return f_score(gold.take(labelled[gold.start]), found.take(labelled[found.start]))

    ours = cross_validated_f(combiner, corpus, outputs, gold, labelled)
    if ours is None:
        yield "One labelled sentence is too little to estimate F."
        return
    scores = {name: f_of(found) for name, found in outputs.items()}
    best = max(scores, key=scores.__getitem__)
    rows = {
        f"{combiner.method}, cross-validated": ours,
        f"best system ({printable(best)})": scores[best],
        "majority": f_of(Majority().fit(corpus, outputs).predict(corpus, outputs)),
    }
    yield f"F on the {labelled[gold.start].sum():,} labelled entities:"
    width = max(map(len, rows))
    yield from (f"  {name:{width}}  {f:5.1f}" for name, f in rows.items())
