"""Join trained taggers and a combiner into one model."""

from collections.abc import Mapping, Sequence
from typing import Any

from nerblend.alignment.align import Aligned
from nerblend.api.tagging import File, Model, parsing_of
from nerblend.combiners import registry
from nerblend.combiners.blend import Blend, outputs_of
from nerblend.corpus.tokenise import tokenise
from nerblend.errors import InputError
from nerblend.formats.labelled import report
from nerblend.formats.options import ReadOptions
from nerblend.formats.read import read_quietly
from nerblend.formats.source import Given
from nerblend.formats.tags import respelt
from nerblend.taggers.trained import Trained


def blend(
    models: Mapping[str, Model],
    development: Given,
    *,
    method: str = "span",
    parser: File | None = None,
    parse: File | Sequence[File] = (),
    **options: Any,
) -> Model:
    """One model of two or more, whose combiner learns from their outputs on `development`.

    That is a labelled file that none of them was trained on. `options` say how to read it.
    """
    combiner, taggers = registry.create(method), members(models)
    gold = read_quietly(development, ReadOptions.of(**options).as_role("gold"))
    report(gold.mention_notes)
    corpus = gold.blind or gold.corpus
    if gold.exact is not None:
        style = next(iter(taggers.values())).style
        corpus = tokenise(corpus.texts or (), corpus.document_ids, style)
    found = outputs_of(taggers, corpus, parsing_of(parse, parser))
    types = sorted({name for mentions in found.values() for name in mentions.types})
    aligned = Aligned(corpus, respelt(gold.mentions, types), found)
    if not set(aligned.gold.types) & set(types):
        raise InputError(
            f"its types ({', '.join(gold.mentions.types) or 'none'}) are none of the models' "
            f"({', '.join(types) or 'none'}); rename them with `map`.",
            gold.path,
        )
    return Model(Blend(taggers, combiner.fit(aligned.corpus, aligned.outputs, aligned.gold_spans)))


def members(models: Mapping[str, Model]) -> dict[str, Trained]:
    if not isinstance(models, Mapping) or len(models) < 2:
        raise InputError("a blend needs two or more models, as a dict by name.")
    taggers = {}
    for name, model in models.items():
        if not isinstance(core := getattr(model, "core", None), Trained):
            raise InputError(f"{name} is not a single tagger from `train` or `load`.")
        taggers[str(name)] = core
    return taggers
