"""What a run was made from. A manifest gets published, so it holds no local path and no secret."""

import csv
import json
import platform
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from nerblend.bundle import ROOT
from nerblend.files import read_text
from nerblend.sources.origins import Origin, checksum, files_in
from nerblend.sources.table import TABLE, SourceSettings, read_sources

Record = dict[str, Any]

# Config keys that describe the user or the machine, and decide no result.
PRIVATE_KEYS = re.compile(r"mirrors|downloads|email|.*(api_?key|password|secret)", re.IGNORECASE)
# Dependencies of dependencies that do arithmetic.
ALSO_RECORDED = ("blis", "llvmlite", "thinc")


def build_manifest(
    config: Mapping[str, Any],
    inputs: Iterable[tuple[str, Path]],
    origins: Iterable[Origin],
    benchmarks: Path,
) -> Record:
    """`inputs` pairs each study with its files, which are matched to `origins` by checksum."""
    known = {origin.sha256: origin for origin in origins}
    credits = _credits(config) if known else {}
    records = {
        (study, record["name"], record["sha256"]): {"study": study, **record}
        | credits.get(record["name"], {})
        for study, path in inputs
        for record in _describe(path, known)
    }
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "nerblend": {"version": metadata.version("nerblend"), "commit": _commit()},
        "python": platform.python_version(),
        "platform": {"system": platform.system(), "machine": platform.machine()},
        "packages": _packages(),
        "config": _public(config),
        "seeds": {key: value for key, value in flatten(config) if key.endswith("seed")},
        "inputs": [records[key] for key in sorted(records)],
        "rules": _rules(benchmarks),
    }


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The leaves of nested mappings, under dotted keys."""
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _public(value: Any) -> Any:
    """Without private keys, the folders of local paths, or an address's password and query."""
    if isinstance(value, Mapping):
        return {key: _public(one) for key, one in value.items() if not PRIVATE_KEYS.fullmatch(key)}
    if isinstance(value, list):
        return [_public(one) for one in value]
    if not isinstance(value, str):
        return value
    if value.startswith(("/", "~", "../")):
        return _local_name(Path(value))
    return re.sub(r"(?<=://)[^/]*@|\?\S*", "", value) if "://" in value else value


def _local_name(path: Path) -> str:
    """A bundled file's place in the project, or any other file's bare name."""
    bundled = path.resolve().is_relative_to(ROOT / "resources/sample")
    return path.resolve().relative_to(ROOT).as_posix() if bundled else path.name


def _credits(config: Mapping[str, Any]) -> dict[str, Record]:
    """Where each source is published, wherever this run took it from, and whose it is."""
    return {
        source.name: {
            "address": _public(source.addresses[0].url) if source.addresses else "",
            "credit": source.credit,
            "licence": source.licence,
        }
        for source in read_sources(TABLE, SourceSettings.parse(config.get("sources", {})))
    }


def _describe(path: Path, known: Mapping[str, Origin]) -> Iterator[Record]:
    sha256 = checksum(path)
    if path.is_dir() and sha256 not in known:
        for file in files_in(path):
            yield from _describe(file, known)
        return
    name = _local_name(path)
    origin = known.get(sha256) or Origin(name, sha256, "sample" if "/" in name else "user's file")
    yield {
        "name": origin.name,
        "sha256": sha256,
        "pinned": origin.pinned,
        "bytes": sum(file.stat().st_size for file in files_in(path)),
        "origin": _public(origin.origin),
    }


def _commit() -> str | None:
    """The checkout's commit, marked if the code was changed; or the one that pip installed."""
    if not (ROOT / ".git").exists():
        installed = metadata.distribution("nerblend").read_text("direct_url.json") or "{}"
        return json.loads(installed).get("vcs_info", {}).get("commit_id")
    try:
        commit, changes = (
            subprocess.run(
                ["git", "--no-optional-locks", "-C", ROOT, *arguments],
                capture_output=True,
                text=True,
                check=True,
            ).stdout.strip()
            for arguments in (["rev-parse", "HEAD"], ["status", "-s", "workflow", "config"])
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return f"{commit}-modified" if changes else commit


def _packages() -> dict[str, str]:
    required = (line for line in metadata.requires("nerblend") or () if "extra ==" not in line)
    names = {re.split(r"[^\w.-]", line)[0] for line in required} | set(ALSO_RECORDED)
    return {name: found.version for name in sorted(names) for found in _installed(name)}


def _installed(name: str) -> list[metadata.Distribution]:
    return list(metadata.distributions(name=name))[:1]


def _rules(benchmarks: Path) -> list[Record]:
    """Each rule's total time and peak memory, from Snakemake's files RULE.tsv or RULE/*.tsv."""
    jobs = defaultdict(list)
    for path in sorted(benchmarks.rglob("*.tsv")):
        rule = path.relative_to(benchmarks).parts[0].removesuffix(".tsv")
        for row in csv.DictReader(read_text(path).splitlines(), delimiter="\t"):
            jobs[row.get("rule_name") or rule].append(row)
    return [
        {
            "rule": rule,
            "jobs": len(rows),
            "seconds": _total(sum, rows, "s"),
            "cpu_seconds": _total(sum, rows, "cpu_time"),
            "peak_mb": _total(max, rows, "max_rss"),
        }
        for rule, rows in sorted(jobs.items())
    ]


def _total(
    combine: Callable[[list[float]], float], rows: list[dict[str, str]], column: str
) -> float | None:
    """None if no job has a figure: Snakemake writes NA for one that ended before its first look."""
    cells = (row.get(column) or "" for row in rows)
    numbers = [float(cell) for cell in cells if cell[:1].isdecimal()]
    return round(combine(numbers), 2) if numbers else None
