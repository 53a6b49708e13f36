# The configuration, and the functions that find each job's files and settings in it.

import json
import os
import re
import sys
import sysconfig
from functools import partial
from pathlib import Path

import snakemake.benchmark

from nerblend.bundle import ROOT
from nerblend.errors import InputError
from nerblend.launch.budgets import read_budgets
from nerblend.provenance.code import code_version
from nerblend.launch.config import combined_pools, named, resolve
from nerblend.launch.inputs import (
    SOURCE_FILES,
    SOURCE_FOLDERS,
    bundled,
    companions,
    locate,
    source_version,
)
from nerblend.launch.lock import claim_folder

try:
    config = resolve(config)
    if workflow.is_main_process and workflow.modifier.is_main_snakefile():
        if not workflow.output_settings.dryrun:
            claim_folder(Path(workflow.pathvars.apply("<results>")))
except InputError as error:
    sys.exit(str(error))


def search_first(variable, place):
    os.environ[variable] = os.pathsep.join(filter(None, [str(place), os.getenv(variable)]))


# Jobs run the code that is hashed here, whether or not its environment has been activated.
search_first("PATH", sysconfig.get_path("scripts"))
if (ROOT / "workflow/nerblend").is_dir():
    search_first("PYTHONPATH", ROOT / "workflow")
os.environ.update(NERBLEND_ROOT=str(ROOT))  # for envs/nerblend.post-deploy.sh
if " " in sys.executable:  # cluster executors put it in a command line unquoted
    sys.executable = Path(sys.executable).name

# Snakemake looks at a long job's memory only every 30 seconds, and would miss most peaks.
snakemake.benchmark.benchmarked = partial(snakemake.benchmark.benchmarked, interval=1)

STUDIES = config["studies"]
BUDGETS = read_budgets(ROOT / "workflow/budgets.tsv")
ENVIRONMENT = "../envs/nerblend.yaml"

# Short jobs that long ones wait for go first; the rest go longest first.
FIRST = 10_000

COUNT_TABLES = {
    "combination": "systems scores subsets corpus weights agreement mistakes splits".split(),
    "genes": "scores corpora labelling curve mistakes".split(),
}
TRAINING_CORPORA = {"training": "training", "noisy": "noisy", "gold": "abstracts"}


# Wildcards


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def studies_of(kind):
    return one_of(name for name, study in STUDIES.items() if study["kind"] == kind)


wildcard_constraints:
    study=one_of(STUDIES),
    tagger=one_of(config["taggers"]),
    train=one_of(TRAINING_CORPORA),
    test="abstracts|papers",
    corpus="training|test|noisy|abstracts|papers",
    pool=r"[\w-]+",
    shard=r"\d+",
    size=r"\d+",
    split=r"\d+",


# Command lines and params


def options(**values):
    """`--key=VALUE` for each value of each key."""
    return [
        f"--{key.replace('_', '-')}={value}"
        for key, given in values.items()
        for value in ([given] if isinstance(given, str) else given)
    ]


def pairs(names, paths):
    return [f"{name}={path}" for name, path in zip(names, paths, strict=True)]


def folder(path):
    return str(Path(path).parent)


def settings(*keys, within=lambda w: STUDIES[w.study]):
    """A param with these keys of the study's config, as JSON. No other key reruns the job."""
    return lambda w: json.dumps({key: within(w)[key] for key in keys if key in within(w)})


def tagger_settings(wildcards):
    return json.dumps(config["taggers"][wildcards.tagger])


def tagger_code(command):
    return lambda w: code_version(command, config["taggers"][w.tagger]["kind"])


def fetch_settings(wildcards, output):
    """How to get a file. Snakemake does not track a param that takes `output`."""
    return json.dumps({"mirrors": config["mirrors"], **config["sources"]})


# Resources


def budget(rule, wildcards):
    return BUDGETS.get(f"{rule}/{wildcards.get('tagger')}", BUDGETS[rule])


def needs(rule):
    return {
        "mem_mb": lambda w, input, attempt: budget(rule, w).mem_mb(input, attempt),
        "runtime": lambda w, input, attempt: budget(rule, w).minutes(input, attempt),
    }


def longest_first(rule):
    return lambda w: budget(rule, w).seconds


# Inputs


def files(key):
    """The file or files under a key of the study's config."""

    def paths(wildcards):
        given = STUDIES[wildcards.study].get(key, [])
        return locate(given) if isinstance(given, str) else [locate(entry) for entry in given]

    return paths


def abstracts(wildcards):
    return files("abstracts")(wildcards) or ["<results>/{study}/pubmed/abstracts.PubTator"]


def gold_config(wildcards):
    return STUDIES[wildcards.study]["gold"][wildcards.test]


def gold_files(wildcards):
    return [locate(entry) for entry in gold_config(wildcards)["files"]]


def tests(wildcards):
    return [test for test in ("abstracts", "papers") if test in STUDIES[wildcards.study]["gold"]]


def experiments(wildcards):
    on_papers = ["noisy-papers", "gold-papers"] if "papers" in tests(wildcards) else []
    return ["noisy-abstracts", *on_papers]


def corpus(study, name):
    if STUDIES[study]["kind"] == "combination":
        return locate(STUDIES[study][name])
    return f"<results>/{study}/corpora/{name}.{'iob2' if name == 'noisy' else 'jsonl'}"


def training_corpus(wildcards):
    return corpus(wildcards.study, TRAINING_CORPORA[wildcards.train])


def gold_corpora(wildcards):
    return [corpus(wildcards.study, test) for test in tests(wildcards)]


def shard_count(study, name):
    return STUDIES[study]["parser"]["shards"] if name in ("training", "noisy") else 1


