"""Lay one file's text on another's, however each was cut into documents and tokens."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from nerblend.alignment.diff import Block, Diff, diff
from nerblend.alignment.letters import Letters
from nerblend.alignment.pairing import Documents, Pairing
from nerblend.alignment.search import Finder
from nerblend.corpus import Corpus, Flags, Integers, Mentions

_BLANK = re.compile(r"\s")


@dataclass(frozen=True, eq=False)
class Placement:
    """Where the letters of `source` lie among those of `target`.

    `parts` has the placed documents by number, or the whole text as number 0. `twins` pairs the
    documents that have the same letters. If some text could not be placed, `lost` is its first
    document, and `fault` has the tokens at which the files part ways, where that is known.
    """

    source: Letters
    target: Letters
    parts: dict[int, Diff]
    twins: dict[int, int] = field(default_factory=dict)
    lost: int | None = None
    fault: tuple[int, int] | None = None

    @cached_property
    def blocks(self) -> Integers:
        return np.array(sorted(_blocks(self.parts)), np.int64).reshape(-1, 4)

    @cached_property
    def covered(self) -> Flags:
        """For each token of the target, whether the source has it."""
        starts, ends = (np.sort(self.blocks[:, column]) for column in (2, 3))
        edges, corpus = self.target.edges, self.target.corpus
        opening = edges[corpus.sentence_starts][corpus.sentence_of]
        # A blank token goes with the letter before it, or else the one after it.
        tokens = np.maximum(np.minimum(edges[:-1], edges[1:] - 1), opening).clip(max=edges[-1] - 1)
        return np.searchsorted(starts, tokens, "right") > np.searchsorted(ends, tokens, "right")

    @cached_property
    def _shifts(self) -> tuple[Flags, Integers]:
        """Which documents the target has character for character, and how much further on."""
        ours, theirs = self.source.corpus, self.target.corpus
        same = np.zeros(len(ours.document_ids), bool)
        shifts = np.zeros(len(same), np.int64)
        texts, others = ours.with_text().texts or (), theirs.with_text().texts or ()
        for i, j in self.twins.items():
            same[i] = texts[i] == others[j] or _spaced(texts[i]) == _spaced(others[j])
            shifts[i] = theirs.origins[j] - ours.origins[i]
        return same, shifts

    def move(self, mentions: Mentions) -> Mentions:
        """The same mentions on the target, in order. One with no place there has no length.

        Where the two texts differ at all, a mention loses any blanks at its ends.
        """
        a0, a1, b0, b1 = self.blocks[self.blocks[:, 0] < self.blocks[:, 1]].T
        first, last = self.source.before[mentions.start], self.source.before[mentions.end]
        i, j = np.searchsorted(a0, first, "right") - 1, np.searchsorted(a1, last)
        first = b0[i] + np.minimum(first - a0[i], (b1[i] - b0[i] - 1).clip(min=0))
        last = np.where(last == a1[j], b1[j], np.minimum(b0[j] + last - a0[j], b1[j]))
        start, end = self.target.characters(first, last)
        is_blank = self.source.before[mentions.start] == self.source.before[mentions.end]
        end = np.where(is_blank | (first >= last), start, end)
        document = self.source.corpus.document_at(mentions.start)
        same, shift = (values[document] for values in self._shifts)
        if self.target.corpus.texts is not None:  # a file of tokens has no blanks to speak of
            start = np.where(same, mentions.start + shift, start)
            end = np.where(same, mentions.end + shift, end)
        return replace(mentions, start=start, end=end)

    def respellings(self) -> list[tuple[int, str, str]]:
        """Each of our tokens that the target spells differently, and both spellings."""
        ours, theirs = self.source.corpus, self.target.corpus
        tokens = np.flatnonzero(~self._shifts[0][ours.document_of])
        if not len(tokens) or _solid(ours) == _solid(theirs):
            return []
        start, end = ours.edges[tokens].T
        moved = self.move(Mentions(start, end, tokens, ()))
        rows = np.stack([tokens, start, end, moved.start, moved.end], 1).tolist()
        pairs = [
            (token, ours.characters[a:b], theirs.characters[c:d]) for token, a, b, c, d in rows
        ]
        dropped = self.blocks[(self.blocks[:, 0] == self.blocks[:, 1])]
        for position, _, first, last in dropped[dropped[:, 2] < dropped[:, 3]].tolist():
            a, b = self.target.characters(first, last)
            pairs.append((self.source.token_at(position), "", theirs.characters[int(a) : int(b)]))
        return sorted(
            pair for pair in pairs if pair[1] != pair[2] and pair[1] != "".join(pair[2].split())
        )


def same_documents(ours: Corpus, theirs: Corpus) -> Integers | None:
    """If both have the very same texts, how many characters further on they have each of ours."""
    if ours.texts is None or theirs.texts is None or len(ours.texts) != len(theirs.texts):
        return None
    pairs = Pairing(*(Documents(c.document_ids, c.texts or ()) for c in (ours, theirs))).exact
    if len(pairs) < len(ours.texts):
        return None
    return theirs.origins[[pairs[i] for i in range(len(pairs))]] - ours.origins[:-1]


def place(ours: Corpus, theirs: Corpus, is_part: bool = False) -> Placement:
    """Give each of our documents a stretch of their text to itself.

    Unless ours `is_part` of theirs, a placement that covers all of theirs is preferred.
    """
    source, target = Letters(ours), Letters(theirs)
    pairing = Pairing(
        Documents(ours.document_ids, source.documents),
        Documents(theirs.document_ids, target.documents),
    )
    bounds, others, size = source.bounds.tolist(), target.bounds.tolist(), len(ours.document_ids)

    def stretches(i: int, j: int) -> Block:
        return bounds[i], bounds[i + 1], others[j], others[j + 1]

    def is_complete(placement: Placement) -> bool:
        is_placed = placement.lost is None and _mostly_agree(placement)
        return is_placed and (is_part or bool(placement.covered.all()))

    # The surest way first: documents that are equal, then equal text, then respelt text.
    twins = {i: Diff([stretches(i, j)]) for i, j in pairing.exact.items()}
    paired = Placement(source, target, twins, pairing.exact)
    everything = (0, len(source.text), 0, len(target.text))
    if len(twins) == size:
        return paired
    if source.text == target.text:
        return Placement(source, target, {0: Diff([everything])})
    if is_complete(found := _search(paired, Finder.exact)):
        return found
    diffs = {i: diff(source, target, stretches(i, j)) for i, j in pairing.likely.items()}
    close = {i: each for i, each in diffs.items() if _is_close(each, source, target, i)}
    if _mostly_agree(extended := replace(paired, parts=twins | close)):
        paired = extended
    if len(paired.parts) == size:
        return paired
    find = partial(Finder.respelt, whole_sentences=is_part)
    if is_part:
        return _search(paired, find)
    whole = Placement(source, target, {0: diff(source, target, everything)})
    if whole.parts[0].fault is None and _mostly_agree(whole):
        return whole
    found = _search(paired, find)
    return found if is_complete(found) else _failed(found, paired, diffs, whole.parts[0])


def _failed(found: Placement, paired: Placement, diffs: dict[int, Diff], whole: Diff) -> Placement:
    """A search that fell short, with the place that best explains why."""
    source, target = found.source, found.target
    starts = found.blocks[:, 2]
    if not paired.parts and not starts[:1].any() and (np.diff(starts) >= 0).all():  # same order
        return replace(found, fault=_first_difference(whole, source, target))
    if found.lost in diffs and paired.parts:
        return replace(found, fault=_first_difference(diffs[found.lost], source, target))
    return found if _mostly_agree(found) else replace(found, lost=found.lost or 0)


def _search(placement: Placement, find: Callable[[Finder, Letters, int], Diff | None]) -> Placement:
    """With the documents that have no place yet, wherever they are."""
    source, parts = placement.source, dict(placement.parts)
    finder = Finder(placement.target, _blocks(parts))
    for i in range(len(source.documents)):
        if i not in parts:
            if (part := find(finder, source, i)) is None:
                return replace(placement, parts=parts, lost=i)
            parts[i] = part
    return replace(placement, parts=parts)


def _is_close(found: Diff, source: Letters, target: Letters, document: int) -> bool:
    """Whether most of a document's tokens agree, or at least their number does."""
    if found.fault is not None:
        return False
    size = source.token_at(found.blocks[-1][1]) - source.corpus.document_starts[document]
    other_size = target.token_at(found.blocks[-1][3]) - target.token_at(found.blocks[0][2])
    return bool(2 * found.respelt <= size or size == other_size)


def _mostly_agree(placement: Placement) -> bool:
    return 2 * sum(part.respelt for part in placement.parts.values()) < len(placement.source.corpus)


def _first_difference(found: Diff, source: Letters, target: Letters) -> tuple[int, int]:
    _, here, _, there = found.blocks[0]
    return found.fault or (source.token_at(here), target.token_at(there))


def _blocks(parts: dict[int, Diff]) -> list[Block]:
    return [block for part in parts.values() for block in part.blocks]


def _spaced(text: str) -> str:
    return _BLANK.sub(" ", text)


def _solid(corpus: Corpus) -> str:
    return "".join(corpus.characters.split())
