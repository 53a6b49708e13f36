"""A test corpus, its gold and a pool of systems: all that a split's job starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from nerblend import archive
from nerblend.combiners.background import Background
from nerblend.combiners.base import Combiner, Outputs, ordered_types
from nerblend.combiners.registry import create
from nerblend.combiners.stored import corpus_from, corpus_state, spans_from, spans_state
from nerblend.combiners.vote import ranking
from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.errors import InputError
from nerblend.evaluation.oracles import oracle_span, oracle_token
from nerblend.evaluation.scores import count, rates
from nerblend.studies.combination.kind import COUNTS

LARGEST_PARTIAL_VOTE = 8
UNLABELLED_SPAN = "span (no labels)"


@dataclass(frozen=True, eq=False)
class Pool:
    """`outputs` are ranked on the whole test set, and `types` are in the order that wins ties."""

    name: str
    corpus: Corpus
    gold: Spans
    outputs: Outputs
    types: tuple[str, ...]
    background: Background | None

    @classmethod
    def of(
        cls,
        name: str,
        corpus: Corpus,
        gold: Spans,
        outputs: Outputs,
        tie_order: Sequence[str] = (),
        training: tuple[Corpus, Spans] | None = None,
    ) -> "Pool":
        named = list(outputs.items())
        ranked = dict(named[i] for i in ranking(gold, list(outputs.values())))
        types = ordered_types(
            [*outputs.values(), gold], [*tie_order, *ordered_types([*ranked.values()])]
        )
        if not len(gold):
            raise InputError("the gold has no entities, so there is nothing to compare with.")
        if "all" in types or UNLABELLED_SPAN in outputs:
            raise InputError(
                f"the tables use the type `all` and the system `{UNLABELLED_SPAN}`; rename yours."
            )
        background = Background.learn(*training, exclude=corpus) if training else None
        return cls(name, corpus, gold, ranked, types, background)

    @cached_property
    def documents(self) -> Column:
        """The document ids. Documents with one id count as one."""
        return Column.of(self.corpus.document_ids)

    def with_parity(self, remainder: int) -> Flags:
        """Which of the ids are even numbers (0) or odd ones (1)."""
        ids = self.documents.values
        return np.array([i.isdecimal() and int(i[-1]) % 2 == remainder for i in ids], bool)

    def tokens_of(self, documents: Flags) -> Flags:
        return documents[self.documents.ids][self.corpus.document_of]

    @cached_property
    def unranked(self) -> Outputs:
        """The outputs by name, in an order that owes nothing to test labels."""
        return dict(sorted(self.outputs.items()))

    def combine(self, combiner: Combiner, labelled: Flags | None = None) -> Spans:
        """Fit `combiner`, with the gold of the `labelled` documents if any, and label all."""
        if labelled is None:
            combiner.fit(self.corpus, self.unranked)
        else:
            combiner.fit(self.corpus, self.unranked, self.gold, self.tokens_of(labelled))
        return combiner.predict(self.corpus, self.unranked)

    def count(self, found: Spans) -> Integers:
        """`COUNTS` as [document, type, count]."""
        counted = count(self.gold, found, self.types, self.corpus.document_starts)
        merged = np.zeros((len(self.documents.values), len(self.types), len(COUNTS)), np.int32)
        np.add.at(
            merged, self.documents.ids, np.stack([counted[c] for c in COUNTS], -1, dtype="i4")
        )
        return merged

    @cached_property
    def system_counts(self) -> dict[str, Integers]:
        return {name: self.count(found) for name, found in self.outputs.items()}

    def fixed_counts(self) -> dict[str, Integers]:
        """`count` for each method whose output is the same in every split."""
        systems = np.array(list(self.system_counts.values()))
        by_type = systems.sum(axis=1).T
        best = rates(*(by_type[COUNTS.index(c)] for c in ("gold", "found", "exact")))[2].argmax(1)
        counts = {
            "best-single": systems[0],
            "best-per-type": systems[best, :, np.arange(len(best))].swapaxes(0, 1),
        }
        sizes = sorted({*range(2, min(len(systems), LARGEST_PARTIAL_VOTE) + 1), len(systems)})
        for method in (f"vote-{size}{suffix}" for suffix in ("", "-iob2") for size in sizes):
            vote = create(method, tie_order=self.types).fit(self.corpus, self.outputs)
            counts[method] = self.count(vote.predict(self.corpus, self.outputs))
        return counts | {
            "oracle-token": self.count(
                oracle_token(self.corpus, self.gold, self.outputs, self.types)
            ),
            "oracle-span": self.count(oracle_span(self.gold, self.outputs)),
        }


def save_pool(path: Path, pool: Pool, fixed: dict[str, Integers]) -> None:
    """Save a pool with its `fixed_counts`."""
    parts = {f"output {i}": spans_state(found) for i, found in enumerate(pool.outputs.values())}
    parts |= {"text": corpus_state(pool.corpus), "gold": spans_state(pool.gold)}
    parts |= {"fixed": archive.State({}, fixed)}
    parts |= {"background": pool.background.state()} if pool.background else {}
    values = {"name": pool.name, "systems": list(pool.outputs), "types": pool.types}
    archive.save(path, "pool", archive.State.nest(values, parts))


def load_pool(path: Path) -> tuple[Pool, dict[str, Integers]]:
    with archive.opened(path, "pool") as state:
        values = state.values
        pool = Pool(
            values["name"],
            corpus_from(state.part("text")),
            spans_from(state.part("gold")),
            {
                name: spans_from(state.part(f"output {i}"))
                for i, name in enumerate(values["systems"])
            },
            tuple(values["types"]),
            Background.restored(state.part("background")) if "background" in values else None,
        )
        return pool, state.part("fixed").arrays
