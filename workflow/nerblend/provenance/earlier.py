"""A folder can hold the studies of several runs, such as the papers' and the suite's."""

from pathlib import Path
from typing import Any

Record = dict[str, Any]


def studies_of(manifest: Record) -> set[str]:
    return {one["study"] for one in manifest["inputs"]}


def with_earlier(manifest: Record, earlier: Record, folder: Path) -> Record:
    """`manifest`, with the inputs, config and seeds of the other studies that are in `folder`."""
    others = studies_of(earlier) - studies_of(manifest)
    kept = {study for study in others if (folder / study / "scores.tsv").exists()}
    if not kept:
        return manifest
    configs = {k: v for k, v in earlier["config"].get("studies", {}).items() if k in kept}
    prefixes = tuple(f"studies.{study}." for study in kept)
    seeds = {k: v for k, v in earlier.get("seeds", {}).items() if k.startswith(prefixes)}
    inputs = manifest["inputs"] + [one for one in earlier["inputs"] if one["study"] in kept]
    return manifest | {
        "config": manifest["config"] | {"studies": manifest["config"].get("studies", {}) | configs},
        "seeds": manifest.get("seeds", {}) | seeds,
        "inputs": sorted(inputs, key=lambda one: one["study"]),
    }
