from pathlib import Path
from typing import Annotated

import typer

from nerblend.errors import InputError


def command(
    test: Annotated[Path, typer.Argument(help="The text to tag. Its labels are not read.")],
    train: Annotated[Path, typer.Option(help="The corpus that the models were trained on.")],
    model: Annotated[list[str], typer.Option(help="NAME=PATH of a tagger; repeatable.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for METHOD.iob2.")],
    parse: Annotated[list[Path] | None, typer.Option(help="The text's parse.")] = None,
    combine: Annotated[
        list[str] | None, typer.Option(help="Twice: the names of the tagger and the CRF to join.")
    ] = None,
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
    from nerblend.formats.write import write
    from nerblend.taggers import registry
    from nerblend.taggers.crf import Crf

    paths = named_paths(model)
    taggers = {name: registry.load(path) for name, path in paths.items()}
    corpus = with_parse(read_corpus(test), parse) if parse else read_corpus(test)
    found = {name: tagger.predict(corpus) for name, tagger in taggers.items()}
    if combine:
        first, second = combine
        if not isinstance(crf := taggers[second], Crf):
            raise InputError(f"the tagger called {second} must be of the kind crf.", paths[second])
        training = read(train)
        seen = Seen.of(training.corpus, training.spans)
        found["switch"] = switch(corpus, seen, found[first], found[second])
        found["constrained"] = constrained(corpus, seen, found[first], crf)
    for name, spans in found.items():
        write(output / f"{name}.iob2", corpus, spans)
