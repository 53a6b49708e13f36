"""`nerblend validate`: list what is wrong with files of labels."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from nerblend.alignment.align import check_against
from nerblend.cli.options import reading
from nerblend.errors import InputError
from nerblend.files import STANDARD, write_text
from nerblend.formats.documents import CHANGES
from nerblend.formats.labelled import Labelled, ReadOptions
from nerblend.formats.limits import printable
from nerblend.formats.read import read, read_quietly


@reading
def command(
    options: ReadOptions,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or brat folders.")],
    gold: Annotated[
        Path | None, typer.Option(help="Also check that each file has this one's text.")
    ] = None,
) -> None:
    """List each file's problems, line by line, and say what it holds.

    The exit status is 1 if there are any. Nested, discontinuous and mid-token mentions are listed
    too, since taggers learn from whole tokens, but they are not problems.

    \b
    Examples:
      nerblend validate corpus.PubTator
      nerblend validate a.iob2 b.iob2 --gold gold.iob2
    """
    reference = None if gold is None else read(gold, options.as_role("gold"))
    options = options if gold is None else options.as_role("prediction")
    failed = False
    for path in files:
        try:
            lines, problems = _check(path, reference, replace(options, strict=False))
        except InputError as error:
            lines, problems = [str(error)], 1
        except OSError as error:
            lines, problems = [f"{error.filename or path}: {error.strerror}"], 1
        write_text(STANDARD, "".join(f"{line}\n" for line in lines))
        failed |= problems > 0
    raise typer.Exit(int(failed))


def _check(path: Path, reference: Labelled | None, options: ReadOptions) -> tuple[list[str], int]:
    labelled = read_quietly(path, options, reference)
    notes, refusals = labelled.all_notes, []
    if reference is not None:
        try:
            notes = check_against(labelled, reference)
        except InputError as error:
            refusals.append(str(error))
    notes.sort(key=lambda note: (str(note.path), note.line or 0))
    lines = [": ".join(filter(None, [note.place, note.kind, note.detail])) for note in notes]
    problems = len(refusals) + sum(note.kind not in CHANGES for note in notes)
    corpus, spans = labelled.corpus, labelled.spans
    summary = (
        f"{labelled.path}: problems {problems:,}, documents {len(corpus.document_ids):,}, "
        f"sentences {len(corpus.sentence_starts) - 1:,}, tokens {len(corpus):,}, "
        f"entities {len(spans):,}"
    )
    types = f" ({printable(', '.join(spans.types))})" if spans.types else ""
    return [*lines, *refusals, summary + types], problems
