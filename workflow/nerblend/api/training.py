"""Train a configured tagger on one or more corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nerblend.cores import cores
from nerblend.corpus import Corpus, Spans
from nerblend.corpus.tokenise import style_of
from nerblend.errors import InputError
from nerblend.formats.documents import to_documents
from nerblend.formats.labelled import Labelled, log, report
from nerblend.formats.tags import respelt
from nerblend.taggers import registry
from nerblend.taggers.defaults import DEFAULT_TAGGER
from nerblend.taggers.text import TextTagger
from nerblend.taggers.trained import DEFAULT_PARSER, Parsing, Trained

SINGLE_CRF = "crf-basic"  # the default where an engine is named


def untrained(
    name: str | None,
    settings: Mapping[str, Any] | None,
    config: registry.Config,
    engine: str | None,
    threads: int | None,
) -> Trained:
    """The tagger that `settings` describe, or else the one of this name in the config."""
    if settings is None:
        name = name or (SINGLE_CRF if engine else DEFAULT_TAGGER)
        settings = registry.configured(name, config)
    if engine and settings.get("kind") != "crf":
        raise InputError(f"--engine is for single CRFs, and {name or 'this tagger'} is not one.")
    threads = threads or settings.get("threads") or cores()
    tagger = registry.create({**settings, "engine": engine} if engine else settings, threads)
    for path in tagger.files():
        if not path.exists():
            raise InputError("there is no such file, folder or installed package.", path)
    return Trained(tagger, name=name or str(settings["kind"]))


def fit(model: Trained, corpora: Sequence[Labelled], parsing: Parsing) -> Trained:
    """Train on the corpora as one. Types that differ only in letter case are the same."""
    tagger = model.tagger
    if not tagger.learns:
        if corpora:
            log.info("%s does not learn, and is saved as it is.", model.name)
        return replace(model, style=style_of(corpora[0].corpus.words)) if corpora else model
    if not corpora:
        raise InputError(f"{model.name} learns from labelled text; name a corpus.")
    spellings: list[str] = []
    for labelled in corpora:
        report(labelled.mention_notes if isinstance(tagger, TextTagger) else labelled.all_notes)
        if not labelled.has_words:
            cause = "the file has labels but no tokens, and training needs both."
            raise InputError(cause, labelled.path)
        if not len(labelled.spans):
            cause = "no token is labelled as an entity, so there is nothing to learn."
            raise InputError(cause, labelled.path)
        known = {name.casefold() for name in spellings}
        spellings += [name for name in labelled.spans.types if name.casefold() not in known]
    corpus = Corpus.concatenate([labelled.corpus for labelled in corpora])
    model = replace(model, style=style_of(corpus.words))
    if isinstance(tagger, TextTagger):
        parts = [to_documents(c.corpus, respelt(c.mentions, spellings)) for c in corpora]
        tagger.learn([document for part in parts for document in part])
        return model
    if tagger.settings.syntax or parsing.files:
        if not parsing.files and (parsing.model or corpus.syntax is None):
            model = replace(model, parser=parsing.model or DEFAULT_PARSER)
        corpus = parsing.of(corpus)
    lengths = [len(labelled.corpus) for labelled in corpora]
    tagger.fit(corpus, Spans.concatenate([respelt(c.spans, spellings) for c in corpora], lengths))
    return model
