"""Find the names that a dictionary lacks, and those in it that mislead, from the text itself."""

import logging
from itertools import compress

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from nerblend.corpus import Corpus, Flags, Spans
from nerblend.noisy.classifier import classify
from nerblend.noisy.denoise import Estimate
from nerblend.noisy.dictionary import UNKNOWN, Dictionary, may_be_name
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import among, covered, longest, name_key, typed
from nerblend.noisy.phrases import Phrases, plain_form

FEWEST_NAMES = 30  # different typed names in the text; from fewer, no classifier is learnt
LIKELY, POSSIBLE, UNLIKELY = 0.5, 0.04, 0.01  # odds that the dictionary has such a phrase
LIKELY_PHRASE = 1.0  # of several words, which may be a name with a word too many
FREQUENT = 0.01  # of the documents; a dictionary seldom lacks a name that so many use
RECURRING = 0.4  # of that many documents; an unlisted phrase in so many is half as likely a name
MOST_LENIENCE = 12  # times that many, as a sparse dictionary lacks frequent names too
WIDESPREAD = 0.15  # of the documents; a name in more may be an ordinary word
SURE_TYPE = 0.9
USUAL_COVERAGE = 0.75  # the share of the best phrases that the odds above assume to be listed
COMPLETE = (0.8, 0.9)  # over this range of that share, a dictionary comes to seem complete
POOR_LIST, GOOD_LIST = 0.03, 0.1  # see `Discovery._other_names`
LONG_DOCUMENT = 100  # tokens

log = logging.getLogger(__name__)


