"""Find every place where the words of a span occur again."""

import numpy as np

from nerblend.corpus import Integers, Spans

MAX_WORDS = 24


def find_phrases(words: Integers, spans: Spans) -> tuple[Integers, Spans]:
    """A number for each span, equal where the words are, and all occurrences of those phrases.

    An occurrence has the phrase's number as its `type`. A span of more than `MAX_WORDS` is a
    phrase of its own. The search walks a trie, one level at a time for all positions at once.
    """
    lengths = spans.end - spans.start
    vocabulary = int(words.max(initial=0)) + 2
    words = np.append(words, vocabulary - 1)  # matches nothing, so no search passes the end
    long = np.flatnonzero(lengths > MAX_WORDS)
    phrase = np.zeros(len(spans), np.int64)
    phrase[long] = np.arange(len(long))
    found = [(spans.start[long], spans.end[long], phrase[long])]
    numbered = len(long)
    walking = np.flatnonzero(lengths <= MAX_WORDS)
    starts = np.flatnonzero(np.isin(words, words[spans.start]))
    node = np.zeros(len(words), np.int64)  # the trie node reached from each start
    for depth in range(int(lengths[walking].max(initial=0))):
        own = spans.start[walking]
        keys = np.unique(node[own] * vocabulary + words[own + depth])
        wanted = node[starts] * vocabulary + words[starts + depth]
        reached = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        node[starts] = reached
        starts = starts[keys[reached] == wanted]
        done = lengths[walking] == depth + 1
        phrase[walking[done]] = numbered + node[own[done]]
        complete = starts[np.isin(node[starts], node[own[done]])]
        found.append((complete, complete + depth + 1, numbered + node[complete]))
        numbered += len(keys)
        walking = walking[~done]
    start, end, number = (np.concatenate(column) for column in zip(*found, strict=True))
    return phrase, Spans(start, end, number, ())
