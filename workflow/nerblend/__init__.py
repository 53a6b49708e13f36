"""Score, combine and compare named-entity taggers. Each function loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nerblend.errors import InputError

if TYPE_CHECKING:
    from nerblend.api.blending import blend as blend
    from nerblend.api.bootstrapping import bootstrap as bootstrap
    from nerblend.api.combining import combine as combine
    from nerblend.api.comparing import compare as compare
    from nerblend.api.error_lists import list_errors as list_errors
    from nerblend.api.figures import figures as figures
    from nerblend.api.labels import read as read
    from nerblend.api.labels import tag_lists as tag_lists
    from nerblend.api.scoring import score as score
    from nerblend.api.tagging import Model as Model
    from nerblend.api.tagging import load as load
    from nerblend.api.tagging import train as train

_API_MODULES = {
    "bootstrap": "bootstrapping",
    "combine": "combining",
    "compare": "comparing",
    "figures": "figures",
    "list_errors": "error_lists",
    "blend": "blending",
    "load": "tagging",
    "Model": "tagging",
    "train": "tagging",
    "read": "labels",
    "score": "scoring",
    "tag_lists": "labels",
}
__all__ = ["InputError"]
__all__ += _API_MODULES


def __getattr__(name: str) -> Any:
    if name not in _API_MODULES:
        raise AttributeError(f"module 'nerblend' has no attribute {name!r}")
    return getattr(import_module(f"nerblend.api.{_API_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
