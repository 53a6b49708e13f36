"""The one error that users are meant to see."""

from os import PathLike


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the way out."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)
