"""Trained taggers and the combiner that was fitted on their outputs, as one model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nerblend import archive
from nerblend.alignment.align import Aligned
from nerblend.archive import State
from nerblend.combiners import registry as combiners
from nerblend.combiners.base import Combiner
from nerblend.corpus import Corpus, Mentions
from nerblend.corpus.tokenise import Style, tokenise
from nerblend.errors import InputError
from nerblend.taggers import registry
from nerblend.taggers.base import Tagged
from nerblend.taggers.trained import Parsing, Trained


@dataclass(frozen=True, eq=False)
class Blend:
    taggers: Mapping[str, Trained]
    combiner: Combiner

    def __post_init__(self) -> None:
        if set(self.taggers) != set(self.combiner.systems):
            raise InputError(
                f"the combiner was fitted on {', '.join(self.combiner.systems)}, "
                f"not on {', '.join(self.taggers)}; give a model for each of its systems."
            )

    @property
    def style(self) -> Style:
        return next(iter(self.taggers.values())).style

    def tag(self, corpus: Corpus, parsing: Parsing, confidence: bool = True) -> Tagged:
        aligned = Aligned(corpus, Mentions.of([]), outputs_of(self.taggers, corpus, parsing))
        spans, sure = self.combiner.predict_with_confidence(aligned.corpus, aligned.outputs)
        return Tagged(corpus, aligned.corpus.mentions(spans), sure)

    def save(self, path: Path) -> None:
        parts = {str(i): registry.state_of(each) for i, each in enumerate(self.taggers.values())}
        parts["combiner"] = combiners.state_of(self.combiner)
        archive.save(path, "blend", State.nest({"taggers": list(self.taggers)}, parts))

    @classmethod
    def restore(cls, state: State, configured: Mapping[str, Any]) -> "Blend":
        taggers = {
            name: registry.restore(state.part(str(number)), configured)
            for number, name in enumerate(state.strings("taggers"))
        }
        return cls(taggers, combiners.restore(state.part("combiner")))


def outputs_of(
    taggers: Mapping[str, Trained], corpus: Corpus, parsing: Parsing
) -> dict[str, Mentions]:
    """`corpus` is cut in the first tagger's style. Running text is cut anew for another style."""
    texts: dict[Style, Corpus] = {}
    found = {}
    for name, trained in taggers.items():
        if trained.style not in texts:
            texts[trained.style] = (
                tokenise(corpus.texts, corpus.document_ids, trained.style)
                if texts and corpus.texts is not None
                else corpus
            )
        text = texts[trained.style]
        if text.syntax is None:
            text = texts[trained.style] = trained.parsed(text, parsing)
        found[name] = trained.tagger.tag(text).mentions
    return found
