"""What the trees know of each candidate: columns of numbers, with NaN for "does not apply".

Saved trees refer to the columns by name.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans
from nerblend.features.abbreviations import definitions
from nerblend.features.agreement import joined, phrase_numbers
from nerblend.taggers.document import memory as counts
from nerblend.taggers.document.candidates import Candidates, groups
from nerblend.taggers.shares import Shares

Group = Literal["spelling", "document", "abbreviations", "training"]
Columns = dict[str, np.ndarray]
TINY = 1e-9


def _crf(found: Candidates) -> Columns:
    """The CRF's view of the candidate, its rivals and its neighbours."""
    spans, shares, own = found.spans, found.shares, found.probability
    tokens, kind = found.cells[0], spans.type
    inside, in_any = shares.inside[found.cells], shares.inside.sum(axis=1)
    best = np.zeros(len(in_any))
    np.maximum.at(best, tokens, np.repeat(own, found.sizes))
    in_sentence = np.add.reduceat(shares.inside, found.corpus.sentence_starts[:-1])
    columns = {
        "probability": own,
        "type": kind,
        "tokens": found.sizes,
        "any type": found.any_type,
        "type's share": own / (found.any_type + TINY),
        "least inside": spans.reduce(np.minimum, inside),
        "most inside": spans.reduce(np.maximum, inside),
        "inside any": spans.reduce(np.add, in_any[tokens]) / found.sizes,
        "begins": shares.begins(spans.start, kind),
        "ends": shares.ends(spans.end - 1, kind),
        "against best rival": own / (spans.reduce(np.maximum, best[tokens]) + TINY),
        "rest of sentence": in_sentence[found.corpus.sentence_of[spans.start], kind]
        - spans.reduce(np.add, inside),
    }
    for name, token in ("before", spans.start - 1), ("after", spans.end):
        columns[name] = found.beside(token, in_any[token % len(in_any)])
    for name, token in ("two before", spans.start - 2), ("two after", spans.end + 1):
        columns[name] = found.beside(token, shares.inside[token % len(in_any), kind])
    return columns


def _spelling(found: Candidates) -> Columns:
    texts = Column.of(found.spans.strings(found.corpus.words))
    measures: dict[str, Callable[[str], float]] = {
        "characters": len,
        "capitals": lambda text: sum(map(str.isupper, text)) / max(len(text), 1),
        "digits": lambda text: sum(map(str.isdigit, text)) / max(len(text), 1),
        "unpaired brackets": lambda text: sum(
            abs(text.count(opens) - text.count(closes)) for opens, closes in ("()", "[]", "{}")
        ),
    }
    return {name: np.array(list(map(f, texts.values)))[texts.ids] for name, f in measures.items()}


def _document(found: Candidates) -> Columns:
    """The CRF's view of the same name, and of its words, elsewhere in the document."""
    spans, inside, own, name = found.spans, found.shares.inside, found.probability, found.names
    corpus, (tokens, kinds) = found.corpus, found.cells
    mentions = np.bincount(name)[name]
    least_inside = spans.reduce(np.minimum, inside[tokens, kinds])
    word = groups(corpus.document_of, found.words.ids)
    uses, by_word = np.bincount(word)[word[tokens]], np.zeros((word.max() + 1, inside.shape[1]))
    np.add.at(by_word, word, inside)
    elsewhere = _ratio(by_word[word[tokens], kinds] - inside[tokens, kinds], uses - 1)
    by_type = np.add.reduceat(inside, corpus.document_starts[:-1])
    document, last = corpus.document_of[spans.start], np.cumsum(found.sizes) - 1
    return {
        "mentions": mentions,
        "mean of all": np.bincount(name, own)[name] / mentions,
        "mean log odds": np.bincount(name, log_odds(own))[name] / mentions,
        "mean of others": _mean_of_others(name, own),
        "best of others": _best_of_others(name, own),
        "others of any type": _mean_of_others(name, found.any_type),
        "others inside": _mean_of_others(name, least_inside),
        "best other inside": _best_of_others(name, least_inside),
        "type's share of name": np.bincount(name, own)[name]
        / (np.bincount(name, found.any_type)[name] + TINY),
        "first word elsewhere": elsewhere[last + 1 - found.sizes],
        "last word elsewhere": elsewhere[last],
        "worst word elsewhere": spans.reduce(np.fmin, elsewhere),
        "best word elsewhere": spans.reduce(np.fmax, elsewhere),
        "uses of rarest word": spans.reduce(np.minimum, uses),
        "type's share of document": by_type[document, spans.type]
        / (by_type.sum(axis=1)[document] + 1),
    }


