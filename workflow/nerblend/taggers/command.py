"""A user's own program as a tagger. It is given files and writes files; no shell is involved."""

import json
import re
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from nerblend.alignment.transfer import transfer
from nerblend.archive import State
from nerblend.errors import InputError
from nerblend.files import write_text
from nerblend.formats.documents import Document, Mention, to_documents, to_labelled
from nerblend.formats.labelled import report
from nerblend.formats.options import ReadOptions
from nerblend.formats.read import read_all
from nerblend.taggers.programs import Run, variables_of
from nerblend.taggers.text import TextSettings, TextTagger

PLACEHOLDER = re.compile(r"\{(training|model|input|output|threads)\}")
NEEDED = {"train": ("training", "model"), "tag": ("input", "output")}


def _arguments(given: Any) -> Any:
    if isinstance(given, str):
        raise ValueError('no shell is involved; write a list, such as [python, mine.py, "{input}"]')
    if isinstance(given, list | tuple) and any(isinstance(each, dict) for each in given):
        raise ValueError('put each placeholder in quotes, as in "{input}"')
    return given


Arguments = Annotated[tuple[str, ...], BeforeValidator(_arguments)]


class CommandSettings(TextSettings):
    tag: Arguments
    train: Arguments | None = None
    environment: str | None = None
    variables: dict[str, str] = Field(default_factory=dict)
    files: tuple[str, ...] = ()  # what the program reads, beside the files in its arguments
    output: dict[str, Any] = Field(default_factory=dict)  # options for reading {output}

    @model_validator(mode="after")
    def _placeholders_fit(self) -> Self:
        for step, needed in NEEDED.items():
            if (arguments := getattr(self, step)) is None:
                continue
            used = set(PLACEHOLDER.findall(" ".join(arguments)))
            if missing := set(needed) - used:
                raise ValueError(f"`{step}` needs the argument {{{min(missing)}}}")
            if extra := used - {*needed, "model", "threads"}:
                raise ValueError(f"`{step}` is given no {{{min(extra)}}}")
        return self


class Command(TextTagger):
    """The saved model holds what `train` wrote into its folder, and never the command."""

    settings: CommandSettings
    runs_code = True

    def __init__(self, settings: CommandSettings, threads: int = 1) -> None:
        super().__init__(settings, threads)
        self.read_options = ReadOptions.of(**settings.output)
        self.contents: dict[str, np.ndarray] = {}

    @property
    def learns(self) -> bool:
        return self.settings.train is not None

    def files(self) -> list[Path]:
        settings, scripts = self.settings, []
        for arguments in (settings.train or (), settings.tag):
            for before, argument in zip(("", *arguments), arguments, strict=False):
                scripts += [argument, argument.partition("=")[2]]
                if before == "-m":
                    module = argument.replace(".", "/")
                    scripts += [f"{module}.py", f"{module}/__main__.py"]
        named = [name for name in (*scripts, settings.environment or "") if _is_file(name)]
        return [Path(name).expanduser() for name in dict.fromkeys([*named, *settings.files])]

    def learn(self, documents: Sequence[Document]) -> None:
        assert self.settings.train is not None
        with self._workplace() as places:
            _write(places["training"], _with_distinct_ids(documents))
            run, folder = self._run(self.settings.train, places), places["model"]
            self.contents = {
                path.relative_to(folder).as_posix(): np.fromfile(path, np.uint8)
                for path in sorted(folder.rglob("*"))
                if path.is_file()
            }
        if not self.contents:
            raise run.failure("wrote nothing into the folder {model}.")

    def find(self, documents: Sequence[Document]) -> list[tuple[Mention, ...]]:
        documents = _with_distinct_ids(documents)
        with self._workplace() as places:
            for name, content in self.contents.items():
                (places["model"] / name).parent.mkdir(parents=True, exist_ok=True)
                content.tofile(places["model"] / name)
            _write(places["input"], documents)
            run, output = self._run(self.settings.tag, places), places["output"]
            if not output.exists():
                raise run.failure("wrote nothing to {output}.")
            given = to_labelled(documents, path=Path("{input}"))
            try:
                written = read_all({"output": output}, self.read_options, given)["output"]
                mentions, notes = transfer(written, given)
            except InputError as error:
                cause = str(error).replace(str(output), "{output}")
                raise run.failure(f"wrote an output that cannot be used.\n{cause}") from error
        report(note._replace(path=Path("{output}")) for note in notes)
        return [document.mentions for document in to_documents(given.corpus, mentions)]

    @contextmanager
    def _workplace(self) -> Iterator[dict[str, Path]]:
        with tempfile.TemporaryDirectory(prefix="nerblend-") as folder:
            # The output has no extension, so that its content alone tells its format.
            names = ("training.jsonl", "input.jsonl", "model", "output")
            places = {name.partition(".")[0]: Path(folder, name) for name in names}
            places["model"].mkdir()
            yield places

    def _run(self, arguments: Sequence[str], places: dict[str, Path]) -> Run:
        settings, values = self.settings, {**places, "threads": self.threads}
        environment = Path(settings.environment).expanduser() if settings.environment else None
        run = Run(shlex.join(arguments))
        run.execute(
            [PLACEHOLDER.sub(lambda name: str(values[name[1]]), each) for each in arguments],
            variables_of(environment, self.threads) | settings.variables,
            settings.minutes,
        )
        return run

    def state(self) -> State:
        arrays = {str(number): content for number, content in enumerate(self.contents.values())}
        return State({"files": list(self.contents)}, arrays)

    def resume(self, state: State) -> None:
        names = state.strings("files")
        paths = {PurePosixPath(name) for name in names}
        for path in paths:
            if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in str(path):
                raise ValueError(f"its file {path} lies outside its folder")
        self.contents = {
            name: state.numbers(str(number), None, kinds="u") for number, name in enumerate(names)
        }
        if self.learns and not self.contents:
            raise InputError("saved before its tagger had a `train` command; train it again.")


def _is_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except (OSError, ValueError):  # an argument may be a whole script
        return False


def _with_distinct_ids(documents: Sequence[Document]) -> list[Document]:
    """Where ids repeat, all documents are numbered instead."""
    if max(Counter(document.id for document in documents).values()) == 1:
        return list(documents)
    return [replace(document, id=str(number)) for number, document in enumerate(documents, 1)]


def _write(path: Path, documents: Sequence[Document]) -> None:
    """In ASCII, so that a program reads it whatever its locale and its idea of a line end."""

    def record(document: Document) -> str:
        spans = [{"start": m.start, "end": m.end, "label": m.type} for m in document.mentions]
        return json.dumps({"id": document.id, "text": document.text, "spans": spans}) + "\n"

    write_text(path, "".join(map(record, documents)))
