from pathlib import Path
from typing import Annotated

import typer

from nerblend.errors import InputError
from nerblend.settings import from_json


def command(
    test: Annotated[Path, typer.Argument(help="The text to tag. Its labels are not read.")],
    train: Annotated[Path, typer.Option(help="The corpus that the models were trained on.")],
    model: Annotated[list[str], typer.Option(help="NAME=PATH of a tagger; repeatable.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for METHOD.jsonl.")],
    parse: Annotated[list[Path] | None, typer.Option(help="The text's parse.")] = None,
    combine: Annotated[
        list[str] | None, typer.Option(help="Twice: the names of the tagger and the CRF to join.")
    ] = None,
    taggers: Annotated[str, typer.Option(metavar="JSON", help="Settings by name.")] = "{}",
) -> None:
    """Tag a test corpus with each model and, given --combine, with switch and constrained.

    \b
    Example:
      nerblend step gene-predict abstracts.jsonl --train noisy.iob2 --parse abstracts.conllu \\
        --model hmm=hmm.model --model crf2=crf2.model -o noisy-abstracts
    """
    from nerblend.combiners.constrained import constrained
    from nerblend.combiners.switch import Seen, switch
    from nerblend.formats.conllu import with_parse
    from nerblend.formats.read import read, read_corpus
    from nerblend.formats.source import named_paths
    from nerblend.formats.write_mentions import write_mentions
    from nerblend.taggers import registry
    from nerblend.taggers.crf import Crf

    paths = named_paths(model)
    models = {name: registry.load(path, from_json(taggers)) for name, path in paths.items()}
    corpus = with_parse(read_corpus(test), parse) if parse else read_corpus(test)
    found = {name: tagger.tag(corpus).mentions for name, tagger in models.items()}
    if combine:
        second = combine[1]
        if not isinstance(crf := models[second], Crf):
            raise InputError(f"the tagger called {second} must be of the kind crf.", paths[second])
        training = read(train)
        seen = Seen.of(training.corpus, training.spans)
        one, other = (corpus.spans(found[name]).flat() for name in combine)
        found["switch"] = corpus.mentions(switch(corpus, seen, one, other))
        found["constrained"] = corpus.mentions(constrained(corpus, seen, one, crf))
    for name, mentions in found.items():
        write_mentions(output / f"{name}.jsonl", corpus, mentions)
