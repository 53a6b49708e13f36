# The configuration, and the functions that find each job's files and settings in it.

import json
import os
import re
import sys
import sysconfig
from pathlib import Path

from nerblend.bundle import ROOT
from nerblend.errors import InputError
from nerblend.launch.budgets import read_budgets
from nerblend.provenance.code import code_version
from nerblend.launch.config import resolve
from nerblend.launch.inputs import (
    SOURCE_FILES,
    SOURCE_FOLDERS,
    argument,
    bundled,
    companions,
    locate,
    parts,
    source_version,
)
from nerblend.launch.lock import claim_folder
from nerblend.studies.combination.config import nearest_ten
from nerblend.studies.config import named
from nerblend.studies.description import FILE as DESCRIPTION
from nerblend.studies.dictionary.config import BOOTSTRAP, WITH_OTHER_NAMES
from nerblend.studies.kinds import KINDS
from nerblend.taggers.defaults import DEFAULT_TAGGER, bundled_taggers

try:
    CONFIG = resolve(config)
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

STUDIES = CONFIG.studies
BUDGETS = read_budgets(ROOT / "workflow/budgets.tsv")
ENVIRONMENT = "../envs/nerblend.yaml"

# Short jobs that long ones wait for go first; the rest go longest first.
FIRST = 10_000

TRAINING_CORPORA = {"training": "training", "training-only": "training-only", "noisy": "noisy"}
TRAINING_CORPORA |= {"gold": "abstracts"}
GOLD_CORPORA = sorted({n for s in STUDIES.values() if s.kind == "genes" for n in s.tests()})


# Wildcards


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def studies_of(kind):
    return one_of(name for name, study in STUDIES.items() if study.kind == kind)


wildcard_constraints:
    study=one_of(STUDIES),
    tagger=one_of(CONFIG.taggers),
    train=one_of(TRAINING_CORPORA),
    test=one_of(GOLD_CORPORA),
    on=r"(\.development)?",
    corpus=one_of(["training", "training-only", "development", "test", "noisy", *GOLD_CORPORA]),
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
    return lambda w: within(w).model_dump_json(include=set(keys))


def tagger_settings(wildcards):
    return json.dumps(CONFIG.taggers[wildcards.tagger])


# span trains this tagger itself, so its jobs rerun when the bundled settings change.
SPAN_TAGGER = json.dumps(bundled_taggers()[DEFAULT_TAGGER])


def tagger_code(command):
    return lambda w: code_version(command, CONFIG.taggers[w.tagger]["kind"])


def fetch_settings(wildcards, output):
    """How to get a file. Snakemake does not track a param that takes `output`."""
    return json.dumps(CONFIG.sources.model_dump(mode="json") | {"mirrors": CONFIG.mirrors})


# Resources


def budget(rule, wildcards):
    return BUDGETS.get(f"{rule}/{wildcards.get('tagger')}", BUDGETS[rule])


def needs(rule):
    return {
        "mem_mb": lambda w, input, attempt: budget(rule, w).mem_mb(input, attempt),
        "runtime": lambda w, input, attempt: budget(rule, w).minutes(input, attempt),
    }


def training_threads(wildcards, input):
    """Only the native CRFs can use more than one."""
    settings = CONFIG.taggers[wildcards.tagger]
    if (
        settings["kind"] in ("dictionary", "hmm", "memm", "svm")
        or settings.get("engine") == "crfsuite"
    ):
        return 1
    return budget("train", wildcards).threads(input)


def longest_first(rule):
    return lambda w: budget(rule, w).seconds


# Inputs


def files(key):
    """The file or files under a key of the study's config."""

    def paths(wildcards):
        given = getattr(STUDIES[wildcards.study], key)
        return locate(given) if isinstance(given, str) else [locate(entry) for entry in given]

    return paths


def label_files(entries):
    """The inputs of a job that reads these files of the config, which may have options."""
    paths = [locate(file) for entry in entries for file in parts(entry)]
    return list(dict.fromkeys(paths + companions(paths)))


