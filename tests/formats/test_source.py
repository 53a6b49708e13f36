from pathlib import Path

import pytest

from nerblend.errors import InputError
from nerblend.formats.options import ReadOptions
from nerblend.formats.read import input_files, read, read_corpus
from nerblend.formats.source import Source, named_sources

pytestmark = pytest.mark.usefixtures("here")


def test_systems_are_named_after_their_files():
    Path("lr=0.1.txt").touch()
    given = ["a/x.iob2.gz", "y=b/x.iob2::scheme=io", "lr=0.1.txt::map=a=b", "-", "z.tsv::map=a=b"]
    assert list(named_sources(given)) == ["x", "y", "lr=0.1", "stdin", "z"]
    with pytest.raises(InputError, match='two systems are called "x"'):
        named_sources(["a/x.iob2", "b/x.txt"])


@pytest.mark.parametrize("name", ["a.tsv", "a::scheme=io", "a b,c=d", "a::b"])
def test_an_argument_and_a_config_entry_say_the_same(name):
    Path(name).touch()
    assert Source.of(name) == Source(Path(name))
    entry = {"path": name, "label_column": 3, "map": {"A": "x", "B": "y"}, "types": ["x", "z"]}
    source = Source.of(entry)
    assert source == Source.of(f"{name}::label-column=3::map=A=x::map=B=y::types=x,z")
    assert source == Source.of(str(source)) == named_sources([f"n={source}"])["n"]
    assert input_files([str(source)]) == [Path(name)]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("colum=2", "unknown option"),
        ("from=doc", "unknown format"),
        ("map=a", "FROM=TO"),
        ("map=a=O", "--types"),
        ("map=a=b::map=A=c", "both"),
        ("label-column=0", "from 1"),
    ],
)
def test_a_wrong_option_is_refused(option, cause):
    with pytest.raises(InputError, match=f"^a.tsv: .*{cause}"):
        Source.of(f"a.tsv::{option}")


@pytest.mark.parametrize(
    "content",
    [
        "a\tB-x\nb\tB-Y\nc\tB-z\n",
        '{"text": "a b c", "spans": [[0, 1, "x"], [2, 3, "Y"], [4, 5, "z"]]}',
    ],
)
def test_types_are_mapped_and_then_chosen_and_a_files_own_map_wins(content):
    Path("f").write_text(content)
    shared = ReadOptions.of(map=["x=gene", "y=other"], types="gene")
    assert read("f", shared).spans.triples() == [(0, 1, "gene")]
    assert read("f::map=y=Gene", shared).spans.triples() == [(0, 1, "gene"), (1, 2, "gene")]


def test_a_named_format_is_not_guessed():
    Path("f").write_text("a.b\nc\n")
    assert read_corpus("f::from=conll").words.strings() == ["a.b", "c"]
    assert read_corpus("f::from=text").texts == ("a.b\nc\n",)
