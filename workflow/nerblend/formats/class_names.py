"""The names of numbered classes, from a list or from the file that a library keeps them in."""

import json
import os
from pathlib import Path
from typing import Any

from nerblend.errors import InputError
from nerblend.files import read_text

_KEYS = ("id2label", "label2id", "label_names", "tag_names", "names", "features", "ner_tags")
_KEYS_BELOW = (*_KEYS, "tags", "labels", "feature")


def class_names(given: tuple[str, ...]) -> dict[str, str]:
    """Each number's name. `given` is the names in order, or the path of a file that has them."""
    path = Path(",".join(given))
    if len(given) > 1 and not os.path.isfile(path):  # noqa: PTH113 - the name may be too long
        return _numbered(given)
    text = read_text(path)
    if not text.lstrip().startswith(("{", "[")):
        return _numbered(text.split())
    try:
        names = names_in(json.loads(text), _KEYS_BELOW)
    except (ValueError, RecursionError):
        names = None
    if not names:
        cause = "this file lists no label names. Give one with a name on each line, in order."
        raise InputError(cause, path)
    return names


def names_in(value: Any, keys: tuple[str, ...] = _KEYS) -> dict[str, str] | None:
    """From a list, a model's config.json, a data set's dataset_info.json or a plain mapping."""
    if isinstance(value, list):
        return _numbered(value) if all(isinstance(name, str) for name in value) else None
    if not isinstance(value, dict):
        return None
    for key in keys:
        if names := names_in(value.get(key), _KEYS_BELOW):
            return names
    if all(key.isdecimal() and isinstance(name, str) for key, name in value.items()):
        return value
    if keys == _KEYS_BELOW and all(isinstance(number, int) for number in value.values()):
        return {str(number): name for name, number in value.items()}
    return None


def _numbered(names: Any) -> dict[str, str]:
    return {str(number): name for number, name in enumerate(names)}
