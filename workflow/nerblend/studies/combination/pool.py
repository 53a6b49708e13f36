"""A test corpus, its gold and a pool of systems: all that a split's job starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from nerblend import archive
from nerblend.alignment.align import Aligned
from nerblend.combiners.background import Background, Opinion
from nerblend.combiners.base import Combiner, Outputs, ordered_types
from nerblend.combiners.registry import create
from nerblend.combiners.stored import corpus_from, corpus_state, spans_from, spans_state
from nerblend.corpus import Column, Corpus, Flags, Integers, Mentions, Spans
from nerblend.errors import InputError
from nerblend.evaluation.oracles import oracle_span, oracle_token
from nerblend.evaluation.scores import TOTAL, Scorer, credited, f_score, rates
from nerblend.studies.combination.kind import COUNTS
from nerblend.studies.combination.methods import DEVELOPMENT, MAJORITY, NO_LABELS, OFFICIAL

LARGEST_PARTIAL_VOTE = 8


@dataclass(frozen=True, eq=False)
class Pool:
    """Systems are ranked on the whole test set, and `types` are in the order that wins ties."""

    name: str
    aligned: Aligned
    types: tuple[str, ...]
    background: Background | None

    @classmethod
    def of(
        cls,
        name: str,
        aligned: Aligned,
        tie_order: Sequence[str] = (),
        training: tuple[Corpus, Spans] | None = None,
    ) -> "Pool":
        if not len(aligned.gold):
            raise InputError("the gold has no entities, so there is nothing to compare with.")
        for system in aligned.found:
            if system.endswith((NO_LABELS, DEVELOPMENT, " labelled)")):
                raise InputError(f"the tables name combiners like `{system}`; rename yours.")
        ranked = sorted(aligned.found.items(), key=lambda item: -f_score(aligned.gold, item[1]))
        aligned = replace(aligned, found=dict(ranked))
        outputs = list(aligned.outputs.values())
        types = ordered_types([*outputs, aligned.gold_spans], [*tie_order, *ordered_types(outputs)])
        if aligned.alternatives is not None and OFFICIAL in types:
            raise InputError(f"the tables use the type `{OFFICIAL}`; rename yours with --map.")
        background = Background.learn(*training, exclude=aligned.text) if training else None
        return cls(name, aligned, types, background)

    @property
    def corpus(self) -> Corpus:
        return self.aligned.corpus

    @property
    def gold(self) -> Mentions:
        return self.aligned.gold

    @property
    def outputs(self) -> Outputs:
        return self.aligned.outputs

    @cached_property
    def documents(self) -> Column:
        """The document ids. Documents with one id count as one."""
        return Column.of(self.corpus.document_ids)

    @cached_property
    def _parities(self) -> Integers:
        return np.array([int(i[-1]) % 2 if i.isdecimal() else -1 for i in self.documents.values])

    def with_parity(self, remainder: int) -> Flags:
        """Which of the ids are even numbers (0) or odd ones (1)."""
        return self._parities == remainder

    def tokens_of(self, documents: Flags) -> Flags:
        return documents[self.documents.ids][self.corpus.document_of]

    @cached_property
    def unranked(self) -> Outputs:
        """The outputs by name, in an order that owes nothing to test labels."""
        return dict(sorted(self.outputs.items()))

    def combine(self, combiner: Combiner, labelled: Flags | None = None) -> Mentions:
        """Fit `combiner`, with the gold of the `labelled` documents if any, and label all."""
        if labelled is None:
            combiner.fit(self.corpus, self.unranked)
        else:
            gold = self.aligned.gold_spans
            combiner.fit(self.corpus, self.unranked, gold, self.tokens_of(labelled))
        return self.predict(combiner)

    def predict(self, combiner: Combiner) -> Mentions:
        return self.corpus.mentions(combiner.predict(self.corpus, self.unranked))

    def combiner(self, method: str) -> Combiner:
        """One to fit. `span` is kept between fits, as it then reuses the pool's features."""
        if method == "span":
            return self._span
        return create(method, tie_order=self.types, background=self.background)

    @cached_property
    def _span(self) -> Combiner:
        return create("span", background=self.background)

    @cached_property
    def majority(self) -> Mentions:
        return self.combine(create(MAJORITY))

    @property
    def rows(self) -> tuple[str, ...]:
        """What is counted apart: all types, each type, and all with the alternative answers."""
        return (TOTAL, *self.types, *(() if self.aligned.alternatives is None else [OFFICIAL]))

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.aligned.text, self.gold, self.types)

    def count(self, found: Mentions) -> Integers:
        """`COUNTS` as [document, row, count]."""

        def by_type(mentions: Mentions) -> Integers:
            counted = self._scorer.count(mentions)
            return np.stack([counted[name] for name in COUNTS], -1)

        strict = by_type(found)
        rows = [strict.sum(axis=1, keepdims=True), strict]
        if self.aligned.alternatives is not None:
            lenient = by_type(credited(self.gold, self.aligned.alternatives, found))
            rows.append(lenient.sum(axis=1, keepdims=True))
        merged = np.zeros((len(self.documents.values), len(self.rows), len(COUNTS)), np.int32)
        np.add.at(merged, self.documents.ids, np.concatenate(rows, axis=1, dtype=np.int32))
        return merged

    @cached_property
    def system_counts(self) -> dict[str, Integers]:
        return {name: self.count(found) for name, found in self.aligned.found.items()}

    def fixed_counts(self) -> dict[str, Integers]:
        """`count` for each method whose output is the same in every split."""
        systems = np.array(list(self.system_counts.values()))
        by_type = systems.sum(axis=1)[:, 1 : len(self.types) + 1].T
        best = rates(*(by_type[COUNTS.index(c)] for c in ("gold", "found", "exact")))[2].argmax(1)
        found = list(self.aligned.found.values())
        chosen = [found[i].with_types([name]) for i, name in zip(best, self.types, strict=True)]
        counts = {
            "best-single": systems[0],
            "best-per-type": self.count(Mentions.concatenate(chosen, [0] * len(chosen)).distinct()),
            MAJORITY: self.count(self.majority),
        }
        sizes = sorted({*range(2, min(len(systems), LARGEST_PARTIAL_VOTE) + 1), len(systems)})
        for method in (f"vote-{size}{suffix}" for suffix in ("", "-iob2") for size in sizes):
            vote = create(method, tie_order=self.types).fit(self.corpus, self.outputs)
            counts[method] = self.count(
                self.corpus.mentions(vote.predict(self.corpus, self.outputs))
            )
        by_token = oracle_token(self.corpus, self.aligned.gold_spans, self.outputs, self.types)
        return counts | {
            "oracle-token": self.count(self.corpus.mentions(by_token)),
            "oracle-span": self.count(oracle_span(self.gold, self.aligned.found)),
        }


