"""Which keys of a file's records hold its tokens, its text and its labels."""

import re
from typing import Any, Literal, get_args

from nerblend.formats.json.records import Record
from nerblend.formats.json.spans import is_span
from nerblend.formats.label_sets import LabelSet, choose, not_found, role_of
from nerblend.formats.options import ReadOptions, advice
from nerblend.formats.tags import is_plain_tag, is_tag

Shape = Literal["tags", "spans", "numbers", "empty"]

TOKENS = ("tokens", "words", "text")
SPANS = ("spans", "entities", "ents", "mentions", "annotations", "annotation", "denotations")
DOCUMENT = ("document", "document_id", "doc_id", "pmid")
ID = ("id", *DOCUMENT, "sourceid")
CLASS_NAMES = ("id2label", "label_names", "tag_names", "names")
LAYOUT = ("token_starts", "token_ends", "sentence_starts")

_TEXT = ("text", "data", "sentence", "content")
_TAGS = ("tags", "ner_tags", "labels", "ner", "predictions", "label")
_OTHER_TAGS = re.compile(r"(^|_)(pos|chunk|input)(_|$)")


class Keys:
    """`shapes` has each key that holds labels. `text` and `tokens` are keys, or None."""

    def __init__(self, records: list[Record]) -> None:
        self.records = records
        self.examples: dict[str, list[Any]] = {}  # each key's first list that is not empty
        for record in records:
            for key, value in record.fields.items():
                if isinstance(value, list) and not self.examples.get(key):
                    self.examples[key] = value
        self.tokens = next((key for key in TOKENS if isinstance(self._item(key), str)), None)
        self.text = next((key for key in _TEXT if isinstance(records[0].get([key]), str)), None)
        if not (self.tokens or self.text) and isinstance(records[0].get(TOKENS), str):
            raise records[0].error("the tokens must be a list of strings, not one string.")
        self.shapes = {key: shape for key in self.examples if (shape := self._shape(key))}

    def _item(self, key: str) -> Any:
        return next(iter(self.examples.get(key, ())), None)

    def holds_tags(self, key: str) -> bool:
        return isinstance(self._item(key), str | int)

    def _shape(self, key: str) -> Shape | None:
        values, item = self.examples[key], self._item(key)
        if key in (*TOKENS, *_TEXT, *CLASS_NAMES) or _OTHER_TAGS.search(key):
            return None
        is_named = key in (*_TAGS, *SPANS) or key.startswith("spans.") or role_of(key) != "other"
        if not values:
            return "empty" if is_named else None
        if isinstance(item, list | dict):
            is_region = isinstance(item, dict) and {"start", "labels"} <= set(item)
            return "spans" if key in SPANS or is_region or (is_named and is_span(item)) else None
        if self.text and not self.tokens:
            return None  # they label the whole text
        if not isinstance(item, str):
            return "numbers" if is_named and type(item) is int else None
        tags = list(map(str, values))
        is_labels = (
            key in _TAGS or all(map(is_plain_tag, tags)) or (is_named and any(map(is_tag, tags)))
        )
        return "tags" if is_labels else None

    def labels(self, options: ReadOptions) -> str:
        """The key to read the labels from."""
        path, line = self.records[0].path, self.records[0].line
        if isinstance(options.label_column, str):
            if options.label_column.lower() not in self.examples:
                raise not_found(options.label_column, list(self.examples), path, line)
            return options.label_column.lower()
        if not (self.shapes or self.text or self.tokens):
            raise self.records[0].error(
                'a record needs "tokens" and "tags", or "text" and "spans".'
            )
        if not self.shapes:
            raise self.records[0].error(
                'no record has "tags", "spans" or "entities", so there are no labels. If they are '
                f"under another key, give {advice(path, 'label-column', 'KEY')}."
            )
        keys = [key for role in ("gold", "other", "prediction") for key in self._distinct(role)]
        return choose([LabelSet(key, key) for key in keys], options, path, line)[0].name

    def _distinct(self, role: str) -> list[str]:
        """Tools keep one labelling in several shapes, so only a role's plainest keys count."""
        for shape in get_args(Shape):
            keys = [key for key in self.shapes if (self.shapes[key], role_of(key)) == (shape, role)]
            if keys:
                others = [] if shape == "empty" else keys[1:]
                rivals = [key for key in others if self._differ(key, keys[0])]
                if aliases := [key for key in others if key not in rivals]:
                    for record in self.records:  # files that were joined may use either key
                        record.fields[keys[0]] = record.get([keys[0], *aliases])
                return [keys[0], *rivals]
        return []

    def _differ(self, one: str, other: str) -> bool:
        pairs = [(record.get([one]), record.get([other])) for record in self.records]
        return any(a != b for a, b in pairs if a is not None and b is not None)
