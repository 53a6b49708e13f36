"""What the released manual shows still works. The `step` commands are the workflow's own."""

import gzip
import inspect
import json
import re
from pathlib import Path

import pytest
import typer.main
import yaml

import nerblend
from nerblend.bundle import ROOT
from nerblend.cli.main import build
from nerblend.combiners import registry as combiners
from nerblend.features.extract import Extractor
from nerblend.features.parsing import look_up
from nerblend.formats.conllu import read_conllu
from nerblend.formats.read import read_corpus
from nerblend.launch.config import resolve
from nerblend.overlay import overlay
from nerblend.taggers import registry as taggers
from tests.test_documentation import SET_UP, checkout, planned, shell  # noqa: F401

MANUAL = json.loads(
    gzip.decompress((Path(__file__).parent / "0b01fd4/manual.json.gz").read_bytes())
)
PAGES = MANUAL["pages"]

# Each key of the manual's tables, with a value of the kind that it describes.
EVERY_KEY = """
only: [mine, genes]
mirrors: [here]
sources: {downloads: d, flybase_release: FB2026_03, flybase_url: "http://localhost/", attempts: 2,
          wait: 0.5, timeout: 9}
evidence: {resamples: 200, permutations: 199, seed: 1}
ablations: true
sample: true
pathvars: {results: r, logs: l}
taggers:
  a: {kind: crf, syntax: true, features: [lower], min_count: 2, scheme: ioe2, order: 1, c2: 2,
      engine: crfsuite, algorithm: ap, all_labels: true, tolerance: 0.1, max_iterations: 5}
  b: {kind: svm, features: [lower], direction: backward, c: 2, epochs: 3, sharpness: 2}
  c: {kind: hmm, rare_below: 3, smoothing: 2}
  d: {kind: ensemble, members: [{features: [lower]}], consistency: 1}
studies:
  mine:
    kind: combination
    parser: {model: m, parses: [p], shards: 2}
    ablate: true
    test: t
    training: u
    subsets: [s]
    pools: {NAME: {outputs: [x, "y=z"], taggers: [a, b, c, d]}}
    sizes: [3]
    sizes_by_type: [3]
    splits: 2
    seed: 1
    every_type: true
    tie_order: [DNA]
    combiners: [exp-iob2, span]
  genes:
    kind: genes
    lists: [l]
    names: [n]
    source: s
    abstracts: [a]
    pubmed: {mirrored: "source:pubmed/fly_abstracts.PubTator", articles: 5, seed: 1,
             email: a@example.org, batch: 10, url: "http://localhost/"}
    gold:
      abstracts: {files: [f], types: [G], related: [R], documents: [1], development: [1], source: s}
      papers: {files: [g]}
    taggers: [hmm]
    bootstrap: {relabel: false, partial_labels: false, abbreviations: false, repeats: false,
                hidden_names: 0.1, plausible: 0.1, c2: 2, seed: 1}
    curve: {fractions: [0.5], taggers: [hmm], seed: 1}
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def named_in_tables(text, column=0):
    rows = (line.split("|")[1:] for line in text.splitlines() if line.startswith("|"))
    return {name for row in rows for name in re.findall("`([^`]+)`", row[column])}


def section(page, title):
    return PAGES[page].partition(f"## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("name", MANUAL["commands"])
def test_a_command_keeps_its_options(name):
    command = typer.main.get_command(build([name])).commands[name]
    assert set(MANUAL["commands"][name]) <= {flag for each in command.params for flag in each.opts}


def test_the_makefile_keeps_its_targets():
    assert set(MANUAL["targets"]) <= {
        *re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text())
    }


@pytest.mark.parametrize("name", MANUAL["functions"])
def test_a_function_keeps_its_parameters(name):
    then = dict(MANUAL["functions"][name])
    now = inspect.signature(getattr(nerblend, name))
    positional = [key for key, kind in then.items() if kind == "POSITIONAL_OR_KEYWORD"]
    assert list(now.parameters)[: len(positional)] == positional
    now.bind(**then)


def test_the_api_page_runs(checkout, capsys):  # noqa: F811
    exec("\n".join(blocks("docs/api.md", "python")), {})
    assert "combined" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/genes.md"])
def test_a_pages_commands_run(checkout, page):  # noqa: F811
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    if page == "README.md":
        lines = [planned(line.partition("  #")[0]) for line in lines if not SET_UP.match(line)]
    assert shell(lines)


def test_every_config_key_is_accepted():
    def paths(value, before=()):
        for key, inner in value.items() if isinstance(value, dict) else ():
            yield from (".".join((*before, key)[i:]) for i in range(len(before) + 1))
            yield from paths(inner, (*before, key))

    config = yaml.safe_load(EVERY_KEY)
    titles = ("Top level", "Any study", "A combination study", "A gene study")
    keys = named_in_tables("".join(section("config/README.md", title) for title in titles))
    keys |= named_in_tables(section("docs/taggers.md", "Settings"), 1)
    assert len(keys) > 60
    assert keys <= set(paths(config))
    assert list(resolve(config).studies) == ["mine", "genes"]


@pytest.mark.parametrize("preset", ["config", "demo", "paper-scale"])
def test_the_configs_and_their_examples_are_accepted(preset):
    base = overlay(
        *(yaml.safe_load(PAGES[f"config/{name}.yaml"]) for name in ("taggers", "config"))
    )
    base = overlay(base, yaml.safe_load(PAGES[f"config/{preset}.yaml"]))
    examples = blocks("config/README.md", "yaml")
    assert len(examples) == 5
    for example in ["{}", *examples]:
        assert resolve(overlay(base, yaml.safe_load(example))).studies


def test_every_tagger_feature_and_method_keeps_its_name():
    names = named_in_tables(section("docs/taggers.md", "Built-in taggers"))
    assert len(names) == 12
    assert names <= set(taggers.all_configured())
    features = named_in_tables(section("docs/taggers.md", "Features"), 1) - {"6", "5"}
    sample = ROOT / "resources/sample"
    text = read_corpus(sample / "jnlpba/labelled.iob2")
    parsed = look_up(text, read_conllu(sample / "parses.conllu.gz"))
    assert len(Extractor(sorted(features)).fit(parsed).attributes)
    for method in ("vote", "vote-3", "exp", "exp-per-type", "crf", "crf-untied"):
        assert combiners.create(method) and combiners.create(f"{method}-iob2")
    assert combiners.create("span") and combiners.create("best-single")