def label_arguments(entries):
    """The same files as a command takes them."""
    return [argument(entry, folder(rules.manifest.output[0])) for entry in entries]


def abstracts(wildcards):
    return files("abstracts")(wildcards) or ["<results>/{study}/pubmed/abstracts.PubTator"]


def gold_config(wildcards):
    return STUDIES[wildcards.study].tests()[wildcards.test]


def tests(wildcards):
    return list(STUDIES[wildcards.study].tests())


def experiments(wildcards):
    return STUDIES[wildcards.study].experiments()


def corpus(study, name):
    """A corpus that the workflow makes."""
    return f"<results>/{study}/corpora/{name}.{'iob2' if name == 'noisy' else 'jsonl'}"


def corpus_entries(study, name):
    return STUDIES[study].corpora().get(name, [corpus(study, name)])


def corpus_files(study, name):
    return label_files(corpus_entries(study, name))


def corpus_arguments(study, name):
    return label_arguments(corpus_entries(study, name))


def tagged(wildcards):
    return "development" if wildcards.on else "test"


def gold_corpora(wildcards):
    return [corpus(wildcards.study, test) for test in tests(wildcards)]


def shard_count(study, name):
    return STUDIES[study].parser.shards if name in ("training", "training-only", "noisy") else 1


def parses(study, name, taggers):
    """The shards of a corpus's parse, if any of the taggers uses syntax."""
    if not any(CONFIG.taggers[tagger].get("syntax") for tagger in taggers):
        return []
    shards = range(1, shard_count(study, name) + 1)
    return [f"<results>/{study}/parses/{name}.{shard}.conllu" for shard in shards]


def parser_inputs(study):
    """The given parses, or else the model; an installed model package is no file."""
    parser = STUDIES[study].parser
    if parser.parses:
        return {"parses": [locate(entry) for entry in parser.parses], "model": []}
    is_package = parser.model.isidentifier() and not Path(parser.model).exists()
    return {"parses": [], "model": [] if is_package else [locate(parser.model)]}


def parser_choice(wildcards, input):
    if input.parses:
        return options(parses=input.parses)
    return options(model=input.model or STUDIES[wildcards.study].parser.model)


def pool_systems(wildcards, development=False):
    """Each system's name, and its output for the test or the development corpus."""
    study, on = STUDIES[wildcards.study], ".development" * development
    return study.outputs(wildcards.pool, development) | {
        tagger: f"<results>/{wildcards.study}/predictions/{tagger}{on}.jsonl"
        for tagger in study.pools[wildcards.pool].taggers
    }


def subsets(wildcards):
    return named(STUDIES[wildcards.study].subsets)


def pool_inputs(wildcards):
    corpora = [
        corpus_entries(wildcards.study, name) for name in ("test", "training", "alternatives")
    ]
    entries = [*sum(corpora, []), *pool_systems(wildcards).values(), *subsets(wildcards).values()]
    return label_files(entries)


def pool_arguments(wildcards):
    systems, lists = pool_systems(wildcards), subsets(wildcards)
    named_files = options(
        training=corpus_arguments(wildcards.study, "training"),
        alternatives=corpus_arguments(wildcards.study, "alternatives"),
        subset=pairs(lists, label_arguments(lists.values())),
    )
    gold = corpus_arguments(wildcards.study, "test")
    return [*named_files, "--", *gold, *pairs(systems, label_arguments(systems.values()))]


def development_inputs(wildcards):
    corpora = [corpus_entries(wildcards.study, name) for name in ("development", "training-only")]
    return label_files([*sum(corpora, []), *pool_systems(wildcards, True).values()])


def development_arguments(wildcards):
    systems = pool_systems(wildcards, True)
    gold = corpus_arguments(wildcards.study, "development")
    return [*gold, *pairs(systems, label_arguments(systems.values()))]


def pool_taggers(wildcards):
    return STUDIES[wildcards.study].pools[wildcards.pool].taggers


