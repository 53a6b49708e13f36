"""How a user's config is laid over the defaults."""

from collections.abc import Mapping
from typing import Any


def overlay(base: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge, anything else replaces, and null removes."""
    merged = dict(base)
    for key, value in given.items():
        key = str(key)  # YAML reads a name such as 2004 as a number
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, Mapping):
            below = base.get(key)
            merged[key] = overlay(below if isinstance(below, Mapping) else {}, value)
        else:
            merged[key] = value
    return merged
