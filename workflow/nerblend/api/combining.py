"""Combine several systems' entities. Only `combine` loads pandas, so the command starts fast."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nerblend.alignment.align import align_all, read_predictions
from nerblend.alignment.transfer import locate, transfer
from nerblend.alignment.type_names import type_difference, typed_like
from nerblend.api.conclusions import score_lines, system_lines
from nerblend.combiners import registry
from nerblend.combiners.background import Background
from nerblend.combiners.base import Combiner
from nerblend.combiners.majority import Majority
from nerblend.cores import cores
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.errors import InputError
from nerblend.files import refuse_overwrite, together
from nerblend.formats.labelled import Labelled, ReadOptions, Repair, TagScheme, report
from nerblend.formats.read import input_files, read, read_quietly
from nerblend.formats.source import Given, Source, named_sources
from nerblend.formats.tags import UNTYPED
from nerblend.formats.write import Format, write

if TYPE_CHECKING:
    import pandas as pd

    from nerblend.api.frames import Rows
    from nerblend.api.labels import Labels, Sentences, Systems

# Gold that lacks this many entities of a type, which most systems found, does not label that type.
TELLING_ENTITIES = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Gold:
    labelled: Flags
    spans: Spans
    path: Path | None


def combine(
    predictions: Systems,
    gold: Labels | Sequence[Sequence[str] | None] | None = None,
    *,
    tokens: Sentences | None = None,
    method: str | None = None,
    training: Labels | None = None,
    save: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    rows: Rows = "tokens",
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
    map: Mapping[str, str] | None = None,
    label_names: Sequence[str] | None = None,
) -> pd.DataFrame:
    """One labelling from two or more, as a frame like `read`'s with a `confidence` column.

    `gold` labels part of the text: a file or frame with some of the documents, or a list with
    tags or None for each sentence. `tokens` gives the words where the labels are only tag lists.
    `method` is `span` by default, and `training` is other labelled text for it. `save` writes the
    fitted model to a file, and `model` applies one.
    """
    from nerblend.api.frames import entity_frame, wants_entities
    from nerblend.api.labels import as_labels, as_systems, as_text, reported, token_frame

    options = ReadOptions.of(
        repair=repair, scheme=scheme, types=types, map=map, label_names=label_names
    )
    as_gold, by_entity = options.as_role("gold"), wants_entities(rows)
    combiner = _combiner(method, model, gold is not None, training is not None)
    systems = as_systems(predictions, options)
    if save is not None:
        sources = [each for each in (gold, training, model) if isinstance(each, str | os.PathLike)]
        refuse_overwrite(Path(save), [*input_files(sources), *(s.path for s in systems.values())])

    def place_gold(corpus: Corpus) -> _Gold:
        if _is_list_of_sentences(gold):
            return _from_tag_lists(gold, corpus, as_gold)
        return _located(as_labels(gold, "gold", as_gold), corpus)

    combiner, corpus, found, confidence = _combined(
        combiner,
        systems,
        None if tokens is None else as_text(tokens),
        None if gold is None else place_gold,
        None if training is None else reported(as_labels(training, "training", as_gold)),
    )
    if save is not None:
        registry.save(Path(save), combiner)
    if by_entity:
        return entity_frame(corpus, corpus.mentions(found), confidence)
    each_token = np.append(confidence, np.nan)[found.owners(len(corpus))]
    return token_frame(corpus, found).assign(confidence=each_token)


def combine_files(
    predictions: Sequence[Given],
    output: Path,
    *,
    gold: Given | None,
    method: str | None,
    training: Given | None,
    save: Path | None,
    model: Path | None,
    confidence: bool,
    form: Format | None,
    options: ReadOptions,
) -> None:
    """`combine`, from files to a file. The entities and the model are both written, or neither."""
    if save and save.resolve() == output.resolve():
        raise InputError("the model and the entities need two files.", output)
    inputs = [*named_sources(predictions).values(), *filter(None, [gold, training, model])]
    for path in filter(None, [output, save]):
        refuse_overwrite(path, input_files(inputs))
    as_gold = options.as_role("gold")
    combiner, corpus, found, probability = _combined(
        _combiner(method, model, gold is not None, training is not None),
        read_predictions(predictions, options),
        None,
        None if gold is None else lambda corpus: _located(read_quietly(gold, as_gold), corpus),
        None if training is None else read(training, as_gold),
    )
    with together():
        write(output, corpus, found, probability if confidence else None, form=form)
        if save:
            registry.save(save, combiner)


def _combiner(
    method: str | None, model: str | os.PathLike[str] | None, gold: bool, training: bool
) -> Combiner:
    if model is not None:
        if gold or method or training:
            raise InputError(
                "a saved model is already fitted; drop --gold, --method and --training."
            )
        return registry.load(Path(model))
    if training and method not in (None, "span"):
        raise InputError(f"only `span` uses a training corpus; drop --training for `{method}`.")
    return registry.create(method or "span")


def _combined(
    combiner: Combiner,
    systems: Mapping[str, Labelled],
    text: Labelled | None,
    place_gold: Callable[[Corpus], _Gold] | None,
    training: Labelled | None,
) -> tuple[Combiner, Corpus, Spans, np.ndarray]:
    """Fit the combiner, unless it is fitted already, and apply it."""
    if len(systems) < 2:
        raise InputError("combining needs the outputs of two or more systems.")
    aligned = align_all(systems, text)
    corpus, outputs = aligned.corpus, aligned.outputs
    if combiner.systems:
        return combiner, corpus, *combiner.predict_with_confidence(corpus, outputs)
    gold = None if place_gold is None else place_gold(corpus)
    if gold is not None:
        gold, outputs = _with_shared_types(gold, corpus, outputs)
    if training is not None:
        if not training.has_words:
            raise InputError("a training corpus needs its words, not only labels.", training.path)
        spans = typed_like(training.spans, _together(outputs))
        background = Background.learn(training.corpus, spans, exclude=corpus)
        background.opinion(corpus, cores())
        combiner = registry.create(combiner.method, background=background)
    labels = () if gold is None else (gold.spans, gold.labelled)
    combiner.fit(corpus, outputs, *labels)
    if log.isEnabledFor(logging.INFO):
        lines = [*system_lines(combiner, outputs)]
        if gold is not None:
            lines += score_lines(combiner, corpus, outputs, gold.spans, gold.labelled)
        log.info("%s", "\n".join(lines))
    return combiner, corpus, *combiner.predict_with_confidence(corpus, outputs)


def _together(outputs: Mapping[str, Spans]) -> Spans:
    return Spans.concatenate(list(outputs.values()), [0] * len(outputs))


def _with_shared_types(
    gold: _Gold, corpus: Corpus, outputs: dict[str, Spans]
) -> tuple[_Gold, dict[str, Spans]]:
    """Both sides with one spelling of each type. Gold for some other task is refused."""
    if _together(outputs).types == (UNTYPED,):
        outputs = {name: typed_like(found, gold.spans) for name, found in outputs.items()}
    theirs = _together(outputs)
    spans = typed_like(gold.spans, theirs)
    agreed = Majority().fit(corpus, outputs).predict(corpus, outputs)
    counts = np.bincount(agreed.type[gold.labelled[agreed.start]], minlength=len(agreed.types))
    common = {name for name, n in zip(agreed.types, counts, strict=True) if n >= TELLING_ENTITIES}
    if (spans.types or common) and theirs.types and not {*spans.types} & {*theirs.types}:
        raise InputError(
            f"its types ({', '.join(spans.types) or 'none'}) are none of the systems' "
            f"({', '.join(theirs.types)}); rename types with --map FROM=TO, or leave out --gold.",
            gold.path,
        )
    if common - {*spans.types}:
        log.warning("%s: %s", gold.path, type_difference(spans.types, theirs.types, "the systems"))
    return _Gold(gold.labelled, spans, gold.path), outputs


def _located(gold: Labelled, corpus: Corpus) -> _Gold:
    report(gold.mention_notes)
    return _Gold(*locate(gold, corpus), gold.path)


def _is_list_of_sentences(gold: Any) -> bool:
    """Whether these are tags for each sentence, rather than a file, a frame or records."""
    if isinstance(gold, str | os.PathLike | Source) or hasattr(gold, "columns"):
        return False
    return not (isinstance(gold, list) and any(isinstance(item, dict) for item in gold))


def _from_tag_lists(gold: Any, corpus: Corpus, options: ReadOptions) -> _Gold:
    from nerblend.api.labels import as_labels

    rows = [tags for tags in gold if tags is None or len(tags)]
    lengths = np.diff(corpus.sentence_starts).tolist()
    if len(rows) != len(lengths):
        cause = f"{len(rows):,} sentences, but the predictions have {len(lengths):,}."
        raise InputError(f"{cause} Give None for each sentence that has no labels.", "gold")
    filled = [["O"] * n if tags is None else tags for tags, n in zip(rows, lengths, strict=True)]
    reference = Labelled(corpus, Spans.of([]), Path("the predictions"))
    mentions, notes = transfer(as_labels(filled, "gold", options), reference)
    report(notes)
    labelled = np.repeat([tags is not None for tags in rows], lengths)
    return _Gold(labelled, corpus.spans(mentions), Path("gold"))
