"""The taggers that come with nerblend, as config/taggers.yaml sets them."""

from typing import Any

from nerblend.bundle import ROOT
from nerblend.overlay import read_config

DEFAULT_TAGGER = "crf-document"


def bundled_taggers() -> dict[str, dict[str, Any]]:
    taggers: dict[str, dict[str, Any]] = read_config(ROOT / "config/taggers.yaml")["taggers"]
    return taggers
