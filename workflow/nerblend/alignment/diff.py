"""Line up two stretches of text that are the same but for the spelling of some tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import starmap, takewhile
from operator import eq

from nerblend.alignment.letters import Letters
from nerblend.alignment.spelling import WORD_PIECE

Block = tuple[int, int, int, int]  # the start and end of our letters, and of theirs

_ANCHOR = 12  # letters that must agree after a difference
_REACH = 80  # tokens, of both sides together, that may lie before the anchor
_LONGEST_EXPANSION = 6  # tokens that one spelling may have in place of another
_STRIDE = 256


@dataclass
class Diff:
    """`blocks` cover both stretches in order, unless they part ways at the tokens in `fault`."""

    blocks: list[Block] = field(default_factory=list)
    respelt: int = 0  # of our tokens
    fault: tuple[int, int] | None = None


def diff(ours: Letters, theirs: Letters, stretches: Block) -> Diff:
    """Tokens may be respelt, and punctuation may come and go. A missing word is a fault."""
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
        if here == our_end and there == their_end:
            return result
        gap = _gap(a, b, here, there)
        if gap is None or not _respell(a, b, *gap, result):
            result.fault = ours.token_at(here), theirs.token_at(there)
            return result
        here, there = gap[0][-1], gap[1][-1]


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


def _gap(a: _Side, b: _Side, here: int, there: int) -> tuple[list[int], list[int]] | None:
    """The edges of the fewest tokens on each side after which the two agree again."""
    ours, theirs = a.edges_from(here), b.edges_from(there)
    for total in range(1, _REACH):
        for i in range(max(0, total - len(theirs) + 1), min(total + 1, len(ours))):
            if a.text(ours[i], _ANCHOR) == b.text(theirs[total - i], _ANCHOR):
                return ours[: i + 1], theirs[: total - i + 1]
    return None


def _respell(a: _Side, b: _Side, ours: list[int], theirs: list[int], result: Diff) -> bool:
    """Add the blocks of a gap, if other spellings explain it."""
    matcher = SequenceMatcher(None, a.tokens(ours), b.tokens(theirs), autojunk=False)
    for change, i, i_end, j, j_end in matcher.get_opcodes():
        our_words, their_words = [*a.words(ours[i : i_end + 1])], [*b.words(theirs[j : j_end + 1])]
        if i_end - i == j_end - j:
            sides = ours[i:i_end], ours[i + 1 :], theirs[j:j_end], theirs[j + 1 :]
            result.blocks += zip(*sides, strict=False)
        elif _is_expansion(our_words, their_words):
            result.blocks.append((ours[i], ours[i_end], theirs[j], theirs[j_end]))
        else:
            return False
        result.respelt += 0 if change == "equal" else i_end - i
    return True


def _is_expansion(ours: list[str], theirs: list[str]) -> bool:
    sizes = [sum(any(map(str.isalnum, word)) for word in words) for words in (ours, theirs)]
    if any(map(WORD_PIECE.fullmatch, [*ours, *theirs])):
        return False
    return max(sizes) <= (_LONGEST_EXPANSION if ours and theirs else 0)
