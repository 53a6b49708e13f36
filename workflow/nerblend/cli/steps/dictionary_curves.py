from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.bootstrap import OnlyType
from nerblend.errors import InputError
from nerblend.settings import from_json


def command(
    texts: Annotated[list[Path], typer.Argument(help="The text; only --tagger reads its labels.")],
    dictionary: Annotated[Path, typer.Option(help="The typed names.")],
    test: Annotated[Path, typer.Option(help="The gold corpus.")],
    model: Annotated[Path, typer.Option(help="The bootstrap model from the whole dictionary.")],
    tagger: Annotated[str, typer.Option(help="JSON: the supervised tagger's settings.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The study's folder.")],
    only_type: OnlyType = None,
    settings: Annotated[str, typer.Option(help="JSON: the study's `curves`.")] = "{}",
) -> None:
    """Score bootstrap with parts of the dictionary, and a tagger trained on some gold documents.

    \b
    Example:
      nerblend step dictionary-curves train.PubTator --dictionary names.tsv --test gold.PubTator \\
        --model names.model --tagger '{"kind": "hmm"}' -o study
    """
    from nerblend.corpus import Corpus, Spans
    from nerblend.formats.read import read_corpus, read_quietly
    from nerblend.noisy.dictionary_files import read_dictionary
    from nerblend.studies.dictionary.config import Curves
    from nerblend.studies.dictionary.curves import by_dictionary_size, by_gold_documents
    from nerblend.studies.stored import write_counts
    from nerblend.taggers import registry
    from nerblend.taggers.bootstrap import Bootstrap

    options, whole = Curves.parse(from_json(settings)), registry.load(model)
    if not isinstance(whole, Bootstrap):
        raise InputError("not a bootstrap model; train one with `nerblend bootstrap`.", model)
    scoring = (read_corpus(test), read_quietly(test).mentions, options)
    text = Corpus.concatenate([read_corpus(path) for path in texts])
    labelled, labels = text, Spans.of([])
    if options.gold_documents:
        parts = [read_quietly(path) for path in texts]
        labelled = Corpus.concatenate([part.corpus for part in parts])
        labels = Spans.concatenate([p.spans for p in parts], [len(p.corpus) for p in parts])
    tables = {
        "curve": by_dictionary_size(text, read_dictionary(dictionary, only_type), whole, *scoring),
        "supervised": by_gold_documents(labelled, labels, from_json(tagger), *scoring),
    }
    write_counts(output, "dictionary", tables)