def parses(study, name, taggers):
    """The shards of a corpus's parse, if any of the taggers uses syntax."""
    if not any(config["taggers"][tagger].get("syntax") for tagger in taggers):
        return []
    shards = range(1, shard_count(study, name) + 1)
    return [f"<results>/{study}/parses/{name}.{shard}.conllu" for shard in shards]


def parser_inputs(study):
    """The given parses, or else the model; an installed model package is no file."""
    parser = STUDIES[study]["parser"]
    if parser["parses"]:
        return {"parses": [locate(entry) for entry in parser["parses"]], "model": []}
    is_package = parser["model"].isidentifier() and not Path(parser["model"]).exists()
    return {"parses": [], "model": [] if is_package else [locate(parser["model"])]}


def parser_choice(wildcards, input):
    if input.parses:
        return options(parses=input.parses)
    return options(model=input.model or STUDIES[wildcards.study]["parser"]["model"])


def pool_systems(wildcards):
    """Each system's name and output file."""
    pool = STUDIES[wildcards.study]["pools"][wildcards.pool]
    given = {name: locate(entry) for name, entry in named(pool["outputs"]).items()}
    return given | {
        tagger: f"<results>/{wildcards.study}/predictions/{tagger}.iob2"
        for tagger in pool["taggers"]
    }


def subsets(wildcards):
    entries = named(STUDIES[wildcards.study]["subsets"])
    return {name: locate(entry) for name, entry in entries.items()}


def pool_inputs(wildcards):
    study = STUDIES[wildcards.study]
    return {
        "gold": locate(study["test"]),
        "systems": list(pool_systems(wildcards).values()),
        "training": [locate(study["training"])] if "training" in study else [],
        "subsets": list(subsets(wildcards).values()),
    }


def pool_arguments(wildcards, input, output):
    named_files = options(
        training=input.training,
        subset=pairs(subsets(wildcards), input.subsets),
        prepared=output.get("prepared", []),
    )
    return [*named_files, "--", input.gold, *pairs(pool_systems(wildcards), input.systems)]


def count_parts(wildcards):
    study = STUDIES[wildcards.study]
    combined = combined_pools(study)
    splits = [f"{size}-{n + 1}" for size in sorted(study["sizes"]) for n in range(study["splits"])]
    return [
        f"<results>/{wildcards.study}/counts/{pool}/{part}.json"
        for pool in study["pools"]
        for part in (["whole", *splits] if pool in combined else ["alone"])
    ]


def pool_taggers(study):
    return sorted({name for pool in STUDIES[study]["pools"].values() for name in pool["taggers"]})


def ensemble_ablations(wildcards):
    return [
        f"<results>/{wildcards.study}/ablations/taggers/{name}.tsv"
        for name in pool_taggers(wildcards.study)
        if config["taggers"][name]["kind"] == "ensemble"
    ]


def gene_methods(wildcards):
    bootstrap = ["bootstrap"] if wildcards.train == "noisy" else []
    return STUDIES[wildcards.study]["taggers"] + bootstrap


def curve_parses(wildcards, name):
    return parses(wildcards.study, name, STUDIES[wildcards.study]["curve"]["taggers"])


def curve_settings(wildcards):
    curve = STUDIES[wildcards.study]["curve"]
    taggers = {name: config["taggers"][name] for name in curve["taggers"]}
    return json.dumps(curve | {"taggers": taggers})


def gene_count_settings(wildcards):
    study = STUDIES[wildcards.study]
    sources = {test: gold["source"] for test, gold in study["gold"].items()}
    development = [name for gold in study["gold"].values() for name in gold["development"]]
    return json.dumps(
        {"sources": {"noisy": study["source"], **sources}, "development": development}
    )


def count_tables(study):
    """What is drawn from. Ablations are kept up to date once they have been asked for."""
    names = [*COUNT_TABLES[STUDIES[study]["kind"]], "intervals", "comparisons"]
    ablations = Path(rules.gene_ablations.output[0].format(study=study))
    if ablations.exists() or config["ablations"] and STUDIES[study]["ablate"]:
        names.append("ablations")
    return [f"<results>/{study}/{name}.tsv" for name in names]


def raw_inputs(name):
    """Every file that a study starts from."""
    study = STUDIES[name]
    if study["kind"] == "combination":
        pools = study["pools"].values()
        entries = [study[key] for key in ("training", "test") if key in study]
        entries += named(study["subsets"]).values()
        entries += [entry for pool in pools for entry in named(pool["outputs"]).values()]
        taggers = pool_taggers(name)
    else:
        entries = study["lists"] + study["names"] + study["abstracts"]
        entries += [entry for gold in study["gold"].values() for entry in gold["files"]]
        taggers = study["taggers"] + study["curve"]["taggers"]
    paths = [locate(entry) for entry in entries]
    if study.get("abstracts") == []:
        paths.append(f"<results>/{name}/pubmed/abstracts.PubTator")
    if parses(name, "test", taggers):
        paths += [path for group in parser_inputs(name).values() for path in group]
    return list(dict.fromkeys(paths))


def study_inputs():
    """(study, path) for every raw input of the run."""
    return [(study, path) for study in STUDIES for path in raw_inputs(study)]


def origins(wildcards):
    """The records of where each fetched input came from."""
    fetched = "<results>/inputs/"
    records = {
        f"<results>/origins/{path.removeprefix(fetched)}.json"
        for _, path in study_inputs()
        if path.startswith(fetched)
    }
    fetching = [name for name, study in STUDIES.items() if study.get("abstracts") == []]
    return sorted(records) + [f"<results>/{name}/pubmed/origin.json" for name in fetching]
