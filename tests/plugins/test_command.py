import json
import os
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest
import yaml

import nerblend as api
from nerblend import InputError, archive
from nerblend.taggers import registry

SCRIPT = str(Path(__file__).with_name("memoriser.py"))
MINE = {
    "kind": "command",
    "train": ["python", SCRIPT, "train", "{training}", "{model}"],
    "tag": ["python", SCRIPT, "tag", "{model}", "{input}", "{output}"],
}
TEXT = "Über α-catenin\u2028and antiCD3 in the IL-2 receptor."
NAMES = [("α-catenin", "Gene"), ("CD3", "Gene"), ("IL-2", "Gene"), ("IL-2 receptor", "Complex")]
SPANS = [(TEXT.index(name), TEXT.index(name) + len(name), label) for name, label in NAMES]
COPY = "import sys, shutil; shutil.copy(*sys.argv[1:3])"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spans = [{"start": start, "end": end, "label": label} for start, end, label in SPANS]
    Path("gold.jsonl").write_text(json.dumps({"id": "7", "text": TEXT, "spans": spans}))
    Path("mine.yaml").write_text(yaml.safe_dump({"taggers": {"mine": MINE}}))
    return tmp_path


def program(code, **settings):
    """A tagger that is this Python code, with {input} and {output} as its arguments."""
    tag = [sys.executable, "-c", code, "{input}", "{output}"]
    return {"kind": "command", "tag": tag, **settings}


def triples(frame):
    return list(frame[["start", "end", "type"]].itertuples(index=False, name=None))


def test_nested_mentions_and_parts_of_tokens_go_in_and_come_out_whole(nerblend, folder):
    config = ("--config", "mine.yaml")
    assert nerblend("train", "gold.jsonl", "--tagger", "mine", *config, "-o", "m").code == 0
    assert nerblend("tag", "m", "gold.jsonl", *config, "-o", "found.jsonl").code == 0
    total = api.score("gold.jsonl", "found.jsonl").query("type == 'all'").iloc[0]
    assert (total["gold"], total["found"], total["f"]) == (4, 4, 100)
    assert triples(api.load("m", config="mine.yaml").tag(TEXT)) == SPANS


def test_the_command_comes_from_the_config_and_never_from_the_model(nerblend, folder):
    api.train("gold.jsonl", "mine", config="mine.yaml").save("m")
    with zipfile.ZipFile("m") as model:
        assert "memoriser" not in model.read(archive.HEADER).decode()
    with archive.opened(Path("m"), "tagger") as state:
        state.values["tagger"]["settings"] = program("open('ran', 'w')")
    archive.save(Path("m"), "tagger", state)
    result = nerblend("tag", "m", "gold.jsonl")
    assert result.code == 1
    assert '--config with a file in which the tagger "mine" has `kind: command`' in result.err
    assert nerblend("tag", "m", "gold.jsonl", "--config", "mine.yaml").code == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["../outside", "/outside", "a/../../outside", ""])
def test_a_models_files_stay_in_its_folder(folder, name):
    api.train("gold.jsonl", "mine", config="mine.yaml").save("m")
    with archive.opened(Path("m"), "tagger") as state:
        state.values["tagger"]["files"] = [name]
    archive.save(Path("m"), "tagger", state)
    with pytest.raises(InputError, match="outside its folder"):
        api.load("m", config="mine.yaml")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('no licence'); raise SystemExit(3)", "exit code 3"),
        ("print('no licence')", "wrote nothing to {output}"),
        (
            "import sys; print('no licence'); open(sys.argv[2], 'w')",
            "{output}:1: the file is empty",
        ),
        (
            "import sys; print('no licence'); "
            """open(sys.argv[2], 'w').write('{"id": "7", "text": "Other words.", "spans": []}')""",
            "an output that cannot be used",
        ),
        (f"{COPY}; print('no licence'); raise SystemExit(1)", "exit code 1"),
    ],
)
def test_a_failure_shows_the_command_and_the_log_and_writes_nothing(nerblend, folder, code, cause):
    taggers = json.dumps({"mine": program(code)})
    result = nerblend("tag", "mine", "gold.jsonl", "--taggers", taggers, "-o", "found.jsonl")
    assert result.code == 1
    assert cause in result.err
    assert f"Its command: {sys.executable} -c" in result.err
    assert result.err.endswith("Its log ends:\n  no licence")
    assert not Path("found.jsonl").exists()


