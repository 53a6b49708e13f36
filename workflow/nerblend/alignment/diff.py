"""Line up two stretches of text that are the same but for the spelling of some tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import starmap, takewhile
from operator import eq

from nerblend.alignment.letters import Letters
from nerblend.alignment.spelling import WORD_PIECE

Block = tuple[int, int, int, int]  # the start and end of our letters, and of theirs

_ANCHOR = 12  # letters that must agree after a difference
_REACH = 120  # tokens, of both sides together, that may lie before the anchor
_LONGEST_EXPANSION = 6  # tokens that one spelling may have in place of another
_STRIDE = 256


@dataclass
class Diff:
    """`blocks` cover both stretches in order, unless they part ways at the tokens in `fault`."""

    blocks: list[Block] = field(default_factory=list)
    respelt: int = 0  # of our tokens
    fault: tuple[int, int] | None = None


def diff(ours: Letters, theirs: Letters, stretches: Block, open_end: bool = False) -> Diff:
    """Tokens may be respelt, and punctuation may come and go. A missing word is a fault.

    With an `open_end`, their stretch may go on after ours has ended.
    """
    here, our_end, there, their_end = stretches
    a, b, result = _Side(ours, our_end), _Side(theirs, their_end), Diff()
    while True:
        size = 0
        while (part := a.text(here + size, _STRIDE)) and part == b.text(there + size, _STRIDE):
            size += len(part)
        pairs = zip(part, b.text(there + size, _STRIDE), strict=False)
        size += sum(takewhile(bool, starmap(eq, pairs)))
        while size and not (a.is_edge(here + size) and b.is_edge(there + size)):
            size -= 1
        result.blocks.append((here, here + size, there, there + size))
        here, there = here + size, there + size
        if here == our_end and (open_end or there == their_end):
            return result
        gap = next(
            filter(None, (_respelt(a, b, *edges) for edges in _gaps(a, b, here, there, open_end))),
            None,
        )
        if gap is None:
            result.fault = ours.token_at(here), theirs.token_at(there)
            return result
        result.blocks += gap.blocks
        result.respelt += gap.respelt
        _, here, _, there = gap.blocks[-1]


@dataclass(frozen=True)
class _Side:
    letters: Letters
    end: int

    def text(self, start: int, size: int) -> str:
        return self.letters.text[start : min(start + size, self.end)]

    def is_edge(self, position: int) -> bool:
        return bool(self.letters.edges[self.letters.token_at(position)] == position)

    def edges_from(self, position: int) -> list[int]:
        first = self.letters.token_at(position)
        edges = self.letters.edges[first : first + _REACH].tolist()
        return [edge for edge in edges if edge <= self.end]

    def tokens(self, edges: list[int]) -> list[str]:
        return [self.letters.text[edges[i] : edges[i + 1]] for i in range(len(edges) - 1)]

    def words(self, edges: list[int]) -> Iterator[str]:
        """The same tokens as they are written."""
        words = self.letters.corpus.words
        return (words.values[words.ids[self.letters.token_at(edge)]] for edge in edges[:-1])


def _gaps(
    a: _Side, b: _Side, here: int, there: int, open_end: bool
) -> Iterator[tuple[list[int], list[int]]]:
    """The edges of tokens on each side after which the two agree again, the fewest first."""
    ours, theirs, tried = a.edges_from(here), b.edges_from(there), set()
    for total in range(1, _REACH):
        for i in range(max(0, total - len(theirs) + 1), min(total + 1, len(ours))):
            shift = ours[i] - theirs[total - i]
            anchor = a.text(ours[i], _ANCHOR)
            other = b.text(theirs[total - i], len(anchor) if open_end else _ANCHOR)
            if open_end and not anchor and 2 * i != total:
                continue  # nothing shows where their tokens end, unless they are as many as ours
            if anchor == other and shift not in tried:
                tried.add(shift)
                yield ours[: i + 1], theirs[: total - i + 1]


def _respelt(a: _Side, b: _Side, ours: list[int], theirs: list[int]) -> Diff | None:
    """The blocks of a gap, if other spellings explain it."""
    result = Diff()
    for change, i, i_end, j, j_end in _changes(a.tokens(ours), b.tokens(theirs)):
        our_words, their_words = [*a.words(ours[i : i_end + 1])], [*b.words(theirs[j : j_end + 1])]
        if i_end - i == j_end - j:
            sides = ours[i:i_end], ours[i + 1 :], theirs[j:j_end], theirs[j + 1 :]
            result.blocks += zip(*sides, strict=False)
        elif _is_expansion(our_words, their_words):
            result.blocks.append((ours[i], ours[i_end], theirs[j], theirs[j_end]))
        else:
            return None
        result.respelt += 0 if change == "equal" else i_end - i
    return result


def _changes(ours: list[str], theirs: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    """difflib's opcodes, or token for token if as many agree that way."""
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    agree = list(map(eq, ours, theirs))
    if len(ours) == len(theirs) and sum(agree) >= sum(
        m.size for m in matcher.get_matching_blocks()
    ):
        return [
            ("equal" if same else "replace", i, i + 1, i, i + 1) for i, same in enumerate(agree)
        ]
    return matcher.get_opcodes()


def _is_expansion(ours: list[str], theirs: list[str]) -> bool:
    sizes = [sum(any(map(str.isalnum, word)) for word in words) for words in (ours, theirs)]
    if any(map(WORD_PIECE.fullmatch, [*ours, *theirs])):
        return False
    return max(sizes) <= (_LONGEST_EXPANSION if ours and theirs else 0)