def blends(wildcards):
    """A pool can tag new text if the workflow has trained all of its systems."""
    return [
        f"<results>/{name}/models/blends/{pool}.model"
        for name, study in STUDIES.items()
        if study.kind == "combination"
        for pool in study.developed_pools()
        if not study.pools[pool].outputs
    ]


def count_parts(wildcards):
    study = STUDIES[wildcards.study]
    combined = study.combined_pools()
    splits = [f"{size}-{split}" for size, split in study.draws()]
    developed = dict.fromkeys(study.developed_pools(), ["development"])
    return [
        f"<results>/{wildcards.study}/counts/{pool}/{part}.json"
        for pool in study.pools
        for part in (
            ["whole", *developed.get(pool, []), *splits] if pool in combined else ["alone"]
        )
    ]


def study_taggers(study):
    return sorted({name for names in STUDIES[study].tagger_lists().values() for name in names})


def ensemble_ablations(wildcards):
    return [
        f"<results>/{wildcards.study}/ablations/taggers/{name}.tsv"
        for name in study_taggers(wildcards.study)
        if CONFIG.taggers[name]["kind"] in ("document", "ensemble")
    ]


def gene_methods(wildcards):
    bootstrap = ["bootstrap"] if wildcards.train == "noisy" else []
    return [*STUDIES[wildcards.study].taggers, *bootstrap]


def curve_parses(wildcards, name):
    return parses(wildcards.study, name, STUDIES[wildcards.study].curve.taggers)


def curve_taggers(wildcards):
    return json.dumps({n: CONFIG.taggers[n] for n in STUDIES[wildcards.study].curve.taggers})


def gene_count_settings(wildcards):
    study = STUDIES[wildcards.study]
    sources = {"noisy": study.source} | {test: gold.source for test, gold in study.tests().items()}
    return json.dumps({"sources": sources, "development": study.describe().development_documents})


def other_names(wildcards):
    return [files("other_names")(wildcards)] if wildcards.method == WITH_OTHER_NAMES else []


def dictionary_arguments(wildcards):
    study = STUDIES[wildcards.study]
    dictionary = options(dictionary=label_arguments([study.dictionary]), type=study.type or [])
    return [*corpus_arguments(wildcards.study, "text"), *dictionary]


def dictionary_models(wildcards):
    methods = STUDIES[wildcards.study].bootstrapped()
    return [f"<results>/{wildcards.study}/models/dictionary/{name}.model" for name in methods]


def counted(kind):
    """The tables that a kind of study's own rules write, as a rule's named outputs."""
    return {table.name: f"<results>/{{study}}/{table.file}" for table in KINDS[kind].counted}


def count_tables(study):
    """What is drawn from. Optional tables are kept up to date once they have been asked for."""
    folder = Path(rules.statistics.output.description.format(study=study)).parent
    asked = CONFIG.ablations and STUDIES[study].ablate
    files = [
        table.file
        for table in KINDS[STUDIES[study].kind].tables.values()
        if table.publishable and (not table.optional or asked or (folder / table.file).exists())
    ]
    return [f"<results>/{study}/{file}" for file in (*files, DESCRIPTION)]


def uses_pubmed(study):
    return STUDIES[study].kind == "genes" and not STUDIES[study].abstracts


def raw_inputs(study):
    """Every file that a study starts from."""
    paths = [locate(file) for entry in STUDIES[study].files() for file in parts(entry)]
    paths += [str(p) for n in study_taggers(study) if n in OUTSIDE for p in OUTSIDE[n].files()]
    if uses_pubmed(study):
        paths.append(f"<results>/{study}/pubmed/abstracts.PubTator")
    if parses(study, "test", study_taggers(study)):
        paths += [path for group in parser_inputs(study).values() for path in group]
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
    fetching = filter(uses_pubmed, STUDIES)
    return sorted(records) + [f"<results>/{name}/pubmed/origin.json" for name in fetching]