def _abbreviations(found: Candidates) -> Columns:
    """The CRF's view of a short form's long form, and the other way round."""
    spans, shares, corpus, (tokens, kinds) = found.spans, found.shares, found.corpus, found.cells
    long, short = definitions(corpus)
    phrases = phrase_numbers(corpus, joined(spans, long, short))
    phrase, of_long, of_short = np.split(phrases, [len(spans), len(spans) + len(long)])

    is_short, which = _look_up(phrase, of_short)
    meaning = replace(long.take(which), type=spans.type[is_short], types=spans.types)
    known = found.memory.name_rows(meaning, found.words)
    of_meaning = {
        "long form": shares.probability(meaning),
        "long form ends": shares.ends(meaning.end - 1, meaning.type),
        "long form ends any": shares.inside[meaning.end - 1].sum(axis=1),
        "long form's first word": shares.inside[meaning.start, meaning.type],
        "long form in training": found.memory.name_counts[known, counts.NAME_TYPES + meaning.type],
    }
    columns = {name: _spread(is_short, values) for name, values in of_meaning.items()}

    is_long, which = _look_up(phrase, of_long)
    typed, width = groups(phrase, spans.type), len(spans.types)
    mean = (np.bincount(typed, found.probability) / np.bincount(typed))[typed]
    proposed, row = _look_up(
        of_short[which] * width + spans.type[is_long], phrase * width + spans.type
    )
    columns["short form"] = _spread(is_long, np.nan_to_num(_spread(proposed, mean[row])))

    defines, which = _look_up(spans.end, long.end)
    columns["start in long form"] = _spread(defines, spans.start[defines] - long.start[which])
    holds = spans.reduce(np.maximum, np.isin(tokens, short.start))
    columns["holds a definition"] = holds * (1 + ~is_short)

    word = groups(corpus.document_of, found.words.ids)
    single = short.end - short.start == 1
    abbreviates, which = _look_up(word[tokens], word[short.start[single]])
    ends = shares.ends(long.end[single][which] - 1, kinds[abbreviates])
    columns["a word's long form ends"] = spans.reduce(np.fmax, _spread(abbreviates, ends))
    return columns


def _training(found: Candidates) -> Columns:
    """How the training corpus labelled the name, and its words and neighbours."""
    spans, memory, (tokens, kinds) = found.spans, found.memory, found.cells
    name, table = memory.name_rows(spans, found.words), memory.name_counts
    uses, as_type = table[name, counts.USES], table[name, counts.NAME_TYPES + spans.type]
    as_any = table[:, counts.NAME_TYPES :].sum(axis=1)[name]
    matches, _ = memory.lexicon.occurrences(found.corpus, found.words)
    longest, sizes = np.zeros(len(found.corpus), np.int64), matches.end - matches.start
    np.maximum.at(longest, matches.tokens(), np.repeat(sizes, sizes))

    word, words = memory.word_rows(found.words), memory.word_counts
    in_any = words[:, counts.WORD_TYPES :].sum(axis=1)
    first, last = word[spans.start], word[spans.end - 1]

    def in_type(row: Integers, kind: Integers) -> np.ndarray:
        return _rate(words[row, counts.WORD_TYPES + kind], words[row, counts.USES])

    inside = in_type(word[tokens], kinds)
    columns = {
        "name's entities": as_type,
        "name as this type": _rate(as_type, uses),
        "name as another type": _rate(as_any - as_type, uses),
        "name outside": _rate(table[name, counts.OUTSIDE], uses),
        "longer name": spans.reduce(np.maximum, longest[tokens]) - found.sizes,
        "covered by names": spans.reduce(np.add, 1.0 * (longest[tokens] > 0)) / found.sizes,
        "rarest word": spans.reduce(np.minimum, words[word[tokens], counts.USES]),
        "worst word": spans.reduce(np.fmin, inside),
        "best word": spans.reduce(np.fmax, inside),
        "first word": in_type(first, spans.type),
        "last word": in_type(last, spans.type),
        "first word begins": _rate(words[first, counts.FIRST], in_any[first]),
        "last word ends": _rate(words[last, counts.LAST], in_any[last]),
        "first word in lower case": _rate(words[first, counts.SMALL], words[first, counts.USES]),
    }
    for side, token in ("word before", spans.start - 1), ("word after", spans.end):
        columns[side] = found.beside(token, in_type(word[token % len(word)], spans.type))
    return columns


GROUPS: dict[Group, Callable[[Candidates], Columns]] = {
    "spelling": _spelling,
    "document": _document,
    "abbreviations": _abbreviations,
    "training": _training,
}


def describe(found: Candidates, evidence: Iterable[Group]) -> Columns:
    columns = _crf(found)
    for group in evidence:
        columns |= GROUPS[group](found)
    return columns


def column_names(evidence: Iterable[Group]) -> tuple[str, ...]:
    corpus, spans = Corpus.of([[["a"]]]), Spans.of([(0, 1, "a")])
    shares = Shares(np.ones((1, 1)), np.zeros((1, 1)))
    memory = counts.Memory.of(corpus, spans)
    return tuple(describe(Candidates(corpus, shares, memory, spans), evidence))


def log_odds(probability: np.ndarray) -> np.ndarray:
    held = probability.clip(1e-5, 1 - 1e-5)
    return np.log(held / (1 - held))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def _rate(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """As `_ratio`, but one of one counts for less than ten of ten."""
    return _ratio(part, whole) * whole / (whole + 0.5)


def _mean_of_others(group: Integers, values: np.ndarray) -> np.ndarray:
    return _ratio(np.bincount(group, values)[group] - values, np.bincount(group)[group] - 1)


def _best_of_others(group: Integers, values: np.ndarray) -> np.ndarray:
    order = np.lexsort((-values, group))
    best = np.searchsorted(group[order], group)
    best += order[best] == np.arange(len(group))
    return np.where(np.bincount(group)[group] > 1, values[order[best % len(order)]], np.nan)


def _look_up(wanted: Integers, keys: Integers) -> tuple[np.ndarray, Integers]:
    """Which of `wanted` are among `keys`, and the first place of each of those."""
    distinct, first = np.unique(keys, return_index=True)
    present = np.isin(wanted, distinct)
    return present, first[np.searchsorted(distinct, wanted[present])]


def _spread(present: np.ndarray, values: np.ndarray) -> np.ndarray:
    column = np.full(len(present), np.nan)
    column[present] = values
    return column
