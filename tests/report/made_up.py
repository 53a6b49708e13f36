"""Made-up count tables, in which each method has a chosen F."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from nerblend import papers
from nerblend.evaluation.mistakes import EXAMPLE_COLUMNS, KINDS
from nerblend.formats.tables import write_table
from nerblend.launch.config import resolve
from nerblend.report.study import Publication
from nerblend.studies.config import Resampling
from nerblend.studies.statistics import write_statistics

QUICK = Resampling(resamples=199, permutations=199)
COUNTS = ["gold", "found", "exact"]
TYPES = ("protein", "DNA")
SYSTEMS = dict(zip("abcdefgh", (72.6, 70.1, 69.8, 66.3, 64.8, 64, 63, 49.1), strict=True))
# As in the two papers.
COMBINERS = {
    "best-single": 72.7,
    "best-per-type": 72.8,
    "vote-2": 80.2,
    "vote-3": 83.0,
    "vote-8": 74.1,
    "vote-3-iob2": 83.0,
    "oracle-token": 99,
    "oracle-span": 99,
    "span": 97,
    "exp": 92.3,
    "crf": 96.4,
}
TAGGERS = {  # all, seen and unseen names
    ("noisy", "abstracts"): {
        "hmm": (81.9, 94.1, 45.0),
        "crf1": (80.7, 93.2, 38.1),
        "crf2": (74.7, 84.8, 47.0),
        "crf2-no-syntax": (70, 80, 40),
        "switch": (80.2, 90, 46),
        "bootstrap": (85, 95, 60),
    },
    ("noisy", "papers"): {
        "hmm": (67.9, 88.8, 46.7),
        "crf1": (72.9, 86.6, 59.9),
        "crf2": (72.7, 82.2, 65.0),
        "crf2-no-syntax": (70, 80, 60),
        "switch": (74.0, 85, 64),
        "bootstrap": (80, 90, 70),
    },
    ("gold", "papers"): {"hmm": (49.4, 72.9, 48.6), "crf2": (59.2, 50.9, 59.5)},
}


def load(name, folder, **described):
    """The study in a folder, as if its description said otherwise."""
    study = papers.load(name, folder)
    about = study.about.model_copy(update=described)
    return replace(study, about=about, paper=study.paper if about.paper else Publication())


def _documents(keys, scores, seed, documents=24, entities=5000):
    """Rows for each document, in which precision and recall are near the given F."""
    rows = pd.DataFrame(
        [(*key, str(document), f) for *key, f in scores for document in range(documents)],
        columns=[*keys, "document", "f"],
    )
    exact = np.random.default_rng(seed).binomial(entities, rows.pop("f") / 100)
    return rows.assign(gold=entities, found=entities, exact=exact)


def _totals(documents, keys):
    return documents.groupby(keys, sort=False)[COUNTS].sum().reset_index()


def _copied(rows, prefix, share=1):
    return rows.assign(**{f"{prefix}_{name}": rows[name] // share for name in COUNTS})


def _write(folder, documents, description=None, **tables):
    for name, rows in tables.items():
        write_table(folder / f"{name}.tsv", rows)
    study = resolve({}).studies["jnlpba" if "pool" in documents else "genes-human"]
    write_statistics(folder, description or study.describe(), documents, QUICK)
    return folder


def combination(
    folder,
    changed=None,
    weights=None,
    pools=("public",),
    systems=SYSTEMS,
    types=TYPES,
    documents=24,
):
    """`changed` gives another F to a method, or to a (method, size)."""
    named, weights = systems, weights or [3, 3, 3, *[1] * len(systems)][: len(systems)]
    f = COMBINERS | (changed or {})
    keys = ["pool", "method", "train_docs", "split", "type"]
    runs = [(0, 0), *product((5, 10, 20), (1, 2, 3))]
    methods = [
        (pool, method, size, split, kind, f.get((method, size), f[method]))
        for pool, (size, split), method, kind in product(pools, runs, COMBINERS, types)
        if size or method not in ("exp", "crf")
    ]
    singles = [
        (pool, f"system:{name}", 0, 0, kind, named[name])
        for pool, name, kind in product(pools, named, types)
    ]
    documents = _documents(keys, methods + singles, 1, documents)
    overall = _totals(documents, [*keys[:-1], "document"]).assign(type="all")
    documents = pd.concat([overall, documents], ignore_index=True)
    scores = _copied(_copied(_totals(documents, keys), "token"), "even", 2)
    scores = scores.assign(
        **dict.fromkeys(("left", "right", "overlap_gold", "overlap_found"), scores["exact"])
    )
    is_system = scores["method"].str.startswith("system:")
    systems = scores[is_system].assign(system=scores["method"].str.removeprefix("system:"))
    systems = systems.drop(columns=["method", "train_docs", "split"])
    whole = systems[systems["type"] == "all"]
    halves = whole.assign(**{name: whole[name] // 2 for name in COUNTS})
    learned = [("exp", "all"), *(("exp-per-type", kind) for kind in (*types, "O"))]
    return _write(
        folder,
        documents,
        systems=systems,
        scores=scores[~is_system],
        subsets=pd.concat(halves.assign(subset=s) for s in ("1990-1999", "not-in-training")),
        corpus=pd.DataFrame(
            {"corpus": "test", "documents": 24, "sentences": 90, "tokens": 900}
            | {"type": ["all", *types], "entity_tokens": 60}
            | {"entities": [10 * n for n in range(len(types) + 1, 0, -1)]}
        ),
        splits=pd.DataFrame(columns=["train_docs", "split", "document"]),
        weights=pd.DataFrame(
            [
                (pool, method, 10, split, system, category, weight + split * (rank % 2) / 10)
                for pool, (method, category), split in product(pools, learned, (1, 2, 3))
                for rank, (system, weight) in enumerate(zip(named, weights, strict=True))
            ],
            columns=[*keys[:-1], "system", "category", "weight"],
        ),
        agreement=pd.DataFrame(
            product(pools, named, named), columns=["pool", "system", "other"]
        ).assign(found=100, other_found=60, shared=40),
        mistakes=pd.DataFrame(
            product(pools, named, ("all", *types), KINDS),
            columns=["pool", "system", "type", "kind"],
        ).assign(count=7),
    )


def genes(folder, with_papers=True):
    keys = ["train", "test", "method", "subset"]
    experiments = dict(list(TAGGERS.items())[: 3 if with_papers else 1])
    scores = [
        (*experiment, method, subset, f)
        for experiment, methods in experiments.items()
        for method, values in methods.items()
        for subset, f in zip(("all", "seen", "unseen"), values, strict=True)
    ]
    documents = _documents(keys, scores, 2, documents=24 if with_papers else 14)
    totals = _copied(_totals(documents, keys), "heldout", 2)
    parts = [(f"noisy-{n}", "abstracts", "hmm", "all", 50 + n / 3) for n in (20, 40, 93)]
    parts = _documents(keys, parts, 3, documents=14)
    corpora = ["noisy", "abstracts", "papers"][: 2 + with_papers]
    example = dict.fromkeys(EXAMPLE_COLUMNS, "gene") | {"kind": "missed"}
    return _write(
        folder,
        pd.concat([documents, parts], ignore_index=True),
        scores=totals.assign(lenient_found=totals["found"] - 10),
        corpora=pd.DataFrame(
            {"corpus": corpora, "documents": [93, 14, 10][: len(corpora)], "source": "GO lists"}
        ).assign(sentences=9, tokens=90, names=8, unique_names=4, unique_other_tokens=50),
        mistakes=pd.DataFrame(
            [("noisy", "abstracts", "hmm", kind, 7) for kind in KINDS],
            columns=[*keys[:3], "kind", "count"],
        ),
        labelling=pd.DataFrame([{"documents": 9, "gold": 100, "found": 80, "exact": 60}]),
        curve=_totals(parts, keys).assign(train_docs=[20, 40, 93])[
            ["train_docs", *keys[1:3], *COUNTS]
        ],
        ablations=pd.DataFrame(
            {"method": "bootstrap", "variant": ["full", "no lexicon"], "test": "abstracts"}
        ).assign(gold=100, found=100, exact=[80, 75]),
        examples=pd.DataFrame([{"pool": "abstracts", "system": "hmm", **example}]),
    )
