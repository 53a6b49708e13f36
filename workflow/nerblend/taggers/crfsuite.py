"""Train a first-order model with python-crfsuite, and bring its weights back as arrays."""

import logging
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from nerblend.chain import Design
from nerblend.chain.optimise import PATIENCE, Watcher
from nerblend.corpus import Integers
from nerblend.taggers.base import CrfSettings
from nerblend.taggers.linear import no_transitions

log = logging.getLogger(__name__)


class _Trainer(pycrfsuite.BaseTrainer):
    watch: Watcher
    iterations = 0

    def message(self, message: str) -> None:
        if message.startswith("Loss:"):
            self.iterations += 1
            self.watch(self.iterations, float(message.removeprefix("Loss:")))


def items(design: Design, sentence_starts: Integers) -> Iterator[list[list[bytes]]]:
    """Each sentence as python-crfsuite takes it: a list of attribute names for each token."""
    names = np.array([b"%d" % number for number in range(design.size)], object)
    named = names[design.attributes].tolist()
    rows = [named[start:end] for start, end in pairwise(design.row_starts.tolist())]
    for start, end in pairwise(sentence_starts.tolist()):
        tokens = design.index[start:end].tolist()
        yield [list(chain.from_iterable(map(rows.__getitem__, token))) for token in tokens]


def write_model(
    path: Path,
    design: Design,
    sentence_starts: Integers,
    labels: Integers,
    settings: CrfSettings,
    watch: Watcher,
) -> None:
    """Train, and save in python-crfsuite's own format. `watch` cannot stop this engine."""
    parameters: dict[str, float] = {
        "max_iterations": settings.max_iterations,
        "feature.possible_states": settings.all_labels,
    }
    if settings.algorithm == "lbfgs":
        parameters |= {"c2": settings.c2, "delta": settings.tolerance, "period": PATIENCE}
    trainer = _Trainer(settings.algorithm, parameters)
    trainer.watch = watch
    gold = np.split(labels.astype(str), sentence_starts[1:-1])
    for sentence, tags in zip(items(design, sentence_starts), gold, strict=True):
        trainer.append(sentence, tags.tolist())
    trainer.train(str(path))
    if settings.algorithm == "lbfgs" and trainer.iterations >= settings.max_iterations:
        log.warning(
            "Training stopped after %d iterations without converging.", settings.max_iterations
        )


def read_model(path: Path, attributes: int, labels: int) -> tuple[np.ndarray, np.ndarray]:
    """The weights and transitions of a `Linear`."""
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(path)):
        dump = tagger.info()
    tables = np.zeros((attributes, labels), np.float32), no_transitions(labels)
    for table, weights in zip(tables, (dump.state_features, dump.transitions), strict=True):
        cells = np.array(list(weights), np.int64).reshape(-1, 2)
        table[cells[:, 0], cells[:, 1]] = list(weights.values())
    return tables
