"""Taggers that read running text and give characters, whatever our tokens are."""

import math
import operator
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, Field

from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.errors import InputError
from nerblend.formats.documents import Document, Mention, to_documents
from nerblend.formats.options import ReadOptions
from nerblend.taggers.base import Tagged, Tagger, TaggerSettings

Entity = Mention | tuple[int, int, str] | tuple[int, int, str, float]  # the float is a confidence


class TextSettings(TaggerSettings):
    """`map` and `types` apply to the output. The others are what the workflow asks for."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    map: dict[str, str] = Field(default_factory=dict)
    types: tuple[str, ...] | None = None
    threads: int | None = Field(None, ge=1, le=1024)
    mem_mb: int = Field(4000, ge=1)
    gpus: int = Field(0, ge=0)
    minutes: float | None = Field(None, gt=0)


class TextTagger(Tagger):
    """One that does not learn needs only `find`. One that does adds `learn`, `state` and `restore`.

    Its entities may nest, and may start or end inside a token.
    """

    settings: TextSettings

    def __init__(self, settings: TextSettings, threads: int = 1) -> None:
        super().__init__(settings, threads)
        self.output_options = ReadOptions.of(map=settings.map, types=settings.types)

    @abstractmethod
    def find(self, documents: Sequence[Document]) -> Iterable[Iterable[Entity]]:
        """Each document's entities, by characters of its `text`."""

    def learn(self, documents: Sequence[Document]) -> None:
        """Train on the documents' `mentions`."""
        return

    @property
    def learns(self) -> bool:
        return type(self).learn is not TextTagger.learn

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        if self.learns:
            self.learn(to_documents(corpus, spans))
        return self

    def predict(self, corpus: Corpus) -> Spans:
        """The nearest that tokens come to `tag`: widened to whole tokens, and with no overlaps."""
        return corpus.spans(self.tag(corpus).mentions).flat()

    def tag(self, corpus: Corpus, confidence: bool = False) -> Tagged:
        documents = to_documents(corpus)
        found = list(self.find(documents)) if documents else []
        if len(found) != len(documents):
            raise InputError(
                f"{type(self).__name__}.find gave {len(found):,} lists of entities for "
                f"{len(documents):,} documents; it must give one for each."
            )
        confidences: dict[tuple[int, int, str], float] = {}
        for document, origin, entities in zip(
            documents, corpus.origins.tolist(), found, strict=False
        ):
            for start, end, name, sure in (self._checked(e, document) for e in entities):
                confidences[origin + start, origin + end, name] = sure
        wanted = self.output_options.types
        if wanted is not None:
            folded = {name.casefold() for name in wanted}
            confidences = {key: p for key, p in confidences.items() if key[2].casefold() in folded}
        mentions = Mentions.of(confidences)
        return Tagged(corpus, mentions, np.array([confidences[m] for m in mentions.triples()]))

    def _checked(self, entity: Entity, document: Document) -> tuple[int, int, str, float]:
        try:
            fields: tuple[Any, ...] = (
                (entity.start, entity.end, entity.type, entity.confidence)
                if isinstance(entity, Mention)
                else (*entity, None)
            )
            start, end = operator.index(fields[0]), operator.index(fields[1])
            if not 0 <= start < end <= len(document.text) or not fields[2].strip():
                raise ValueError
            confidence = math.nan if fields[3] is None else float(fields[3])
        except (TypeError, ValueError, IndexError, AttributeError) as error:
            raise InputError(
                f"{type(self).__name__}.find gave {entity!r} for the document {document.id}. An "
                f"entity is (start, end, type), within its {len(document.text):,} characters."
            ) from error
        return start, end, self.output_options.renamed([fields[2]])[0], confidence
