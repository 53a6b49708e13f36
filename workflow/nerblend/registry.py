"""Classes by name: a table of the built-in ones, and the entry points of other packages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Generic, TypeVar

from nerblend.errors import InputError

Base = TypeVar("Base")


@dataclass(frozen=True)
class Registry(Generic[Base]):
    """Each name stands for `module:Class`, which is imported on first use, as is `base`.

    Other packages add names in the entry point `group`. They cannot replace a built-in one.
    """

    noun: str
    base: str
    group: str
    built_in: Mapping[str, str]

    @cached_property
    def plug_ins(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        found = {each.name: f"{each.module}:{each.attr}" for each in entry_points(group=self.group)}
        return {name: found[name] for name in sorted(found.keys() - self.built_in.keys())}

    def names(self) -> list[str]:
        return [*self.built_in, *self.plug_ins]

    def target(self, name: object) -> str:
        """Where the class is, as `module:Class`."""
        if found := self.built_in.get(str(name)) or self.plug_ins.get(str(name)):
            return found
        raise InputError(
            f"there is no {self.noun} `{name}`. Choose from {', '.join(self.names())}, "
            "or install the package that adds it."
        )

    def name_of(self, cls: type[Base]) -> str:
        """The name that loads `cls`. Only classes of the same name are imported to find it."""
        for name in self.names():
            if self.target(name).endswith(f":{cls.__qualname__}") and self.load(name) is cls:
                return name
        raise InputError(
            f"{cls.__name__} is not a registered {self.noun}, so no file could load it. "
            f"Give its package an entry point in the group {self.group}."
        )

    def load(self, name: object) -> type[Base]:
        target = self.target(name)
        try:
            found = resolve_name(target)
        except (ImportError, AttributeError) as error:
            raise InputError(
                f"the {self.noun} `{name}` cannot be imported from {target} ({error}). "
                "Reinstall the package that adds it."
            ) from error
        if not (isinstance(found, type) and issubclass(found, resolve_name(self.base))):
            raise InputError(
                f"the {self.noun} `{name}` is {target}, which must be a subclass of "
                f"{self.base.replace(':', '.')}."
            )
        return found
