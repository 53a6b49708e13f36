"""Strict, frozen settings for taggers and combiners."""

import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from nerblend.errors import InputError


def from_json(text: str) -> dict[str, Any]:
    """The settings in a command's option."""
    try:
        return dict(json.loads(text))
    except (TypeError, ValueError) as error:
        raise InputError(f"the settings are not a JSON object ({error}).") from error


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check values from a config; an unknown key is an error."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = (
                f"{'.'.join(map(str, problem['loc']))}: "
                + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"])
                for problem in error.errors()
            )
            raise InputError(f"bad settings ({'; '.join(problems)}).") from error