def save_pool(path: Path, pool: Pool, fixed: dict[str, Integers]) -> None:
    """Save a pool with its `fixed_counts`."""
    aligned, text = pool.aligned, pool.aligned.text.with_text()
    assert text.offsets is not None
    mentions = {f"output {i}": found for i, found in enumerate(aligned.found.values())}
    mentions |= {"gold": aligned.gold}
    mentions |= {} if aligned.alternatives is None else {"alternatives": aligned.alternatives}
    parts = {name: spans_state(Spans(**vars(each))) for name, each in mentions.items()}
    parts |= {"tokens": corpus_state(text), "fixed": archive.State({}, fixed)}
    parts |= {"text": archive.State({"texts": text.texts}, {"offsets": text.offsets})}
    if pool.background:  # the splits need the tagger's opinion of this one text, not the tagger
        parts["background"] = pool.background.state(tagger=False)
        parts["opinion"] = pool.background.opinion(pool.corpus).state()
    values = {"name": pool.name, "systems": list(aligned.found), "types": pool.types}
    archive.save(path, "pool", archive.State.nest(values, parts))


def load_pool(path: Path) -> tuple[Pool, dict[str, Integers]]:
    with archive.opened(path, "pool") as state:
        values, text = state.values, state.part("text")

        def mentions(name: str) -> Mentions:
            return Mentions(**vars(spans_from(state.part(name))))

        tokens = corpus_from(state.part("tokens"))
        aligned = Aligned(
            replace(tokens, texts=text.strings("texts"), offsets=text.arrays["offsets"]),
            mentions("gold"),
            {name: mentions(f"output {i}") for i, name in enumerate(values["systems"])},
            mentions("alternatives") if "alternatives" in values else None,
        )
        seen = Background.restored(state.part("background")) if "background" in values else None
        if seen:
            seen.opinions[aligned.corpus] = Opinion.restored(state.part("opinion"))
        pool = Pool(values["name"], aligned, tuple(values["types"]), seen)
        return pool, state.part("fixed").arrays
