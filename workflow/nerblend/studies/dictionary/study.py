"""The count tables of a dictionary study."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from nerblend.alignment.type_names import typed_like
from nerblend.combiners.switch import Seen, switch
from nerblend.corpus import Corpus, Mentions, Spans, shared_types
from nerblend.errors import InputError
from nerblend.evaluation.scores import TOTAL, apart_from_total, totals
from nerblend.noisy.dictionary import Dictionary
from nerblend.studies.dictionary.config import MATCHING, SWITCH
from nerblend.studies.genes.gold import Gold
from nerblend.studies.genes.study import Experiment, statistics
from nerblend.taggers import registry
from nerblend.taggers.base import Tagger


def scored(test: Corpus, gold: Mentions, found: Spans) -> Mentions:
    """A method's names, with their types spelt as in the gold."""
    return typed_like(test.mentions(found), gold)


def count_tables(
    text: Corpus,
    dictionary: Dictionary,
    test: Corpus,
    gold: Mentions,
    taggers: Mapping[str, Mapping[str, Any]],
    models: Mapping[str, Tagger],
) -> dict[str, pd.DataFrame]:
    """`taggers` are the settings of the HMM and then the CRF, to be trained on the matches."""
    matches, found = dictionary.label(text), {MATCHING: dictionary.label(test)}
    types = scored(test, gold, found[MATCHING]).types
    if set(types).isdisjoint(gold.types):
        raise InputError(
            f"the dictionary has the types {', '.join(types)}, and the test corpus "
            f"{', '.join(gold.types) or 'none'}. Rename the latter with `map` under `reading`."
        )
    for name, settings in taggers.items():
        found[name] = registry.create(settings).fit(text, matches).predict(test)
    seen = Seen.of(text, matches)
    found[SWITCH] = switch(test, seen, *(found[name] for name in taggers))
    found |= {name: model.predict(test) for name, model in models.items()}
    outputs = {name: apart_from_total(scored(test, gold, spans)) for name, spans in found.items()}
    gold = apart_from_total(gold)
    none = gold.take(gold.start < 0)
    experiment = Experiment("dictionary", "test", seen, Gold(test, gold, none), outputs)
    corpora = {"matches": statistics(text, text.mentions(matches)), "test": statistics(test, gold)}
    return {
        "scores": _scores(experiment),
        "corpora": pd.DataFrame({"corpus": k, **v, "source": ""} for k, v in corpora.items()),
        "mistakes": experiment.mistakes(),
        "examples": experiment.examples(),
        "documents": experiment.documents(),
    }


def _scores(experiment: Experiment) -> pd.DataFrame:
    golds = experiment.subsets(experiment.gold.names)
    types = shared_types([experiment.gold.names, *experiment.outputs.values()])
    return pd.DataFrame(
        {"method": method, "subset": subset, "type": name}
        | totals(golds[subset].with_types(kept), found.with_types(kept))
        for method, output in experiment.outputs.items()
        for subset, found in experiment.subsets(output).items()
        for name, kept in [*((kind, (kind,)) for kind in types), (TOTAL, types)]
    )
