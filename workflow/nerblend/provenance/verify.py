"""Comparing a run's count tables with those of a reference run, and keeping a new reference."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nerblend.errors import InputError
from nerblend.files import read_bytes, read_text, write_bytes
from nerblend.provenance.earlier import studies_of, with_earlier
from nerblend.provenance.manifest import Record, flatten
from nerblend.studies.declaration import CountTable
from nerblend.studies.description import FILE
from nerblend.studies.kinds import KINDS
from nerblend.studies.stored import read_count_table, read_description

MANIFEST = "manifest.json"
HEADLINE = "figures/headline.png"
ALLOWED_COUNT = 10
ALLOWED_SHARE = 0.01
LISTED = 10

TOLERANCE = (
    "Tolerance: training is in float32, so another processor may move a few entities. A count of "
    f"predictions may differ by {ALLOWED_COUNT}, or by {ALLOWED_SHARE:.0%} if that is more. Rows, "
    "splits, gold counts and corpus statistics must be equal. Tables of estimates (weights, "
    "intervals, tests) follow from those; their differences are shown but not judged."
)


class Verdict(IntEnum):
    IDENTICAL = 0
    WITHIN_TOLERANCE = 1
    NOT_COMPARABLE = 2
    DIFFERENT = 3

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True)
class Outcome:
    study: str
    verdict: Verdict
    details: list[str]


def read_manifest(folder: Path) -> Record:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"no {MANIFEST} here, so this is not a finished run.", folder)
    try:
        manifest = json.loads(read_text(path))
        _inputs(manifest), _versions(manifest), _settings(manifest)
    except (AttributeError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError("not a manifest of nerblend's; make it again.", path) from error
    return manifest


def count_tables(study: Path) -> dict[str, CountTable]:
    """The tables in a study's folder that may be published, by file name."""
    tables = KINDS[read_description(study).kind].tables.values()
    return {each.file: each for each in tables if each.publishable and (study / each.file).exists()}


def compare_studies(run: Path, reference: Path, exact: bool) -> list[Outcome]:
    """The run's studies; if `exact`, also those that only the reference has."""
    ours, theirs = _inputs(read_manifest(run)), _inputs(read_manifest(reference))
    outcomes = []
    for study in sorted(ours.keys() | theirs.keys() if exact else ours):
        if study not in ours or study not in theirs:
            absent = "this run" if study in theirs else "the reference"
            outcomes.append(Outcome(study, Verdict.NOT_COMPARABLE, [f"not part of {absent}"]))
        elif ours[study].keys() != theirs[study].keys():
            details = [
                *_only("this run", ours[study], theirs[study]),
                *_only("the reference", theirs[study], ours[study]),
            ]
            outcomes.append(Outcome(study, Verdict.NOT_COMPARABLE, details))
        else:
            outcomes.append(_compare_study(run / study, reference / study, exact))
    return outcomes


def other_differences(run: Path, reference: Path) -> list[str]:
    """The versions and settings that differ, as likely causes of different tables."""
    ours, theirs = read_manifest(run), read_manifest(reference)
    for manifest in (ours, theirs):
        for study in studies_of(ours) ^ studies_of(theirs):
            manifest["config"].get("studies", {}).pop(study, None)
    return [
        *_changed(_versions(ours), _versions(theirs)),
        *_changed(_settings(ours), _settings(theirs)),
    ]


def keep_reference(run: Path, reference: Path) -> list[Path]:
    """Copy a run's manifest, count tables and headline figures, and drop outdated tables.

    The reference keeps its other studies.
    """
    if run.resolve() == reference.resolve():
        raise InputError("this is also the run; choose another folder.", reference)
    manifest, names, stale = read_manifest(run), [], []
    for study in _inputs(manifest):
        tables = count_tables(run / study)
        if not tables:
            raise InputError("no count tables here; finish the run first.", run / study)
        names += [Path(study, table) for table in tables]
        names += [Path(study, name) for name in (FILE, HEADLINE) if (run / study / name).exists()]
        old = [
            name for name, table in count_tables(reference / study).items() if not table.optional
        ]
        stale += [reference / study / name for name in old if name not in tables]
    if (reference / MANIFEST).exists():
        manifest = with_earlier(manifest, read_manifest(reference), reference)
    contents = {name: read_bytes(run / name) for name in names}
    contents[Path(MANIFEST)] = (json.dumps(manifest, indent=1) + "\n").encode()
    for name, content in contents.items():
        write_bytes(reference / name, content)
    for path in stale:
        path.unlink()
    return list(contents)


def _inputs(manifest: Record) -> dict[str, dict[str, str]]:
    """For each study, its inputs' names by checksum."""
    studies: dict[str, dict[str, str]] = {}
    for one in manifest["inputs"]:
        description = f"{one['name']} (SHA-256 {one['sha256'][:12]}, from {one['origin']})"
        studies.setdefault(one["study"], {})[one.get("pinned") or one["sha256"]] = description
    return studies


