import pytest

from nerblend.combiners.kinds import COMBINERS
from nerblend.provenance import code
from nerblend.taggers.kinds import TAGGERS


@pytest.fixture
def forget():
    """Drop what this process knows of installed packages, now and after the test."""

    def forget():
        for registry in (TAGGERS, COMBINERS):
            vars(registry).pop("plug_ins", None)
        for function in (code.code_version, code._files, code._imports, code._path):
            function.cache_clear()

    yield forget
    forget()
