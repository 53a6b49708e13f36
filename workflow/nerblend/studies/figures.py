"""The config's `figures` section: what is shown of the counts, and how."""

from typing import Literal

from pydantic import Field

from nerblend.studies.config import Distinct, Section

ONE_COLUMN = 3.3  # inches


class FigureSettings(Section):
    width: float = Field(default=7.0, ge=ONE_COLUMN, le=20)
    style: str | None = None  # a Matplotlib style's name or file
    font: str | None = None
    font_size: float = Field(default=8, ge=7, le=12)
    formats: Distinct[Literal["png", "svg", "pdf"]] = Field(
        default=("png", "svg", "pdf"), min_length=1
    )
    studies: Distinct[str] = ()  # none stands for all
    systems: Distinct[str] = ()
    methods: Distinct[str] = ()
    names: dict[str, str] = Field(default_factory=dict)
