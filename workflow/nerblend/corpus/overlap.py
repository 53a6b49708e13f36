"""The test for whether two corpora share a document."""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from nerblend.corpus.columns import Flags, Integers
from nerblend.corpus.text import Corpus

PASSAGE = 32  # letters and digits: about six words
_FEWEST_PASSAGES = 5  # a shorter document may be part of another by chance
_IGNORED = re.compile(r"-[lr][rsc]b-|[\W_]+")


def shared_documents(corpus: Corpus, *others: Corpus) -> Flags:
    """For each document of `corpus`, whether one of `others` has it too.

    That is so if they hold half of its text, or it holds half of one of their documents, as a
    paper holds its abstract. Under the same id, one sentence is enough. Only letters and digits
    are compared, so case, punctuation and tokens make no difference.
    """
    ours, shared = _Passages(corpus), np.zeros(len(corpus.document_ids), bool)
    for theirs in map(_Passages, others):
        shared |= ours.mostly_in(theirs) | ours.hold_most_of_one(theirs)
        shared[ours.owners[np.isin(ours.sentences_with_id, theirs.sentences_with_id)]] = True
    return shared


def _letters(word: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold())


class _Passages:
    """The `PASSAGE` letters from the start of each word, and each whole sentence, as hashes."""

    def __init__(self, corpus: Corpus) -> None:
        words = corpus.words.map(_letters)
        text = "".join(words.strings())
        lengths = words.lengths()
        edges = np.concatenate([[0], np.cumsum(lengths)])
        self.bounds = edges[corpus.document_starts]
        fits = (lengths > 0) & (edges[:-1] + PASSAGE <= self.bounds[1:][corpus.document_of])
        self.start, self.document = edges[:-1][fits], corpus.document_of[fits]
        self.hashes = np.fromiter(
            (hash(text[i : i + PASSAGE]) for i in self.start.tolist()), np.int64, len(self.start)
        )

        def hashed(bounds: Integers) -> Integers:
            return np.array([hash(text[a:b]) for a, b in pairwise(bounds.tolist())], np.int64)

        self.documents, self.sentences = hashed(self.bounds), hashed(edges[corpus.sentence_starts])
        has_letters = np.diff(edges[corpus.sentence_starts]) > 0
        self.owners = corpus.document_of[corpus.sentence_starts[:-1]][has_letters]
        ids = np.array([hash((name,)) for name in corpus.document_ids], np.int64)
        self.sentences_with_id = self.sentences[has_letters] ^ ids[self.owners]

    def mostly_in(self, other: "_Passages") -> Flags:
        sizes, found = np.diff(self.bounds), np.isin(self.hashes, other.hashes)
        new_letters = np.diff(self.start[found], append=self.bounds[-1]).clip(max=PASSAGE)
        covered = np.bincount(self.document[found], new_letters, len(sizes))
        whole = np.isin(self.documents, np.append(other.documents, other.sentences))
        return (sizes > 0) & (whole | (2 * covered >= sizes))

    def hold_most_of_one(self, other: "_Passages") -> Flags:
        holds = np.zeros(len(self.documents), bool)
        known, first = np.unique(other.hashes, return_index=True)
        found = np.isin(self.hashes, known)
        passage = first[np.searchsorted(known, self.hashes[found])]
        ours, passage = np.unique(np.stack([self.document[found], passage]), axis=1)
        pairs, common = np.unique(
            np.stack([ours, other.document[passage]]), axis=1, return_counts=True
        )
        size = np.bincount(other.document, minlength=len(other.documents))[pairs[1]]
        holds[pairs[0, (2 * common >= size) & (size >= _FEWEST_PASSAGES)]] = True
        return holds