class Discovery:
    """What a classifier of phrases makes of one text and dictionary."""

    def __init__(self, text: MatchedText, dictionary: Dictionary, relabel: bool, seed: int) -> None:
        """Without `relabel`, the typed names are taken as they are and no others are added."""
        self.text, self.dictionary, self.relabel = text, dictionary, relabel
        self.phrases = phrases = Phrases.of(text, dictionary)
        self.is_typed = phrases.listed_as >= 0
        self.learns = relabel and self.is_typed.sum() >= FEWEST_NAMES
        self.odds = np.where(self.is_typed, 1.0, 0.0)
        self.type_chances = np.ones((len(phrases), len(dictionary.types))) / len(dictionary.types)
        if self.learns:
            self.odds, self.type_chances = classify(text, phrases, dictionary, seed)
        # The phrases most like names are nearly all names, so they show how many are listed.
        best = np.argsort(-self.odds, kind="stable")[: self.is_typed.sum() // 2 + 1]
        listed = self.is_typed[best].mean()
        self.sparseness = max(1, USUAL_COVERAGE / max(listed, 0.05))
        # 1 for a dictionary with the usual gaps or more, and less for one that seems complete.
        self.gaps = float(np.interp(listed, COMPLETE, [1, 0.1]))
        self.odds *= self.sparseness
        self.frequent = max(8, FREQUENT * len(text.corpus.document_ids))
        self.is_misleading = self._misleading() & relabel
        self.is_other_name = self._other_names() & relabel
        # How many times more names the text is known to hold than the typed ones.
        self.coverage = 1 + self.is_other_name.sum() / max(self.is_typed.sum(), 1)
        self.new_odds = self._odds_of_unlisted()
        is_word = phrases.examples.end - phrases.examples.start == 1
        self.is_new = self.new_odds > np.where(is_word, LIKELY, LIKELY_PHRASE)

    def estimate(self) -> Estimate:
        length = len(self.text.corpus)
        is_trusted = self.is_typed & ~self.is_misleading
        is_added = self.is_other_name | self.is_new
        names = longest(self._spans(is_trusted), self._spans(is_added))
        doubtful = covered(self._spans(self.new_odds > POSSIBLE), length)
        modified = names.take(self._follows_a_modifier(names) & (self.learns and self.gaps > 0.5))
        may_extend = doubtful.copy()
        may_extend[modified.start] = doubtful[modified.start - 1] = True
        ends = self.text.abbreviations.long.end - 1
        unsure = self._spans(is_added & (self.type_chances.max(1) < SURE_TYPE))
        tokens = np.flatnonzero(may_extend)
        return Estimate(
            names,
            doubtful,
            trusted=self._spans(is_trusted),
            possible_long_forms=(doubtful | covered(names, length))[ends],
            open_ended=Spans(tokens, tokens + 1, np.zeros_like(tokens), names.types),
            unsure_type=names.take(among(names, unsure)),
        )

    def misleading_names(self) -> list[str]:
        """The `plain_form` of the typed names that are common words, here or in any text."""
        names = set(compress(self.phrases.text.values, self.is_misleading))
        if self.relabel:
            words = Corpus.of([[[word] for word in ENGLISH_STOP_WORDS]])
            names.update(self.dictionary.label(words).strings(words.words.map(plain_form)))
        return sorted(names)

    def report(self) -> None:
        if words := self.misleading_names():
            log.warning(
                "Names that are common words, and are not labelled: %d (%s).",
                *(len(words), ", ".join(words[:10])),
            )
        if words := self._widespread():
            log.warning(
                "These names are each in over %d%% of the documents, and are labelled: %s. "
                "Take any that are ordinary words out of the dictionary.",
                *(100 * WIDESPREAD, ", ".join(words[:20])),
            )
        if self.learns:
            new = self.is_new.sum()
            log.info("Found %d new names beside the %d typed ones.", new, self.is_typed.sum())
            if others := (self.phrases.listed_as == UNKNOWN).sum():
                kept = self.is_other_name.sum()
                log.info("Gave a type to %d of the %d other names in the text.", kept, others)
        elif self.is_typed.sum() < FEWEST_NAMES:
            used = {name_key(name) for name in compress(self.phrases.text.values, self.is_typed)}
            log.warning(
                "The text uses only %d of the typed names. Finding more takes at least %d, so "
                "the model will do little more than match. Give more text or more names.",
                *(len(used), FEWEST_NAMES),
            )

    def _widespread(self) -> list[str]:
        """The kept names that most documents use. Text cannot tell `dose` from a topic's name."""
        phrases = self.phrases
        least = max(self.frequent, WIDESPREAD * len(self.text.corpus.document_ids))
        rows = np.flatnonzero(self.is_typed & ~self.is_misleading & (phrases.documents > least))
        names = (phrases.text.values[i] for i in rows[np.argsort(-phrases.documents[rows])])
        return [name for name in names if name.isalpha() and name.islower()]

    def _spans(self, chosen: Flags) -> Spans:
        """The occurrences of the chosen phrases, with their listed or most likely types."""
        phrases = self.phrases
        kinds = np.where(self.is_typed, phrases.listed_as, self.type_chances.argmax(1))
        spans = typed(phrases.spans, kinds[phrases.text.ids], self.dictionary.types)
        return spans.take(chosen[phrases.text.ids])

    def _misleading(self) -> Flags:
        """Function words, and frequent words that are used unlike the other names.

        A name tends to be repeated in the documents that use it, and a common word less so.
        """
        phrases, total = self.phrases, len(self.text.corpus.document_ids)
        words = phrases.examples.strings(phrases.corpus.words)
        is_prose = np.array([each.isalpha() and each.islower() for each in phrases.text.values])
        is_function = np.array([word.lower() in ENGLISH_STOP_WORDS for word in words], bool)
        evenly = total * -np.expm1(-phrases.uses / total)  # documents, if the uses fell at random
        is_spread = (phrases.documents >= 2 * self.frequent) & (phrases.documents > 0.7 * evenly)
        # Documents of a sentence or two repeat no word, so there only the odds can tell.
        is_ordinary = phrases.is_delimiter[phrases.words.ids[phrases.examples.start]]
        is_ordinary &= len(phrases.corpus) > LONG_DOCUMENT * total
        is_unlike = is_spread & (self.odds < np.where(is_ordinary, 1, 2 * UNLIKELY))
        return self.is_typed & is_prose & (is_function | is_unlike)

    def _other_names(self) -> Flags:
        """The names of unknown type to teach as names.

        A list that fills the dictionary's gaps is taken whole, but for frequent phrases that look
        like no name. The less its phrases resemble the typed names, and the more they outnumber
        them, the fewer are taken; the rest count as if they were not listed.
        """
        is_other, documents = self.phrases.listed_as == UNKNOWN, self.phrases.documents
        if not self.learns or not is_other.any():
            return np.zeros_like(is_other)
        chance = self.odds / (1 + self.odds)
        likeness, typed_likeness = (
            np.average(chance[each], weights=documents[each]) for each in (is_other, self.is_typed)
        )
        excess = documents[is_other].sum() / documents[self.is_typed].sum() / self.sparseness
        quality = likeness / typed_likeness / max(excess, 0.5)
        share = np.interp(np.log(quality + 1e-9), np.log([POOR_LIST, GOOD_LIST]), [0, 1])
        is_best = self.odds >= np.quantile(self.odds[is_other], 1 - share)
        is_common = (documents >= self.frequent) & (self.odds < UNLIKELY)
        return is_other & is_best & ~is_common & (share > 0)

    def _odds_of_unlisted(self) -> np.ndarray:
        """The odds of the phrases in neither list, lowered where its absence speaks against one.

        It does so for a frequent phrase, for a word that the dictionary has only as a part of
        longer names, such as "syndrome", and when other names have filled many of the gaps.
        """
        phrases, dictionary = self.phrases, self.dictionary
        kinds, odds = range(len(dictionary.types)), np.zeros(len(phrases))
        recurring = RECURRING * self.frequent * min(self.sparseness**4, MOST_LENIENCE)
        for i in np.flatnonzero(
            ~self.is_typed & ~self.is_other_name & (self.odds > POSSIBLE)
        ).tolist():
            phrase = phrases.text.values[i]
            key, parts = name_key(phrase), 0
            if " " not in phrase:
                parts = dictionary.inner[key] + sum(dictionary.last[key, kind] for kind in kinds)
            chance = self.odds[i] / (1 + self.odds[i]) * may_be_name(key) / (1 + parts)
            chance /= 1 + (phrases.documents[i] / recurring) ** 3
            chance /= 2 - phrases.is_regular[i]
            odds[i] = chance / (1 - chance)
        return odds * self.gaps**2 / self.coverage**3

    def _follows_a_modifier(self, names: Spans) -> Flags:
        """Whether the word before each name comes before the end of names in the dictionary."""
        phrases = self.phrases
        in_names = [name_key(word) in self.dictionary.inner for word in phrases.words.values]
        is_modifier = np.append(np.array(in_names, bool) & ~phrases.is_delimiter, False)
        return is_modifier[phrases.neighbour(names.start, -1)]
