"""The names of methods in a combination study's tables."""

from collections.abc import Iterable, Sequence

from nerblend.studies.description import Description

SYSTEM = "system:"
MAJORITY = "majority"
OFFICIAL = "official"  # in place of a type: all types, scored with the alternative answers
# After a combiner's name: what it learnt from, if not from test documents.
NO_LABELS, DEVELOPMENT = "(no labels)", "(development)"


def votes(methods: Iterable[str]) -> list[str]:
    """The votes on categories, by number of voters."""
    sizes = (method.removeprefix("vote-") for method in methods if method.startswith("vote-"))
    return [f"vote-{k}" for k in sorted({int(size) for size in sizes if size.isdigit()})]


def matching(name: str, methods: Sequence[str]) -> list[str]:
    """The methods that a name in a config stands for. `*` is all that never consult the gold."""
    if name == "*":
        return [each for each in methods if not each.startswith(("oracle", "best-per-type"))]
    return votes(methods)[-1:] if name == "vote-all" else [name] * (name in methods)


def featured(description: Description, methods: Sequence[str]) -> list[str]:
    """The featured methods, as far as `methods` has them."""
    return list(dict.fromkeys(m for name in description.featured for m in matching(name, methods)))