def test_a_program_that_hangs_is_stopped_with_its_children(folder):
    code = "import subprocess; p = subprocess.Popen(['sleep', '600']); print(p.pid); p.wait()"
    with pytest.raises(InputError, match="stopped at its time limit") as raised:
        api.train(tagger=program(code, minutes=0.03)).tag(TEXT)
    child = int(str(raised.value).split()[-1])
    time.sleep(0.1)
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def test_training_that_leaves_no_model_is_a_failure(folder):
    with pytest.raises(InputError, match="wrote nothing into the folder"):
        api.train("gold.jsonl", MINE | {"train": ["true", "{training}", "{model}"]})


def test_the_output_may_be_in_another_format_with_other_types(folder):
    code = (
        "import sys; open(sys.argv[2], 'w').write("
        "'IL-2 B-GENE x\\nbinds O x\\nT B-CELL x\\ncells I-CELL x\\n')"
    )
    tagger = program(code, output={"label_column": 2}, map={"GENE": "Gene"}, types=["gene"])
    assert triples(api.train(tagger=tagger).tag("  IL-2  binds T cells")) == [(2, 6, "Gene")]


def test_the_environment_variables_and_threads_reach_the_program(folder):
    script = folder / "env/bin/mytool"
    script.parent.mkdir(parents=True)
    script.write_text('#!/bin/sh\necho "$1 $OMP_NUM_THREADS $KEY $VIRTUAL_ENV $2" >seen\ncp $3 $4')
    script.chmod(0o755)
    tagger = {"kind": "command", "environment": "env", "threads": 3, "variables": {"KEY": 5}}
    tag = ["mytool", "{threads}", "$(touch ran); {x}", "{input}", "{output}"]
    assert api.train(tagger=tagger | {"tag": tag}).tag(TEXT).empty
    assert Path("seen").read_text() == f"3 3 5 {folder / 'env'} $(touch ran); {{x}}\n"
    assert not Path("ran").exists()


def test_a_conda_file_is_built_once_for_each_content(folder, monkeypatch):
    conda = folder / "tools/micromamba"
    conda.parent.mkdir()
    conda.write_text('#!/bin/sh\necho >>builds\nmkdir -p "$5/bin"\nln -s /bin/cp "$5/bin/mytool"')
    conda.chmod(0o755)
    monkeypatch.setenv("PATH", str(conda.parent), prepend=os.pathsep)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    tagger = {"kind": "command", "environment": "e.yaml", "tag": ["mytool", "{input}", "{output}"]}
    for content, builds in [("a", 1), ("a", 1), ("b", 2)]:
        Path("e.yaml").write_text(content)
        api.train(tagger=tagger).tag(TEXT)
        assert len(Path("builds").read_text()) == builds


def test_the_files_that_rerun_it_are_those_that_its_arguments_name(folder):
    for name in ("tool.py", "words.txt", "helper.py"):
        Path(name).touch()
    tag = ["python", "-m", "tool", "--list=words.txt", "x" * 5000, ".", "{input}", "{output}"]
    tagger = registry.create({"kind": "command", "tag": tag, "files": ["helper.py"]})
    assert list(map(str, tagger.files())) == ["tool.py", "words.txt", "helper.py"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tag: python mine.py {input} {output}", "no shell is involved; write a list"),
        ("tag: [mine, {input}, {output}]", "put each placeholder in quotes"),
        ('tag: [mine, "{input}"]', "needs the argument {output}"),
        ('tag: [no-such-program, "{input}", "{output}"]', "could not start (no-such-program: No"),
    ],
)
def test_slips_in_the_config_are_named(nerblend, folder, text, cause):
    Path("mine.yaml").write_text(f"taggers:\n  mine:\n    kind: command\n    {text}")
    result = nerblend("tag", "mine", "gold.jsonl", "--config", "mine.yaml")
    assert (result.code, cause in result.err) == (1, True), result.err


def test_no_output_replaces_the_programs_script(nerblend, folder):
    Path("copy.py").write_text(COPY)
    tagger = {"kind": "command", "tag": ["python", "copy.py", "{input}", "{output}"]}
    for command in (
        ["train", "--settings", json.dumps(tagger)],
        ["tag", "mine", "gold.jsonl", "--taggers", json.dumps({"mine": tagger})],
    ):
        assert "also an input" in nerblend(*command, "-o", "copy.py").err
    assert Path("copy.py").read_text() == COPY


def test_a_missing_config_is_named(nerblend, folder):
    result = nerblend("train", "gold.jsonl", "--config", "none.yaml", "-o", "m")
    assert result.err.startswith("none.yaml: ")
