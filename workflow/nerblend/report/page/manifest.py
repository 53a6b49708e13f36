"""A run's manifest, as tables for the page."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from nerblend.provenance.manifest import flatten
from nerblend.report.tables.table import Table, select

_INPUTS = {
    "study": "Study",
    "name": "File",
    "origin": "Origin",
    "source": "Address, credit and licence",
}
_CHECKSUMS = {"name": "File", "bytes": "Bytes", "sha256": "SHA-256"}
_RULES = {
    "rule": "Rule",
    "jobs": "Jobs",
    "seconds": "Seconds",
    "cpu_seconds": "CPU seconds",
    "peak_mb": "Peak MB",
}


def _pairs(values: Mapping[str, Any]) -> pd.DataFrame:
    rows = [
        (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for key, value in flatten(values)
        if value is not None
    ]
    return pd.DataFrame(rows, columns=["Name", "Value"])


def manifest_tables(manifest: Mapping[str, Any], run: str = "") -> list[Table]:
    inputs = pd.DataFrame(
        one | {"source": ". ".join(filter(None, map(one.get, ("address", "credit", "licence"))))}
        for one in manifest["inputs"]
    )
    about = ("date", "nerblend", "python", "platform")
    tables = {
        "Date and version": _pairs({key: manifest.get(key) for key in about}),
        "Inputs": select(inputs, _INPUTS),
        "Checksums": select(inputs, _CHECKSUMS).drop_duplicates(),
        "Time and memory": select(pd.DataFrame(manifest["rules"]), _RULES),
        **{key.capitalize(): _pairs(manifest[key]) for key in ("seeds", "config", "packages")},
    }
    return [
        Table("", f"{run}: {title}" if run else title, "", rows)
        for title, rows in tables.items()
        if len(rows)
    ]
