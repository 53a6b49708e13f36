"""The taggers of a run that bring their own programs, models and resources."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from nerblend.studies.config import StudyConfig

if TYPE_CHECKING:
    from nerblend.taggers.text import TextTagger


def outside_taggers(
    studies: Iterable[StudyConfig], taggers: Mapping[str, Any], built_in: Mapping[str, Any]
) -> "dict[str, TextTagger]":
    """Those that the studies use. The built-in ones, which are slow to import, are none of them."""
    used = {name for study in studies for names in study.tagger_lists().values() for name in names}
    if not (changed := sorted(name for name in used if taggers[name] != built_in.get(name))):
        return {}
    from nerblend.taggers.registry import create
    from nerblend.taggers.text import TextTagger

    made = {name: create(taggers[name]) for name in changed}
    return {name: tagger for name, tagger in made.items() if isinstance(tagger, TextTagger)}
