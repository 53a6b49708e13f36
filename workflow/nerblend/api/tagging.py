"""Models from Python: train, load, save and apply them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nerblend import archive
from nerblend.api import training
from nerblend.cores import cores
from nerblend.corpus.tokenise import tokenise
from nerblend.errors import InputError
from nerblend.formats.options import ReadOptions
from nerblend.formats.read import read_corpus
from nerblend.taggers import registry
from nerblend.taggers.base import Tagger
from nerblend.taggers.trained import Parsing, Trained

if TYPE_CHECKING:
    import pandas as pd

    from nerblend.combiners.blend import Blend

File = str | os.PathLike[str]
Texts = str | os.PathLike[str] | Iterable[str] | Mapping[Any, str]


@dataclass(frozen=True, eq=False)
class Model:
    """A trained tagger, or several with a combiner."""

    core: "Trained | Blend"

    def tag(
        self,
        texts: Texts,
        *,
        parser: File | None = None,
        parse: File | Sequence[File] = (),
        **options: Any,
    ) -> "pd.DataFrame":
        """A row an entity: `document`, `start`, `end`, `text`, `type` and `confidence`.

        `texts` is a string, a list of strings, a dict or Series of them, or a `Path` to a file in
        any format. `document` is then 0, the place in the list, the key, or the file's own id.
        """
        from nerblend.api.frames import entity_frame

        keys = None
        if isinstance(texts, os.PathLike):
            corpus = read_corpus(Path(texts), ReadOptions.of(**options), self.core.style)
        elif options:
            raise InputError(f"`{min(options)}` is an option for reading a file; give a Path.")
        else:
            keys, strings = keyed_texts(texts)
            corpus = tokenise(strings, list(map(str, range(len(keys)))), self.core.style)
            keys = [keys[int(number)] for number in corpus.document_ids]
            corpus = replace(corpus, document_ids=tuple(map(str, keys)))
        if not len(corpus):
            return entity_frame(corpus)
        return entity_frame(*self.core.tag(corpus, parsing_of(parse, parser)), keys=keys)

    def taggers(self) -> list[Tagger]:
        members = [self.core] if isinstance(self.core, Trained) else self.core.taggers.values()
        return [trained.tagger for trained in members]

    def save(self, path: File) -> None:
        if isinstance(self.core, Trained):
            registry.save_trained(Path(path), self.core)
        else:
            self.core.save(Path(path))

    def __repr__(self) -> str:
        core = self.core
        if isinstance(core, Trained):
            return f"<nerblend.Model {core.name or type(core.tagger).__name__}>"
        return f"<nerblend.Model {core.combiner.method} of {', '.join(core.taggers)}>"


def train(
    corpus: Any = (),
    tagger: str | Mapping[str, Any] | None = None,
    *,
    config: registry.Config = None,
    engine: str | None = None,
    parser: File | None = None,
    parse: File | Sequence[File] = (),
    threads: int | None = None,
    **options: Any,
) -> Model:
    """Train on a file in any format or a frame from `read`, or on a list of them.

    `tagger` is the name of a built-in tagger or of one in `config`, or a dict of settings.
    `options` say how to read the files, as for `read`.
    """
    from nerblend.api.labels import as_corpora

    name, settings = (None, tagger) if isinstance(tagger, Mapping) else (tagger, None)
    model = training.untrained(name, settings, config, engine, threads)
    corpora = as_corpora(corpus, ReadOptions.of(**options).as_role("gold"))
    return Model(training.fit(model, corpora, parsing_of(parse, parser)))


def load(path: File, *, config: registry.Config = None, threads: int | None = None) -> Model:
    """A saved model, or by its name a configured tagger that needs no training.

    A tagger that runs a command or a spaCy pipeline takes it from `config`, never from the file.
    """
    path, configured = Path(path), registry.all_configured(config)
    if not path.exists() and str(path) in configured:
        named = training.untrained(str(path), configured[str(path)], None, None, threads)
        if named.tagger.learns:
            raise InputError(f"{path} has to be trained first; see `nerblend train`.")
        return Model(named)
    with archive.opened(path, "tagger", "blend") as state:
        if "combiner" in state.values:
            from nerblend.combiners.blend import Blend

            core: Trained | Blend = Blend.restore(state, configured)
        else:
            core = registry.restore(state, configured)
    model = Model(core)
    for tagger in model.taggers():
        tagger.threads = threads or getattr(tagger.settings, "threads", None) or cores()
    return model


def parsing_of(parse: File | Sequence[File] | None, parser: File | None) -> Parsing:
    files = [parse] if isinstance(parse, str | os.PathLike) else parse or ()
    return Parsing(list(map(Path, files)), None if parser is None else os.fspath(parser))


def keyed_texts(texts: Any) -> tuple[list[Any], list[str]]:
    advice = "give a string, a list or a dict of strings, or a Path"
    if isinstance(texts, str):
        texts = [texts]
    if not isinstance(texts, Iterable) or hasattr(texts, "columns"):
        raise InputError(f"a {type(texts).__name__} is not text; {advice}.", "texts")
    pairs = list(texts.items() if hasattr(texts, "items") else enumerate(texts))
    for key, text in pairs:
        if not isinstance(text, str):
            raise InputError(f"item {key!r} is a {type(text).__name__}; {advice}.", "texts")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            cause = (
                f"item {key!r} holds half of a surrogate pair, at {error.start}; decode it anew."
            )
            raise InputError(cause, "texts") from error
    return [key for key, _ in pairs], [text for _, text in pairs]
