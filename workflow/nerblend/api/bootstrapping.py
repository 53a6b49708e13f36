"""Train a tagger with no gold labels: from a dictionary, or from articles' gene lists."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from nerblend.api.tagging import File, Model, keyed_texts
from nerblend.cores import cores
from nerblend.corpus import Corpus
from nerblend.corpus.tokenise import style_of, tokenise
from nerblend.errors import InputError
from nerblend.formats.options import ReadOptions
from nerblend.formats.read import read_corpus
from nerblend.noisy.dictionary import Dictionary
from nerblend.noisy.dictionary_files import checked, read_dictionary, read_names
from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings
from nerblend.taggers.trained import Trained

Names = File | Mapping[str, Iterable[str]] | Iterable[str]


def bootstrap(
    texts: Any,
    dictionary: Names,
    other_names: File | Iterable[str] = (),
    *,
    type: str | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Model:
    """A tagger learnt from unlabelled text and a dictionary.

    `texts` is a list of strings, a file in any format, or a list of `Path`s. Labels in a file are
    not read. `dictionary` is a file, a dict from each type to its names, or with `type` a list of
    names. `other_names` have no known type. `options` say how to read the files, as for `read`.
    """
    tagger = Bootstrap(BootstrapSettings.parse(settings or {}), threads or cores())
    others = (
        read_names(Path(other_names)) if isinstance(other_names, str | os.PathLike) else other_names
    )
    known = Dictionary.of(_entries(dictionary, type), _strings(others, "other_names"))
    corpus = _corpus(texts, ReadOptions.of(**options))
    tagger.fit_dictionary(corpus, known)
    return Model(Trained(tagger, style_of(corpus.words), "bootstrap"))


def _entries(dictionary: Names, kind: str | None) -> list[tuple[str, str]]:
    if isinstance(dictionary, str | os.PathLike):
        return read_dictionary(Path(dictionary), kind)
    if isinstance(dictionary, Mapping) == (kind is not None):
        raise InputError(
            'give a dict such as {"Disease": ["asthma"]}, or a list of names and their `type`.',
            "dictionary",
        )
    lists = dictionary if isinstance(dictionary, Mapping) else {kind: dictionary}
    entries = [(k, name) for k, names in lists.items() for name in _strings(names, "dictionary")]
    return checked(
        [(n, str(k), name) for n, (k, name) in enumerate(entries, 1)], Path("dictionary")
    )


def _strings(names: Iterable[str], argument: str) -> list[str]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"expected a list of names, but found {names!r}.", argument)
    listed = list(names)
    for name in listed:
        if not isinstance(name, str):
            raise InputError(f"a name must be a string, but found {name!r}.", argument)
    return listed


def _corpus(texts: Any, options: ReadOptions) -> Corpus:
    files = [texts] if isinstance(texts, str | os.PathLike) else texts
    is_list = isinstance(files, Sequence) and len(files) > 0
    if isinstance(texts, str) or (is_list and all(isinstance(f, os.PathLike) for f in files)):
        return Corpus.concatenate([read_corpus(Path(file), options) for file in files])
    keys, strings = keyed_texts(texts)
    corpus = tokenise(strings, list(map(str, keys)))
    if not len(corpus):
        raise InputError("there is no text to learn from.", "texts")
    return corpus
