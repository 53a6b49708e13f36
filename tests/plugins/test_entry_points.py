import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

import nerblend as api
from nerblend.provenance.code import PACKAGE, code_version, command_files
from nerblend.taggers.text import TextTagger

TOY = Path(__file__).with_name("package")
SYSTEMS = [Path(__file__).parents[2] / f"resources/sample/systems/{n}.iob2" for n in ("elm", "fir")]


@pytest.fixture
def site(tmp_path, monkeypatch, forget):
    """The toy package, laid out as pip would install it."""
    shutil.copytree(TOY / "toy_ner", tmp_path / "toy_ner")
    groups = tomllib.loads((TOY / "pyproject.toml").read_text())["project"]["entry-points"]
    groups["nerblend.taggers"] |= {"crf": "toy_ner.tagging:Regex", "gone": "toy_ner.gone:Gone"}
    groups["nerblend.taggers"] |= {"function": "toy_ner.matching:places"}
    lines = [[f"[{g}]", *map(" = ".join, points.items())] for g, points in groups.items()]
    (record := tmp_path / "toy_ner-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: toy-ner\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("\n".join(map("\n".join, lines)))
    monkeypatch.syspath_prepend(tmp_path)
    forget()
    yield tmp_path
    for name in [name for name in sys.modules if name.startswith("toy_ner")]:
        del sys.modules[name]


def test_another_packages_tagger_is_made_saved_and_loaded(site):
    api.train(tagger={"kind": "pattern", "pattern": r"CD\d"}).save(site / "m")
    assert list(api.load(site / "m").tag("antiCD3 and CD4")["start"]) == [4, 12]


def test_another_packages_combiner_is_fitted_saved_and_loaded(nerblend, site):
    fitted = nerblend("combine", *SYSTEMS, "--method", "first-two", "--save", site / "m")
    assert fitted.out == nerblend("combine", *SYSTEMS, "--model", site / "m").out
    both = api.score(SYSTEMS[0], SYSTEMS[1]).set_index("type").loc["all", "exact"]
    assert fitted.out.count("\tB-") == both > 0


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("gone", "cannot be imported from toy_ner.gone:Gone"),
        ("function", "must be a subclass of nerblend.taggers.base.Tagger"),
        ("other", "pattern, or install the package that adds it"),
        ("crf", "features: Field required"),
    ],
)
def test_a_faulty_entry_point_is_named_and_none_replaces_a_built_in_kind(site, kind, cause):
    with pytest.raises(api.InputError, match=cause):
        api.train(tagger={"kind": kind})


@pytest.mark.parametrize("found", [[], [[(0, 9, "X")]], [[(0, 1.0, "X")]], [[(0, 1)]], [["IL"]]])
def test_entities_that_do_not_fit_the_text_are_refused(site, monkeypatch, found):
    model = api.train(tagger={"kind": "pattern", "pattern": "x"})
    monkeypatch.setattr(type(model.core.tagger), "find", lambda *_: found)
    with pytest.raises(api.InputError, match=r"Regex\.find gave"):
        model.tag("IL-2")


def test_the_code_hash_follows_a_plug_ins_own_imports(site, forget):
    def versions():
        forget()
        return [code_version(*job) for job in (("tag", "pattern"), ("tag", "hmm"), ("combine",))]

    for name, changed in (("matching", [True, False, False]), ("combining", [False, False, True])):
        before = versions()
        with (site / f"toy_ner/{name}.py").open("a") as file:
            file.write("# edited\n")
        assert [old != new for old, new in zip(before, versions(), strict=True)] == changed


def test_training_depends_on_no_other_kind_and_on_no_combiner():
    files = command_files("train", "hmm")
    assert PACKAGE / "taggers/hmm.py" in files
    assert PACKAGE / "taggers/crf.py" not in files
    assert not any(path.is_relative_to(PACKAGE / "combiners") for path in files)


def test_the_plug_in_page_shows_a_tagger_that_works():
    page = (Path(__file__).parents[2] / "docs/plugins.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)), names)
    assert issubclass(names["Variants"], TextTagger)
    from nerblend.corpus.tokenise import tokenise

    tagged = names["Variants"].configure({}).tag(tokenise(["See rs334."], ["1"]))
    assert tagged.mentions.triples() == [(4, 9, "Variant")]
