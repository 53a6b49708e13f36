"""How much each phrase of a text resembles the dictionary's names, and of which type.

The names are the positive examples and all other phrases the unlabelled ones. Every score is
cross-validated, so no phrase is judged by a model that saw whether the dictionary has it.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from nerblend.corpus import Column, Flags, Integers
from nerblend.features.words import brief_shapes
from nerblend.noisy.dictionary import Dictionary
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import among, name_key, over_tokens
from nerblend.noisy.phrases import Phrases

FOLDS = 3
UNLISTED_SAMPLE = 0.3  # the share of the unlisted phrases that the models are fitted on
TREES = {"max_iter": 80, "max_leaf_nodes": 12, "l2_regularization": 5, "min_samples_leaf": 30}


def classify(
    text: MatchedText, phrases: Phrases, dictionary: Dictionary, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each phrase: the odds that it is a typed name, and the probability of each type."""
    with threadpool_limits(1):  # so that the number of cores cannot change a sum
        return _Classifier(text, phrases, dictionary, seed).classify()


class _Classifier:
    def __init__(
        self, text: MatchedText, phrases: Phrases, dictionary: Dictionary, seed: int
    ) -> None:
        self.text, self.phrases, self.random = text, phrases, np.random.default_rng(seed)
        self.stems, self.types = phrases.words.values, len(dictionary.types)
        examples, listed_as = phrases.examples, phrases.listed_as
        self.first, self.head = (phrases.words.ids[i] for i in (examples.start, examples.end - 1))
        self.is_name = listed_as >= 0
        drawn = self.random.random(len(phrases)) < UNLISTED_SAMPLE
        self.sample = self.is_name | drawn

        keys = list(map(name_key, self.stems))
        self.is_word = np.array(list(map(bool, keys)), bool)
        self.starts = np.array([dictionary.first[key] for key in keys])
        self.inside = np.array([dictionary.inner[key] for key in keys])
        kinds = range(self.types)
        self.ends = np.array([[dictionary.last[key, kind] for kind in kinds] for key in keys])
        # The names that end in a phrase's head word, without the phrase itself.
        self.same_head = self.ends[self.head]
        listed = np.flatnonzero(self.is_name)
        self.same_head[listed, listed_as[listed]] -= 1
        self.same_head = self.same_head.clip(0)
        self.shapes = _bag(
            (shape, min(len(word), 10))
            for shape, word in zip(brief_shapes(self.stems), self.stems, strict=True)
        )

    def classify(self) -> tuple[np.ndarray, np.ndarray]:
        as_head, as_modifier = self._word_scores()
        by_context = self._context_scores()
        features = self._features(1 - as_head[:, 0], as_modifier, 1 - by_context[:, 0])
        odds = np.zeros(len(self.phrases))
        for train, test in self._folds(self.sample & self.phrases.is_regular, self.is_name):
            model = HistGradientBoostingClassifier(
                **TREES, early_stopping=False, max_bins=63, random_state=0
            ).fit(features[train], self.is_name[train])
            odds[test] = np.exp(model.decision_function(features[test])) * UNLISTED_SAMPLE
        weight = ((as_head[self.head, 1:] + 1e-4) * (by_context[:, 1:] + 1e-4)) ** 0.7
        weight *= self.same_head + 0.3
        return odds, weight / weight.sum(1, keepdims=True)

    def _word_scores(self) -> tuple[np.ndarray, np.ndarray]:
        """By spelling and context: whether a word ends names of each type, or precedes the end."""
        phrases, size = self.phrases, len(self.stems)
        tokens, ids = np.arange(len(phrases.corpus)), phrases.words.ids
        wide = sum(
            _tally(ids, phrases.neighbour(tokens, step), size, size + 1)
            for step in (-4, -3, -2, 2, 3, 4)
        )
        spelling = _bag(_grams(f"<{word.lower()}>") for word in self.stems)
        design = [2 * _unit(spelling), self.shapes / 2, _unit(wide)]
        design += self._contexts(ids, tokens, tokens, size)
        ends = np.zeros(size, np.int64)
        ends[self.head[self.is_name]] = phrases.listed_as[self.is_name] + 1
        return (
            self._logistic(design, ends, self.types + 1, self.is_word, 3),
            self._logistic(design, np.sign(self.inside), 2, self.is_word, 1)[:, 1],
        )

    def _context_scores(self) -> np.ndarray:
        """By its neighbours, first word and head word: whether a phrase is a name of each type."""
        phrases, rows = self.phrases, np.arange(len(self.phrases))
        spans = phrases.spans
        design = self._contexts(phrases.text.ids, spans.start, spans.end - 1, len(phrases))
        design += [_tally(rows, ids, len(rows), len(self.stems)) for ids in (self.first, self.head)]
        design.append(self.shapes[self.head] / 2)
        labels = np.where(self.is_name, phrases.listed_as + 1, 0)
        return self._logistic(design, labels, self.types + 1, self.sample, 1)

    def _contexts(
        self, rows: Integers, first: Integers, last: Integers, size: int
    ) -> list[sparse.csr_array]:
        """For each of `size` rows, the words and pairs of words before and after it."""
        near, width, parts = self.phrases.neighbour, len(self.stems) + 1, []
        for tokens, step in ((first, -1), (last, 1)):
            one = near(tokens, step)
            pairs, two = np.unique(one * width + near(tokens, 2 * step), return_inverse=True)
            parts += [_tally(rows, one, size, width), _tally(rows, two, size, len(pairs))]
        return list(map(_unit, parts))

    def _features(
        self, as_head: np.ndarray, as_modifier: np.ndarray, by_context: np.ndarray
    ) -> np.ndarray:
        phrases, first, head = self.phrases, self.first, self.head
        corpus, spans, examples = phrases.corpus, phrases.spans, phrases.examples
        uses, length = np.bincount(phrases.words.ids), examples.end - examples.start
        own = self.is_name & (length > 1)
        left, right = phrases.neighbour(spans.start, -1), phrases.neighbour(spans.end - 1, 1)
        title = corpus.sentence_of[corpus.document_starts[corpus.document_of[spans.start]]]
        stems, same_head = phrases.words.ids[examples.tokens()], self.same_head.sum(1)
        is_hyphen, is_lower, is_number, size = (
            np.array(list(map(view, self.stems)))
            for view in ("-".__eq__, str.islower, str.isdigit, len)
        )

        def beside(side: Integers, values: np.ndarray, outside: float = 0) -> np.ndarray:
            return phrases.mean(np.append(values, outside)[side])

        matches = self.text.matches.spans
        latest_start, earliest_end = (np.full(len(corpus) + 1, n) for n in (-1, len(corpus)))
        np.maximum.at(latest_start, matches.end, matches.start)
        np.minimum.at(earliest_end, matches.start, matches.end)
        return np.column_stack(
            [
                # Its words.
                length,
                size[head],
                *(
                    values[word]
                    for values in (as_head, as_modifier, uses, is_lower, is_number)
                    for word in (first, head)
                ),
                over_tokens(np.minimum, (as_head + as_modifier)[stems], examples),
                over_tokens(np.maximum, uses[stems], examples),
                # What it shares with other names.
                same_head,
                (same_head + 0.1) / uses[head],
                (self.starts[first] - own).clip(0),
                ((self.inside[first] - own).clip(0) + 0.1) / uses[first],
                self.inside[head],
                (latest_start[examples.end] - examples.start).clip(0),
                earliest_end[examples.start] < examples.end,
                # How the text uses it.
                by_context,
                phrases.uses / uses[first],
                phrases.uses / uses[head],
                phrases.uses / phrases.documents,
                phrases.mean(corpus.sentence_of[spans.start] == title),
                phrases.mean(among(spans, self.text.abbreviations.long)),
                # Whether a name would end here.
                *(beside(side, phrases.is_delimiter, 1) for side in (left, right)),
                *(beside(side, is_hyphen) for side in (left, right)),
                beside(left, as_modifier),
                beside(left, self.inside / uses),
                beside(right, as_head),
                beside(right, self.ends.sum(1) / uses),
            ]
        ).astype(np.float32)

    def _logistic(
        self, parts: Sequence[sparse.csr_array], labels: Integers, size: int, use: Flags, c: float
    ) -> np.ndarray:
        """The cross-validated probability of each of `size` labels, learnt from the rows `use`."""
        design = sparse.csr_array(sparse.hstack(parts, format="csr"))
        is_shared = np.bincount(design[use].indices, minlength=design.shape[1]) > 1
        design = design[:, np.flatnonzero(is_shared)]
        design.indices, design.indptr = sparse.safely_cast_index_arrays(design)
        result = np.tile(np.bincount(labels[use], minlength=size) / use.sum(), (len(labels), 1))
        for train, test in self._folds(use, labels):
            model = LogisticRegression(C=c, max_iter=1000).fit(design[train], labels[train])
            result[test] = 0
            result[np.ix_(test, model.classes_)] = model.predict_proba(design[test])
        return result

    def _folds(self, use: Flags, labels: np.ndarray) -> Iterator[tuple[Flags, Flags]]:
        """Rows to fit on and rows to score, where there are two labels to tell apart."""
        fold = self.random.permutation(len(use)) % FOLDS
        for number in range(FOLDS):
            train = use & (fold != number)
            if len(np.unique(labels[train])) > 1:
                yield train, fold == number


def _grams(word: str) -> list[str]:
    return [word[i : i + size] for size in range(2, 6) for i in range(len(word) - size + 1)]


def _bag(rows: Iterable[Sequence[object]]) -> sparse.csr_array:
    """A column for each distinct value."""
    listed = list(rows)
    values = Column.of([str(value) for row in listed for value in row])
    owner = np.repeat(np.arange(len(listed)), list(map(len, listed)))
    return _tally(owner, values.ids, len(listed), len(values.values))


def _tally(rows: Integers, columns: Integers, height: int, width: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (height, width))


def _unit(counts: sparse.csr_array) -> sparse.csr_array:
    """The square roots of each row's shares, which have length 1."""
    scale = sparse.diags_array(1 / np.maximum(counts.sum(1), 1))
    return sparse.csr_array(scale @ counts).sqrt()
