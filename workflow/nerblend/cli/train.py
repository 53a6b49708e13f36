"""`nerblend train`: fit a configured tagger."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nerblend.cli.options import reading
from nerblend.corpus.tokenise import style_of
from nerblend.errors import InputError
from nerblend.files import refuse_overwrite
from nerblend.formats.conllu import with_parse
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.read import input_files, read
from nerblend.settings import from_json


@reading
def command(
    options: ReadOptions,
    corpus: Annotated[Path, typer.Argument(help="Labelled text, in any format.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write.")],
    tagger: Annotated[str, typer.Option(help="The name of a configured tagger.")] = "crf-basic",
    engine: Annotated[
        Literal["native", "crfsuite"] | None, typer.Option(help="What trains a first-order CRF.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="A YAML file whose `taggers` add to the built-in ones.")
    ] = None,
    settings: Annotated[
        str | None, typer.Option(metavar="JSON", help="All settings, in place of a tagger's name.")
    ] = None,
    parse: Annotated[
        list[Path] | None, typer.Option(help="The text's parse in CoNLL-U; repeat for shards.")
    ] = None,
    threads: Annotated[int, typer.Option(min=1, help="The model is the same for any number.")] = 2,
) -> None:
    """Train a tagger on labelled text.

    \b
    Examples:
      nerblend train train.iob2 --tagger crf-basic -o crf.model
      nerblend train train.iob2 --tagger crf-basic --engine crfsuite -o crf.model
      nerblend train train.iob2 --tagger crf2 --parse train.conllu -o crf2.model
    """
    from nerblend.taggers import registry

    refuse_overwrite(output, [*input_files([corpus]), config, *(parse or ())])
    chosen = from_json(settings) if settings else registry.configured(tagger, config)
    if engine and chosen.get("kind") != "crf":
        raise InputError(f"--engine is for single CRFs, and {tagger} is not one.")
    model = registry.create(chosen | ({"engine": engine} if engine else {}), threads)
    labelled = read(corpus, options)
    if not labelled.has_words:
        raise InputError("the file has labels but no tokens, and training needs both.", corpus)
    if not len(labelled.spans):
        raise InputError("no token is labelled as an entity, so there is nothing to learn.", corpus)
    text = with_parse(labelled.corpus, parse) if parse else labelled.corpus
    registry.save(output, model.fit(text, labelled.spans), style_of(text.words))
