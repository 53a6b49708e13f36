"""`nerblend convert`: the same entities in another format."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import OutputFormat, reading
from nerblend.files import STANDARD, refuse_overwrite
from nerblend.formats.documents import Collection
from nerblend.formats.labelled import ReadOptions, report
from nerblend.formats.losses import lost_concepts
from nerblend.formats.read import as_labelled, input_files, load
from nerblend.formats.write import OFFSET_FORMATS, format_of, write, write_documents

log = logging.getLogger(__name__)


@reading
def command(
    options: ReadOptions,
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A file or a brat folder.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write, or - for standard output.")
    ] = STANDARD,
    to: OutputFormat = None,
) -> None:
    """Convert labels in any format to CoNLL, CSV, CoNLL-U, JSON Lines, PubTator, brat or BioC.

    The output's format follows its name: .csv, .conllu, .jsonl, .pubtator, .xml, .ann, .brat (a
    folder), or else CoNLL with IOB2 labels. What that format cannot hold is counted.

    \b
    Examples:
      nerblend convert corpus.PubTator --types Gene -o genes.iob2
      nerblend convert papers/ -o papers.xml
      nerblend convert output.bioes --to jsonl
      nerblend convert mentions.tsv::text=abstracts.csv --map MISC=Gene -o genes.jsonl
    """
    refuse_overwrite(output, input_files([source]))
    form = to or format_of(output)
    content = load(source, options)
    if isinstance(content, Collection) and form in OFFSET_FORMATS:
        report(content.notes)
        documents = content.documents
        write_documents(output, documents, form, content.corpus)
        written = sum(len(document.mentions) for document in documents)
    else:
        labelled = as_labelled(content, source, options)
        report(labelled.all_notes)
        if isinstance(content, Collection):
            report(lost_concepts(content.documents))
        write(output, labelled.corpus, labelled.spans, form=form)
        written = len(labelled.spans)
    log.info("Entities written as %s: %s", form, f"{written:,}")
