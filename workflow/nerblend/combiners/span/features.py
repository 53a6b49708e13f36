"""What the text says for or against each candidate, as features that suit any types and systems.

A feature is named `group.name`. `belief` is each candidate's probability so far.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from nerblend.combiners.background import Background
from nerblend.combiners.span.candidates import Candidates, Features, groups, named
from nerblend.combiners.span.phrases import find_phrases
from nerblend.corpus import Column, Corpus, Flags, Integers, Spans

ACTION_ENDINGS = ("ion", "ing", "ity")
# Where each sentence is a document, its neighbours are probably from the same text.
SENTENCES_AS_DOCUMENT = 10
PRIOR_NAMES = 5  # a system starts as half consistent, as if on this many
# These count for more, or less, where few systems propose the candidate.
IN_DOUBT = (
    "document.same",
    "document.count",
    "document.retyped",
    "training.same",
    "modifier.action",
)


class TextFeatures:
    """The candidates in their text, and in the training corpus if there is one."""

    def __init__(self, corpus: Corpus, candidates: Candidates, background: Background | None):
        self.corpus, self.background = corpus, background
        self.spans = spans = candidates.spans
        self.length = spans.end - spans.start
        # The text and the training corpus end to end, each followed by an empty word.
        gap = Column.of([""])
        parts = [corpus.words, gap, *([background.corpus.words, gap] if background else [])]
        self.words = Column.concatenate([part.map(str.lower) for part in parts])
        self.phrase, self.occurrences = find_phrases(self.words.ids, spans)
        self.document_of = corpus.document_of
        if len(corpus.document_starts) == len(corpus.sentence_starts):
            self.document_of = corpus.sentence_of // SENTENCES_AS_DOCUMENT
        # The tokens beside each candidate; at a sentence's edge, the empty word.
        opens = np.zeros(len(corpus) + 1, bool)
        opens[corpus.sentence_starts] = True
        self.before = np.where(opens[spans.start], len(corpus), spans.start - 1)
        self.after = np.where(opens[spans.end], len(corpus), spans.end)

    def features(self, share: np.ndarray, belief: np.ndarray) -> Features:
        """All of them, given each candidate's `share` of the weighted votes."""
        features = (
            self._repeats(belief)
            | self._neighbours(belief)
            | named("boundaries", **self._boundaries(slice(len(self.corpus)), self.spans, belief))
            | self._shape
            | self._training
        )
        return features | {f"{name}_if_doubted": features[name] * (1 - share) for name in IN_DOUBT}

    @cached_property
    def _repeat_groups(self) -> dict[str, Integers]:
        document, spans = self.document_of[self.spans.start], self.spans
        by = {
            "place": groups(spans.start, self.length),
            "document": groups(document, self.phrase),
            "corpus": self.phrase,
            "head": groups(document, self.words.ids[spans.end - 1]),
        }
        return by | {f"typed {name}": groups(group, spans.type) for name, group in by.items()}

    @cached_property
    def _repeat_counts(self) -> tuple[Integers, Integers]:
        """How often each candidate's phrase occurs in its document, and in the whole text."""
        found = self.occurrences.take(self.occurrences.start < len(self.corpus))
        document = self.document_of[np.append(self.spans.start, found.start)]
        own, every = np.split(
            groups(document, np.append(self.phrase, found.type)), [len(self.spans)]
        )
        return np.bincount(every)[own], np.bincount(found.type)[self.phrase]

    def _repeats(self, belief: np.ndarray) -> Features:
        """How the same phrase, or one with the same last word, is labelled in other places."""
        total = {name: np.bincount(g, belief)[g] for name, g in self._repeat_groups.items()}
        in_document, in_corpus = self._repeat_counts
        here, elsewhere = in_document - 1, in_corpus - in_document
        for_here = total["typed document"] - belief
        against_here = total["document"] - total["place"] - for_here
        for_elsewhere = total["typed corpus"] - total["typed document"]
        against_elsewhere = total["corpus"] - total["document"] - for_elsewhere
        heads = total["head"] - total["document"]
        for_heads = total["typed head"] - total["typed document"]
        return named(
            "document",
            count=np.log(in_document).clip(max=3),
            same=for_here / (here + 1),
            surplus=(for_here - here * belief) / (here + 1),
            retyped=against_here / (here + 1),
            repeated=here / (here + 1),
            head_same=for_heads / (heads + 1),
            head_same_single=for_heads / (heads + 1) * (self.length == 1),
            head_retyped=(heads - for_heads) / (heads + 1),
        ) | named(
            "corpus",
            same=for_elsewhere / (elsewhere + 1),
            retyped=against_elsewhere / (elsewhere + 1),
            repeated=elsewhere / (elsewhere + 1),
        )

    def _neighbours(self, belief: np.ndarray) -> Features:
        """The type of the other half of `long form ( short form )`, and of the next in a list."""
        spans = self.spans

        def across(link: Callable[[str], bool]) -> tuple[np.ndarray, np.ndarray]:
            is_link, kinds = self._flags(link), len(spans.types)
            same, every = np.zeros((2, len(spans)))
            for theirs, ours, beside in (
                (spans.end, spans.start - 1, self.before),
                (spans.start, spans.end + 1, self.after),
            ):
                typed = _total_at(theirs * kinds + spans.type, belief, ours * kinds + spans.type)
                same += is_link[beside] * typed
                every += is_link[beside] * _total_at(theirs, belief, ours)
            return same, every - same

        pair_same, pair_retyped = across(lambda word: word == "(")
        list_same, list_retyped = across(lambda word: word in (",", "and", "or"))
        return named(
            "neighbours",
            pair_same=pair_same,
            pair_retyped=pair_retyped,
            list_same=list_same,
            list_retyped=list_retyped,
        )

    def _boundaries(self, text: slice, entities: Spans, belief: np.ndarray) -> Features:
        """Whether `entities` tend to take in, or stop at, the words at each candidate's edges."""
        ids, spans = self.words.ids, self.spans

        def count(tokens: Integers, weights: np.ndarray) -> np.ndarray:
            return np.bincount(ids[tokens], weights, len(self.words.values))

        def lean(towards: np.ndarray, against: np.ndarray) -> np.ndarray:
            return (towards - against) / (towards + against + 1)

        inside = count(entities.tokens(), np.repeat(belief, entities.end - entities.start))
        first, last = count(entities.start, belief), count(entities.end - 1, belief)
        joins_next = lean(inside - last, count(entities.start - 1, belief))
        joins_previous = lean(inside - first, count(entities.end, belief))
        everywhere = np.bincount(ids[text], minlength=len(self.words.values))
        in_entities = lean(inside, everywhere - inside)
        opens = lean(first, inside - first)[ids[spans.start]]
        return {
            "first_inside": in_entities[ids[spans.start]],
            "last_inside": in_entities[ids[spans.end - 1]],
            "first_decided": opens**2,
            "before_joins": joins_next[ids[self.before]],
            "first_joins": joins_next[ids[spans.start]] * (self.length > 1),
            "first_opens": opens,
            "last_closes": lean(last, inside - last)[ids[spans.end - 1]],
            "last_joins": joins_previous[ids[spans.end - 1]] * (self.length > 1),
            "after_joins": joins_previous[ids[self.after]],
        }

    @cached_property
    def _shape(self) -> Features:
        """What the candidate and the words beside it look like."""
        spans, single = self.spans, self.length == 1

        def within(flags: np.ndarray) -> np.ndarray:
            running = np.append(0, np.cumsum(flags[: len(self.corpus)]))
            return running[spans.end] - running[spans.start]

        opening, closing = self._flags("(".__eq__), self._flags(")".__eq__)
        plain = self._flags(lambda word: word.isalpha() and word.islower())
        long = self._flags(lambda word: len(word) >= 7)
        action = self._flags(lambda word: len(word) > 5 and word.endswith(ACTION_ENDINGS))
        return named(
            "shape",
            single=single,
            length=np.log(self.length).clip(max=3),
            plain_single=single & plain[spans.start],
            short_single=single & self._flags(lambda word: len(word) < 3)[spans.start],
            plain_last=plain[spans.end - 1],
            unbalanced=within(opening) != within(closing),
            bracketed=opening[self.before] & closing[self.after],
            has_brackets=within(opening) > 0,
            before_bracket=opening[self.after],
            long_form=opening[self.after] & plain[spans.end - 1],
            conjunction=within(self._flags(lambda word: word in ("and", "or"))) > 0,
        ) | named("modifier", action=action[self.after], single=single & (plain & long)[self.after])

    @cached_property
    def _training(self) -> Features:
        """How the training corpus labels the phrase and its edge words; all 0 without one."""
        shift, spans = len(self.corpus) + 1, self.spans
        gold = self.background.spans if self.background else Spans.of([])
        gold = Spans(gold.start + shift, gold.end + shift, gold.type, gold.types)
        found = self.occurrences.take(self.occurrences.start >= shift)
        seen = _total_at(found.type, np.ones(len(found)), self.phrase)
        known, kinds = gold.with_types(spans.types), len(spans.types)
        nearest = np.searchsorted(known.start, found.start)
        start, end, kind = (np.append(c, -1)[nearest] for c in (known.start, known.end, known.type))
        is_entity = (start == found.start) & (end == found.end)
        same = _total_at(found.type * kinds + kind, is_entity, self.phrase * kinds + spans.type)
        retyped = _total_at(found.type, is_entity, self.phrase) - same
        return named(
            "training",
            same=same / (seen + 1),
            retyped=retyped / (seen + 1),
            seen=seen / (seen + 1),
            **self._boundaries(slice(shift, None), gold, np.ones(len(gold))),
        )

    def consistency(self, proposed: Flags, judged: Flags) -> np.ndarray:
        """How often each system labels the other mentions of its names among the `judged`."""
        others = self._repeat_counts[1] - 1
        rates = []
        for own in proposed.T:
            counted = own & judged & (others > 0)
            again = np.bincount(self.phrase[own])[self.phrase[counted]] - 1
            total = (again / others[counted]).clip(max=1).sum()
            rates.append((total + PRIOR_NAMES / 2) / (counted.sum() + PRIOR_NAMES))
        return np.array(rates)

    @property
    def runs(self) -> Integers:
        """A number shared by the candidates with one phrase and type in one document."""
        return self._repeat_groups["typed document"]

    @cached_property
    def keys(self) -> dict[str, Column]:
        """Strings that describe each candidate. Only labelled documents can give them weights."""
        spans = self.spans
        types = Column(spans.types, spans.type)
        _, first, number = np.unique(self.phrase, return_index=True, return_inverse=True)
        phrases = Column(tuple(spans.take(first).strings(self.words)), number)
        return {
            "type": types,
            "phrase": _joined(types, phrases),
            "before": self.words.take(self.before),
            "first": self.words.take(spans.start),
            "last": _joined(types, self.words.take(spans.end - 1)),
            "after": self.words.take(self.after),
        }

    def _flags(self, test: Callable[[str], bool]) -> np.ndarray:
        """Whether each token passes `test`, followed by false for the empty word."""
        words = self.corpus.words
        passes = np.fromiter(map(test, words.values), bool, len(words.values))
        return np.append(passes[words.ids], False)


def _total_at(keys: Integers, weights: np.ndarray, wanted: Integers) -> np.ndarray:
    """For each of `wanted`, the sum of the weights that have that key."""
    order = np.argsort(keys, kind="stable")
    running, keys = np.append(0, np.cumsum(weights[order])), keys[order]
    return running[np.searchsorted(keys, wanted, "right")] - running[np.searchsorted(keys, wanted)]


def _joined(left: Column, right: Column) -> Column:
    _, first, ids = np.unique(groups(left.ids, right.ids), return_index=True, return_inverse=True)
    pairs = zip(left.take(first).strings(), right.take(first).strings(), strict=True)
    return Column(tuple(map("\t".join, pairs)), ids)
