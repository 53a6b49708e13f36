"""The kinds of tagger, by name. To add one, add a row."""

from typing import TYPE_CHECKING

from nerblend.registry import Registry

if TYPE_CHECKING:
    from nerblend.taggers.base import Tagger

TAGGERS: "Registry[Tagger]" = Registry(
    "kind of tagger",
    "nerblend.taggers.base:Tagger",
    "nerblend.taggers",
    {
        "dictionary": "nerblend.taggers.dictionary:Dictionary",
        "hmm": "nerblend.taggers.hmm:Hmm",
        "memm": "nerblend.taggers.local:Memm",
        "svm": "nerblend.taggers.local:Svm",
        "crf": "nerblend.taggers.crf:Crf",
        "ensemble": "nerblend.taggers.ensemble:Ensemble",
        "document": "nerblend.taggers.document.tagger:DocumentTagger",
        "bootstrap": "nerblend.taggers.bootstrap:Bootstrap",
        "command": "nerblend.taggers.command:Command",
        "spacy": "nerblend.taggers.spacy_pipeline:SpacyPipeline",
        "transformers": "nerblend.taggers.transformer.tagger:Transformer",
    },
)
