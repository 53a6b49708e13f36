"""Columns drawn from a dependency parse, in spaCy's English labels or Universal Dependencies'."""

from collections.abc import Callable

import numpy as np

from nerblend.corpus import Column, Flags, Integers, Syntax
from nerblend.features.words import pooled

SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass"}
OBJECTS = {"dobj", "obj", "iobj", "dative"}
MODIFIERS = {"amod", "compound", "nmod", "nummod", "appos", "poss", "advmod", "npadvmod"}
VERBS = ("VB", "VERB", "AUX")
NOUNS = ("NN", "NOUN", "PROPN")


def _where(column: Column, test: Callable[[str], bool]) -> Flags:
    return np.array([test(value) for value in column.values], bool)[column.ids]


def _heads(parse: Syntax) -> Integers:
    return np.arange(len(parse.head)) + parse.head


def _related(parse: Syntax, relations: set[str]) -> Flags:
    return _where(parse.relation, lambda name: name.partition(":")[0] in relations)


def _head_lemma(parse: Syntax, linked: Flags) -> Column:
    lemma = parse.lemma
    return Column(
        (*lemma.values, ""), np.where(linked, lemma.ids[_heads(parse)], len(lemma.values))
    )


def _governor(relations: set[str], tags: tuple[str, ...]) -> Callable[[Syntax], Column]:
    def column(parse: Syntax) -> Column:
        fits = _where(parse.pos, lambda tag: tag.startswith(tags))[_heads(parse)]
        return _head_lemma(parse, _related(parse, relations) & fits)

    return column


def _modifiers(parse: Syntax) -> Column:
    tokens = np.flatnonzero(_related(parse, MODIFIERS))
    return pooled(parse.lemma.take(tokens), _heads(parse)[tokens], len(parse.head))


SYNTAX: dict[str, Callable[[Syntax], Column]] = {
    "lemma": lambda parse: parse.lemma,
    "pos": lambda parse: parse.pos,
    "relation": lambda parse: parse.relation,
    "head": lambda parse: _head_lemma(parse, parse.head != 0),
    "subject-of": _governor(SUBJECTS, VERBS),
    "object-of": _governor(OBJECTS, VERBS),
    "modifies": _governor(MODIFIERS, NOUNS),
    "modifiers": _modifiers,
}
