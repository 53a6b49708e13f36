from pathlib import Path
from typing import Annotated

import typer

from nerblend.errors import InputError
from nerblend.files import refuse_overwrite


def command(
    texts: Annotated[list[Path], typer.Argument(help="Corpora in any format.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The parse, as CoNLL-U.")],
    model: Annotated[str | None, typer.Option(help="A spaCy model's folder or package.")] = None,
    parses: Annotated[
        list[Path] | None, typer.Option(help="CoNLL-U that holds these sentences; repeatable.")
    ] = None,
    shard: Annotated[int, typer.Option(help="Which part to parse, from 1.")] = 1,
    shards: Annotated[int, typer.Option(help="How many parts there are.")] = 1,
) -> None:
    """Parse a corpus's own tokens with spaCy, or look its sentences up in finished parses.

    \b
    Examples:
      nerblend step parse noisy.iob2 --model en_core_web_sm --shard 1 --shards 4 -o 1.conllu
      nerblend step parse noisy.iob2 --parses everything.conllu -o noisy.conllu
    """
    from nerblend.corpus import Corpus
    from nerblend.features import parsing
    from nerblend.formats.conllu import read_conllu, write_conllu
    from nerblend.formats.read import input_files, read_corpus

    parses = parses or []
    if bool(model) == bool(parses):
        raise InputError("give either --model, to parse, or --parses, to use finished parses.")
    refuse_overwrite(output, [*input_files(texts), *parses])
    corpus = parsing.shard(Corpus.concatenate([read_corpus(path) for path in texts]), shard, shards)
    if model:
        corpus = parsing.parse(corpus, model)
    else:
        corpus = parsing.look_up(corpus, Corpus.concatenate([read_conllu(path) for path in parses]))
    write_conllu(output, corpus)
