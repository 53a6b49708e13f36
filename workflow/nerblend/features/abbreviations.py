"""Abbreviations defined as "long form ( short form )", found by matching their letters."""

import numpy as np

from nerblend.corpus import Corpus, Spans

MAX_SHORT_TOKENS = 5
MAX_SHORT_CHARACTERS = 12


def definitions(corpus: Corpus) -> tuple[Spans, Spans]:
    """The long forms and, row for row, their short forms. Long forms may overlap."""
    words = corpus.words.strings()
    opens = np.array([word == "(" for word in corpus.words.values], bool)[corpus.words.ids]
    rows = []
    for bracket in np.flatnonzero(opens).tolist():
        sentence = corpus.sentence_of[bracket]
        first, last = corpus.sentence_starts[sentence : sentence + 2].tolist()
        inside = words[bracket + 1 : min(bracket + 2 + MAX_SHORT_TOKENS, last)]
        size = next((i for i, word in enumerate(inside) if word in (")", ",", ";")), 0)
        short = "".join(inside[:size])
        if _may_abbreviate(short):
            before = words[max(first, bracket - len(short) - 6) : bracket]
            if (length := _long_form(short, before)) and short not in before[-length:]:
                rows.append((bracket - length, bracket, bracket + 1, bracket + 1 + size))
    bounds = np.array(rows, np.int64).reshape(-1, 4).T
    kind = np.zeros(len(rows), np.int64)
    return Spans(bounds[0], bounds[1], kind, ("long",)), Spans(
        bounds[2], bounds[3], kind, ("short",)
    )


def _may_abbreviate(short: str) -> bool:
    fits = 2 <= len(short) <= MAX_SHORT_CHARACTERS and short[0].isalnum()
    return fits and any(map(str.isalpha, short)) and (len(short) < 7 or not short.islower())


def _long_form(short: str, before: list[str]) -> int:
    """How many of the last words hold the short form's characters in order, or 0.

    The first character must begin a word, as in Schwartz and Hearst's method.
    """
    text = "\n".join(before).lower()
    first, *rest = (character for character in short.lower() if character.isalnum())
    place = len(text)
    for character in reversed(rest):
        if (place := text.rfind(character, 0, place)) < 0:
            return 0
    while (place := text.rfind(first, 0, place)) > 0 and text[place - 1].isalnum():
        pass
    return 0 if place < 0 else text.count("\n", place) + 1
