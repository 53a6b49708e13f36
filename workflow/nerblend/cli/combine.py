import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.alignment.align import read_systems
from nerblend.alignment.transfer import locate
from nerblend.alignment.type_names import typed_like
from nerblend.cli.options import OutputFormat, reading
from nerblend.errors import InputError
from nerblend.files import refuse_overwrite
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.read import input_files, read
from nerblend.formats.source import Given, named_sources
from nerblend.formats.write import write

log = logging.getLogger(__name__)


@reading
def command(
    predictions: Annotated[
        list[str],
        typer.Argument(metavar="PRED...", help="Two or more outputs, as PATH or NAME=PATH."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The combined entities, for all documents.")
    ] = Path("-"),
    gold: Annotated[
        Path | None, typer.Option(metavar="LABELLED", help="Right labels for some documents.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="span, majority, best-single, vote, vote-K, exp, exp-per-type, crf or crf-untied; "
            "add -iob2 to a vote, exp or crf to keep adjacent entities apart. [default: span]",
        ),
    ] = None,
    training: Annotated[
        Path | None, typer.Option(help="Other labelled text, such as the systems' training set.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="MODEL", help="Save the model.")] = None,
    model: Annotated[Path | None, typer.Option(help="Apply a saved model.")] = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Write a confidence for each entity.")
    ] = False,
    to: OutputFormat = None,
    *,
    options: ReadOptions,
) -> None:
    """Combine several systems' entities into one set, with or without labelled documents.

    \b
    Examples:
      nerblend combine a.iob2 b.iob2 c.iob2 --confidence -o combined.iob2
      nerblend combine a.iob2 b.iob2 c.iob2 --gold ten.iob2 --save blend.model -o combined.iob2
      nerblend combine new/a.iob2 new/b.iob2 new/c.iob2 --model blend.model -o new.iob2
    """
    from nerblend.combiners import registry
    from nerblend.combiners.background import Background
    from nerblend.corpus import Spans

    if model and (gold or method or training):
        raise InputError("a saved model is already fitted; drop --gold, --method and --training.")
    method = method or "span"
    if training and method != "span":
        raise InputError(f"only `span` uses a training corpus; drop --training for `{method}`.")
    if save and save.resolve() == output.resolve():
        raise InputError("the model and the entities need two files.", output)
    inputs: list[Given] = [
        *named_sources(predictions).values(),
        *filter(None, [gold, training, model]),
    ]
    for path in filter(None, [output, save]):
        refuse_overwrite(path, input_files(inputs))
    combiner = registry.load(model) if model else registry.create(method)

    corpus, outputs = read_systems(predictions, options=options)
    found = Spans.concatenate(list(outputs.values()), [0] * len(outputs))
    if training:
        seen = read(training, options)
        background = Background.learn(seen.corpus, typed_like(seen.spans, found), exclude=corpus)
        combiner = registry.create(method, background=background)
    if gold:
        labelled, spans = locate(read(gold, options), corpus)
        spans = typed_like(spans, found)
        if found.types and not set(spans.types) & set(found.types):
            raise InputError(
                f"its types ({', '.join(spans.types) or 'none'}) are none of the systems' "
                f"({', '.join(found.types)}); label the same types, or leave out --gold.",
                gold,
            )
        log.info("Learning from %d entities in %d labelled tokens.", len(spans), labelled.sum())
        combiner.fit(corpus, outputs, spans, labelled)
    elif not model:
        combiner.fit(corpus, outputs)

    combined, probability = combiner.predict_with_confidence(corpus, outputs)
    write(output, corpus, combined, probability if confidence else None, form=to)
    if save:
        registry.save(save, combiner)
