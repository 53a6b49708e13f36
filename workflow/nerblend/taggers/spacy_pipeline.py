"""A spaCy pipeline, used as it is."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import Field

from nerblend.errors import InputError
from nerblend.formats.documents import Document
from nerblend.progress import progress
from nerblend.taggers.text import Entity, TextSettings, TextTagger

BATCH_DOCUMENTS = 32


class SpacySettings(TextSettings):
    model: str = Field(min_length=1)  # an installed package, or a folder
    spans: str | None = None  # a key of `doc.spans`, in place of `doc.ents`
    gpus: int = Field(0, ge=0, le=1)


class SpacyPipeline(TextTagger):
    """Loading a pipeline imports its package, so its name comes from the config alone."""

    settings: SpacySettings
    runs_code = True

    def files(self) -> list[Path]:
        name = self.settings.model
        package = find_spec(name) if name.isidentifier() else None
        if package and package.origin:
            return [Path(package.origin).with_name("meta.json")]  # it has the version
        return [Path(name).expanduser()]

    def find(self, documents: Sequence[Document]) -> Iterator[list[Entity]]:
        pipeline, key = self._pipeline(), self.settings.spans
        for document in documents:
            if len(document.text) > pipeline.max_length:
                raise InputError(
                    f"the document {document.id} has {len(document.text):,} characters, and spaCy "
                    f"takes {pipeline.max_length:,}; split it."
                )
        docs = pipeline.pipe((d.text for d in documents), batch_size=BATCH_DOCUMENTS)
        with progress("Tagging:", len(documents)) as update:
            for number, doc in enumerate(docs):
                if key is not None and key not in doc.spans:
                    cause = f"it sets no doc.spans[{key!r}]; it has {list(doc.spans) or 'none'}."
                    raise InputError(cause, self.settings.model)
                update(number, "")
                spans = doc.ents if key is None else doc.spans[key]
                yield [(span.start_char, span.end_char, span.label_) for span in spans]

    def _pipeline(self) -> Any:
        import spacy

        name = self.settings.model
        if self.settings.gpus:
            spacy.prefer_gpu()
        try:
            pipeline = spacy.load(str(Path(name).expanduser()))
        except (OSError, ValueError, ImportError) as error:
            raise InputError(
                f"not a spaCy pipeline that can be loaded ({error}) "
                "Name an installed package, or a folder from `nlp.to_disk`.",
                name,
            ) from error
        sets = {each for n in pipeline.pipe_names for each in pipeline.get_pipe_meta(n).assigns}
        declared = all(pipeline.get_pipe_meta(n).assigns for n in pipeline.pipe_names)
        if (
            self.settings.spans is None
            and "doc.ents" not in sets
            and (declared or "doc.spans" in sets)
        ):
            raise InputError(
                "no part of this pipeline sets doc.ents; choose another, or name a key of "
                "doc.spans under `spans`.",
                name,
            )
        return pipeline
