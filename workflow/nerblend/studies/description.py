"""What a study's config says about its counts. It is stored beside them."""

from typing import Literal

from nerblend.settings import Settings

FILE = "study.json"

Pairs = tuple[tuple[str, str], ...]


class Description(Settings):
    kind: str
    paper: str | None = None  # the paper whose claims and published figures apply
    corpus: str = ""  # its name in tables across studies and among the published figures
    featured: tuple[str, ...] = ()  # the methods of the headline table
    learners: tuple[str, ...] = ()  # those of them that are fitted on labelled test documents
    comparisons: dict[str, Pairs] = {}  # the planned tests, by family
    development_documents: Literal["odd"] | tuple[str, ...] = ()  # settings were chosen on these
    about: dict[str, str] = {}  # a sentence on a pool or a system, by name
    taggers: tuple[str, ...] = ()  # the systems that the workflow trained
    note: str = ""  # what every table must say
    sample: bool = False
