"""Turn an estimate of a text's names into partial labels for training."""

from dataclasses import dataclass, replace

import numpy as np

from nerblend.corpus import Flags, Scheme, Spans
from nerblend.noisy.abbreviations import other_uses
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import among, covered, longest, typed, untyped

_NO_SPANS = untyped(np.zeros(0, np.int64), np.zeros(0, np.int64))


@dataclass(frozen=True, eq=False)
class Estimate:
    """What a source of evidence, a dictionary or articles' gene lists, says about a text."""

    names: Spans  # the likely names: in order, and without overlaps
    doubtful: Flags  # the tokens that may lie in a name
    trusted: Spans  # the matches that stand even if an abbreviation's long form is no name
    possible_long_forms: Flags  # for each abbreviation, whether its long form may be a name
    open_ended: Spans = _NO_SPANS  # names that may be part of longer ones
    unsure_type: Spans = _NO_SPANS  # names that may have another type


def follow_abbreviations(text: MatchedText, estimate: Estimate) -> Estimate:
    """Give a short form the label of its long form throughout the document, and the reverse."""
    corpus, defined, length = text.corpus, text.abbreviations, len(text.corpus)
    names, possible = estimate.names, estimate.possible_long_forms
    other = covered(defined.uses.take(~possible[defined.row]), length)
    other &= ~covered(estimate.trusted, length)
    names = names.take(~(other[names.start] & other[names.end - 1]))

    owner, short = names.owners(length)[defined.short.start], defined.short
    start, end, kind = (np.append(each, -1)[owner] for each in (names.start, names.end, names.type))
    is_named = possible & (start == short.start) & (end == short.end)
    long, source = other_uses(corpus, defined.long.take(is_named))
    long = typed(long, kind[is_named][source], names.types)
    names = longest(defined.of_names(names), names, long)

    doubtful = estimate.doubtful | covered(defined.long.take(possible), length)
    doubtful |= covered(defined.uses.take(possible[defined.row]), length)
    return replace(estimate, names=names, doubtful=doubtful & ~other)


def merged(lists: Estimate, dictionary: Estimate) -> Estimate:
    """A name in the dictionary overrules a gene, and a gene overrules a name that was guessed."""
    length = len(lists.doubtful)
    trusted = dictionary.names.take(among(dictionary.names, dictionary.trusted))
    sure = longest(trusted, lists.names)
    guessed = dictionary.names.take(dictionary.names.first_overlap(sure) < 0)
    is_gene = covered(sure.take(~among(sure, trusted)), length)
    return replace(
        dictionary,
        names=longest(sure, guessed),
        doubtful=lists.doubtful | dictionary.doubtful,
        open_ended=dictionary.open_ended.take(~is_gene[dictionary.open_ended.start]),
        unsure_type=guessed.take(among(guessed, dictionary.unsure_type)),
    )


def allowed_labels(estimate: Estimate, scheme: Scheme, partial: bool) -> Flags:
    """The labels that each token may take. Without `partial`, there is one."""
    length = len(estimate.doubtful)
    labels = scheme.encode(estimate.names, length)
    allowed = labels[:, None] == np.arange(len(scheme))
    if partial:
        allowed[estimate.doubtful & (labels == 0)] = True
        role = np.append(-1, np.tile(np.arange(len(scheme.roles)), len(scheme.types)))
        for spans, fixed in ((estimate.open_ended, scheme.type_of), (estimate.unsure_type, role)):
            tokens = covered(spans, length) & (labels > 0)
            allowed[tokens] |= fixed[labels[tokens], None] == fixed
    return allowed
