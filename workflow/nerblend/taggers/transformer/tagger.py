"""A Hugging Face model, used as it is or fine-tuned."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field, model_validator

from nerblend.archive import State
from nerblend.corpus import Scheme
from nerblend.errors import InputError
from nerblend.formats.documents import Document, Mention
from nerblend.taggers.text import TextSettings, TextTagger
from nerblend.taggers.transformer.pieces import IGNORED, Pieces, windows

if TYPE_CHECKING:
    from nerblend.taggers.transformer.network import Network

DOCUMENTS_AT_ONCE = 2000
MARGIN = 8  # when tagging, windows overlap by twice this part of their size


class TransformerSettings(TextSettings):
    model: str = Field(min_length=1)  # a name on the hub, or a folder
    revision: str = "main"
    lowercase: bool | None = None  # for a model whose files do not say
    labels: tuple[str, ...] | None = None  # for a model that only numbers them
    window: int | None = Field(None, ge=16)
    fine_tune: bool = False
    epochs: int = Field(10, ge=1)
    batch_size: int = Field(8, ge=1)
    learning_rate: float = Field(5e-5, gt=0)
    seed: int = Field(0, ge=0)
    mem_mb: int = Field(16_000, ge=1)
    gpus: int = Field(1, ge=0, le=1)

    @model_validator(mode="after")
    def _labels_have_one_source(self) -> Self:
        if self.fine_tune and self.labels:
            raise ValueError("fine-tuning takes the labels from the corpus; drop `labels`")
        return self


class Transformer(TextTagger):
    """The saved model holds the weights and the tokenizer, so tagging downloads nothing."""

    settings: TransformerSettings

    @property
    def learns(self) -> bool:
        return self.settings.fine_tune

    def files(self) -> list[Path]:
        folder = Path(self.settings.model).expanduser()
        return [folder] if folder.is_dir() else []

    @cached_property
    def network(self) -> "Network":
        network = self._pretrained(None)
        names, given = network.labels, self.settings.labels
        if given and len(given) != len(names):
            cause = f"the model has {len(names)} labels, and `labels` names {len(given)}."
            raise InputError(cause, self.settings.model)
        if not given and all(re.fullmatch(r"LABEL_\d+", name) for name in names):
            cause = f"the model does not name its {len(names)} labels; list them under `labels`."
            raise InputError(cause, self.settings.model)
        return network

    def _pretrained(self, labels: Sequence[str] | None) -> "Network":
        settings = self.settings
        name = str(next(iter(self.files()), settings.model))
        return _backend().Network.pretrained(name, settings.revision, settings.lowercase, labels)

    def learn(self, documents: Sequence[Document]) -> None:
        settings, backend = self.settings, _backend()
        types = sorted({mention.type for document in documents for mention in document.mentions})
        scheme = Scheme("iob2", tuple(types))
        with backend.running(self.threads, settings.seed):
            names = [f"{role}-{name}" for name in types for role in scheme.roles]
            self.network = self._pretrained(["O", *names])
            self.network.model.to(backend.device(settings.gpus > 0))
            room, examples = self.network.room(settings.window), []
            for document, pieces in zip(documents, self._pieces(documents), strict=True):
                labels = pieces.labels(document.mentions, scheme)
                parts = (slice(w.start, w.end) for w in windows(len(labels), room, 0))
                examples += [(pieces.ids[part], labels[part]) for part in parts]
            examples = [example for example in examples if (example[1] != IGNORED).any()]
            self.network.train(
                examples, settings.epochs, settings.batch_size, settings.learning_rate
            )

    def find(self, documents: Sequence[Document]) -> Iterator[list[Mention]]:
        backend = _backend()
        self.network.model.to(backend.device(self.settings.gpus > 0))
        for first in range(0, len(documents), DOCUMENTS_AT_ONCE):
            with backend.running(self.threads, self.settings.seed):
                found = self._mentions(self._pieces(documents[first : first + DOCUMENTS_AT_ONCE]))
            yield from found

    def _mentions(self, texts: Sequence[Pieces]) -> list[list[Mention]]:
        room = self.network.room(self.settings.window)
        names = self.settings.labels or self.network.labels
        parts = [
            (number, window)
            for number, text in enumerate(texts)
            for window in windows(len(text.ids), room, room // MARGIN)
        ]
        best = self.network.best_labels([texts[n].ids[w.start : w.end] for n, w in parts])
        labels = [np.zeros(len(text.ids), np.int64) for text in texts]
        sure = [np.zeros(len(text.ids)) for text in texts]
        for (number, w), (label, probability) in zip(parts, best, strict=True):
            own = slice(w.first - w.start, w.after - w.start)
            labels[number][w.first : w.after] = label[own]
            sure[number][w.first : w.after] = probability[own]
        return [
            text.mentions([names[i] for i in label[text.first]], probability[text.first])
            for text, label, probability in zip(texts, labels, sure, strict=True)
        ]

    def _pieces(self, documents: Sequence[Document]) -> list[Pieces]:
        encode = self.network.tokenizer.encode
        return [Pieces.of(d.text, encode(d.text, add_special_tokens=False)) for d in documents]

    def state(self) -> State:
        return State.nest(super().state().values, {"network": self.network.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = super().restore(state)
        tagger.network = _backend().Network.restore(state.part("network"))
        if len(tagger.settings.labels or tagger.network.labels) != len(tagger.network.labels):
            raise ValueError("its labels do not fit its weights")
        return tagger


def _backend() -> ModuleType:
    # Threads that spin while they wait are many times slower on a machine that has other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        from nerblend.taggers.transformer import network
    except ImportError as error:
        raise InputError(
            f"a tagger of the kind `transformers` needs an optional extra ({error}). "
            "In nerblend's folder, run: pip install '.[transformers]'"
        ) from error
    return network
