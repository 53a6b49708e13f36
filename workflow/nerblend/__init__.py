"""Score, combine and compare named-entity taggers.

`read`, `score`, `combine` and `tag_lists` come from `nerblend.api`, which loads on first use.
"""

from typing import TYPE_CHECKING, Any

from nerblend.errors import InputError

if TYPE_CHECKING:
    from nerblend.api import combine, read, score, tag_lists

__all__ = ["InputError", "combine", "read", "score", "tag_lists"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'nerblend' has no attribute {name!r}")
    from nerblend import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
