"""Reading a config file, and laying it over the defaults."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from nerblend.errors import InputError
from nerblend.files import read_text


def read_config(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(read_text(path), yaml.CSafeLoader)
    except OSError as error:
        raise InputError(f"this config cannot be read ({error.strerror}).", path) from error
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        raise InputError(f"not valid YAML: {cause}.", path, mark and mark.line + 1) from error
    if not isinstance(content, dict):
        raise InputError("expected keys such as `taggers:`; see config/README.md.", path)
    return content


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
