"""Label Studio's two JSON exports, turned into plain records of a text and its spans."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from nerblend.formats.json.records import Fields, Record, as_id, first, plain_keys
from nerblend.formats.label_sets import LabelSet, choose, not_found
from nerblend.formats.labelled import Note
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions, advice

_IDS = ("id", "document", "document_id", "doc_id", "pmid")


class _Labelling(NamedTuple):
    """What one annotator or model made of one task."""

    kind: str
    author: str
    spans: list[Any]


class _Task(NamedTuple):
    record: Record
    data: Fields
    labellings: list[_Labelling]


def is_export(records: list[Record]) -> bool:
    fields = records[0].fields
    if isinstance(fields.get("data"), dict) and "text" not in fields:
        return True
    return any(
        "annotation_id" in record.fields and "annotator" in record.fields for record in records
    ) or (not fields.keys() & {"text", "entities"} and any(map(_are_regions, fields.values())))


def _are_regions(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and "start" in item and "labels" in item for item in value[:1]
    )


def plain_records(
    records: list[Record], options: ReadOptions, annotations: bool
) -> tuple[list[Record], list[Note]]:
    """A task that nobody has labelled is left out, since it may well hold entities."""
    is_full = isinstance(records[0].fields.get("data"), dict)
    tasks = list(map(_full_task, records)) if is_full else _short_tasks(records)
    key = _text_key(tasks)
    wanted = _wanted(tasks, options) if annotations else None
    plain, notes = [], []
    for record, data, labellings in tasks:
        name = as_id(first(data, _IDS[1:]) or data.get("id", record.fields.get("id")))
        chosen = [each for each in labellings if wanted in (each.kind, each.author)]
        if len({_entities(each.spans) for each in chosen}) > 1:
            authors = " and ".join(dict.fromkeys(quoted(each.author) for each in chosen))
            way_out = f"Choose one with {advice(record.path, 'label-column', chosen[0].author)}"
            if len({each.author for each in chosen}) == 1:
                way_out = "Delete all but one of its labellings"
            raise record.error(
                f"task {quoted(name)} was labelled differently by {authors}. {way_out}."
            )
        if chosen or wanted in (None, "predictions"):
            fields = {"id": name, "text": data.get(key), "spans": chosen[0].spans if chosen else []}
            plain.append(replace(record, fields=fields))
        else:
            notes.append(
                Note("tasks without an annotation, left out", name, record.path, record.line)
            )
    return plain, notes


def _entities(spans: list[Any]) -> frozenset[str]:
    return frozenset(str([span.get(key) for key in ("start", "end", "labels")]) for span in spans)


def _objects(value: Any) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _annotator(value: Any) -> str:
    return f"annotator-{as_id(value.get('id') if isinstance(value, dict) else value)}"


def _full_task(record: Record) -> _Task:
    if not isinstance(record.fields.get("data"), dict):
        raise record.error('this task has no "data", as the first has.')
    done = [
        a
        for a in _objects(record.get(("annotations", "completions")))
        if not a.get("was_cancelled")
    ]
    labellings = [
        _Labelling("annotations", _annotator(each.get("completed_by")), list(_regions(each)))
        for each in [each for each in done if each.get("ground_truth")] or done
    ]
    labellings += [
        _Labelling("predictions", f"model-{as_id(each.get('model_version'))}", list(_regions(each)))
        for each in _objects(record.fields.get("predictions"))
    ]
    return _Task(record, plain_keys(record.fields["data"]), labellings)


def _regions(labelling: Fields) -> Iterator[Fields]:
    """Choices, relations and comments have no labels of their own."""
    values = _objects([result.get("value") for result in _objects(labelling.get("result"))])
    return (value for value in values if value.get("labels"))


def _short_tasks(records: list[Record]) -> list[_Task]:
    """JSON-MIN has a record for each annotation, so a task may have several."""
    tasks: dict[str, _Task] = {}
    for number, record in enumerate(records):
        fields = record.fields
        key = as_id(fields["id"]) if {"id", "annotation_id"} <= set(fields) else f"#{number}"
        task = tasks.setdefault(key, _Task(record, fields, []))
        spans = [
            span for value in fields.values() if _are_regions(value) for span in _objects(value)
        ]
        if spans or fields.get("annotation_id", 0) not in (None, ""):
            task.labellings.append(
                _Labelling("annotations", _annotator(fields.get("annotator")), spans)
            )
    return list(tasks.values())


def _text_key(tasks: list[_Task]) -> str:
    """A project names this field as it likes. The quoted spans show which it is."""
    record, data, _ = tasks[0]
    own = ("annotator", "annotation_id", "created_at", "updated_at", *_IDS)
    keys = [key for key, value in data.items() if isinstance(value, str) and key not in own]
    quotes = [
        (task.data, span["text"])
        for task in tasks[:100]
        for labelling in task.labellings
        for span in labelling.spans
        if isinstance(span.get("text"), str)
    ]
    found = {key: sum(quote in str(fields.get(key)) for fields, quote in quotes) for key in keys}
    keys = [key for key in keys if found[key] == max(found.values())]
    if "text" not in keys and len(keys) != 1:
        raise record.error('it is not clear which field holds the text; call that one "text".')
    return "text" if "text" in keys else keys[0]


def _wanted(tasks: list[_Task], options: ReadOptions) -> str:
    """The kind of labelling to read, or its author."""
    record = tasks[0].record
    labellings = [labelling for task in tasks for labelling in task.labellings]
    kinds = sorted({labelling.kind for labelling in labellings})
    if not kinds:
        raise record.error("no task has an annotation or a prediction, so there are no labels.")
    if isinstance(options.label_column, str):
        names = [*kinds, *sorted({labelling.author for labelling in labellings})]
        if options.label_column not in names:
            raise not_found(options.label_column, names, record.path, record.line)
        return options.label_column
    return choose([LabelSet(kind, kind) for kind in kinds], options, record.path, record.line)[
        0
    ].name