def _versions(manifest: Record) -> dict[str, Any]:
    keys = ("nerblend", "python", "platform", "packages")
    return dict(flatten({key: manifest[key] for key in keys}))


def _settings(manifest: Record) -> dict[str, Any]:
    return dict(flatten(manifest["config"], "config."))


def _only(where: str, these: Mapping[str, str], others: Mapping[str, str]) -> list[str]:
    return _first(f"input only in {where}: {these[key]}" for key in these if key not in others)


def _changed(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> list[str]:
    return _first(
        f"{key}: {ours.get(key, 'absent')} here, {theirs.get(key, 'absent')} in the reference"
        for key in sorted(ours.keys() | theirs.keys())
        if ours.get(key) != theirs.get(key)
    )


def _first(lines: Iterable[str]) -> list[str]:
    lines = list(lines)
    return lines if len(lines) <= LISTED else [*lines[:LISTED], f"and {len(lines) - LISTED} more"]


def _compare_study(run: Path, reference: Path, exact: bool) -> Outcome:
    if not count_tables(reference):
        raise InputError("the manifest names this study, but it has no count tables.", reference)
    found = list(_table_differences(run, reference))
    verdict = max((verdict for verdict, _ in found), default=Verdict.IDENTICAL)
    return Outcome(
        run.name, Verdict.DIFFERENT if exact and found else verdict, [text for _, text in found]
    )


def _table_differences(run: Path, reference: Path) -> Iterator[tuple[Verdict, str]]:
    ours, theirs = count_tables(run), count_tables(reference)
    for name, table in sorted((ours | theirs).items()):
        if name not in ours or name not in theirs:
            if not table.optional:
                absent = "this run" if name in theirs else "the reference"
                yield Verdict.DIFFERENT, f"{name}: missing from {absent}"
        elif read_bytes(run / name) != read_bytes(reference / name):
            new, old = (read_count_table(folder / name, table) for folder in (run, reference))
            tolerated, text = _compare_table(new, old, table)
            yield Verdict.WITHIN_TOLERANCE if tolerated else Verdict.DIFFERENT, f"{name}: {text}"


def _compare_table(ours: pd.DataFrame, theirs: pd.DataFrame, table: CountTable) -> tuple[bool, str]:
    """Whether two tables agree within the tolerance, and how they differ."""
    if columns := sorted(set(ours.columns) ^ set(theirs.columns)):
        return False, f"only one of the two has the columns {', '.join(columns)}"
    keys = [name for name in theirs.columns if name in table.having("text", "index")]
    values = [name for name in theirs.columns if name not in keys]
    estimates = bool(table.having("estimate"))
    new, old = (_by_key(each, keys, values) for each in (ours, theirs))
    shared = old.index[old.index.isin(new.index)]
    lone = [*old.index.difference(shared), *new.index.difference(shared)]

    after, before = (each.loc[shared].to_numpy(float) for each in (new, old))
    moved = np.where(np.isnan(after) & np.isnan(before), 0, np.abs(after - before))
    moved = np.nan_to_num(moved, nan=np.inf)
    may_move = np.array([not table.fixed and not name.endswith("gold") for name in values])
    excess = moved - may_move * np.maximum(ALLOWED_COUNT, ALLOWED_SHARE * np.nan_to_num(before))
    beyond = int((excess > 0).sum())

    parts = []
    if lone:
        parts.append(
            f"{len(new) - len(shared)} rows only here and {len(old) - len(shared)} only in the "
            f"reference, such as {lone[0]}"
        )
    if moved.any():
        worst = excess if beyond and not estimates else moved
        row, column = np.unravel_index(worst.argmax(), worst.shape)
        parts.append(
            f"{int((moved > 0).sum())} of {moved.size} values differ"
            + (" (estimates)" if estimates else f", {beyond} beyond the tolerance")
            + f"; most: {values[column]} is {after[row, column]:.10g}, "
            f"not {before[row, column]:.10g}, at {shared[row]}"
        )
    text = "; ".join(parts) or "the same values, in another order or spelling"
    return estimates or not (lone or beyond), text


def _by_key(table: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
    """The values, indexed by a description of each row; a repeated row gets a number."""
    rows = table[keys].itertuples(index=False, name=None) if keys else [()] * len(table)
    names = pd.Series([" ".join(map("{}={}".format, keys, row)) for row in rows], dtype=str)
    repeat = names.groupby(names).cumcount()
    index = names.where(repeat == 0, names + " #" + (repeat + 1).astype(str))
    return table[values].apply(pd.to_numeric, errors="coerce").set_axis(pd.Index(index))
