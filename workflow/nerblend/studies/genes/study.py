"""The count tables of a gene-name study (Vlachos 2007)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nerblend.combiners.switch import Seen
from nerblend.corpus import Corpus, Mentions, shared_types
from nerblend.evaluation.mistakes import find_mistakes
from nerblend.evaluation.scores import Scorer, totals
from nerblend.noisy.lists import GeneLists
from nerblend.studies.declaration import EXACT
from nerblend.studies.genes.gold import Gold
from nerblend.studies.genes.kind import KEYS


@dataclass(frozen=True, eq=False)
class Experiment:
    """What each method, trained on the corpus `train`, found in the corpus `test`."""

    train: str
    test: str
    seen: Seen
    gold: Gold
    outputs: Mapping[str, Mentions]

    def documents(self) -> pd.DataFrame:
        """`EXACT` and lenient_found, for each method, subset and document.

        Lenient scoring does not count a wrong name that is exactly a family or a domain.
        """
        corpus, golds = self.gold.corpus, self.subsets(self.gold.names)
        frames = []
        for method, output in self.outputs.items():
            for subset, found in self.subsets(output).items():
                keys = dict(zip(KEYS, (self.train, self.test, method, subset), strict=True))
                counted = found.found_in(self.gold.names) | ~found.found_in(self.gold.related)
                lenient = document_counts(corpus, golds[subset], found.take(counted))["found"]
                counts = document_counts(corpus, golds[subset], found)
                frames.append(pd.DataFrame(keys | counts | {"lenient_found": lenient}))
        return pd.concat(frames, ignore_index=True)

    def examples(self) -> pd.DataFrame:
        """Some errors of each method and kind, in their sentences."""
        frames = [
            pd.DataFrame(
                {"pool": self.test, "system": method}
                | find_mistakes(self.gold.names, found).examples(self.gold.corpus)
            )
            for method, found in self.outputs.items()
        ]
        return pd.concat(frames, ignore_index=True)

    def mistakes(self) -> pd.DataFrame:
        """The number of errors of each method and kind."""
        keys = {"train": self.train, "test": self.test}
        frame = pd.concat(
            pd.DataFrame(keys | {"method": method} | find_mistakes(self.gold.names, found).counts())
            for method, found in self.outputs.items()
        )
        return frame[frame["type"] == "all"].drop(columns="type")

    def subsets(self, names: Mentions) -> dict[str, Mentions]:
        strings = self.gold.corpus.strings(names)
        is_seen = np.array([name in self.seen.names for name in strings], bool)
        return {"all": names, "seen": names.take(is_seen), "unseen": names.take(~is_seen)}


def document_counts(corpus: Corpus, gold: Mentions, found: Mentions) -> dict[str, Any]:
    """The columns document, gold, found and exact."""
    counts = Scorer(corpus, gold, shared_types([gold, found])).count(found)
    return {"document": corpus.document_ids} | {name: counts[name].sum(axis=1) for name in EXACT}


def score_tables(
    experiments: Sequence[Experiment], curve: pd.DataFrame, size: int, development: Collection[str]
) -> dict[str, pd.DataFrame]:
    """The scores, curve, mistakes, examples and documents tables, by name.

    `curve` has the counts by document for samples of the noisy corpus, which has `size`
    abstracts in all. The `heldout_` counts leave out the `development` documents.
    """
    documents = pd.concat([each.documents() for each in experiments], ignore_index=True)
    is_held_out = ~documents["document"].isin(development)
    held_out = {f"heldout_{name}": documents[name] * is_held_out for name in EXACT}
    whole = documents[(documents["train"] == "noisy") & (documents["subset"] == "all")]
    whole = whole[whole["method"].isin(curve["method"])].assign(train_docs=size)
    curve = pd.concat([curve, whole[curve.columns]])
    samples = curve.assign(train="noisy-" + curve["train_docs"].astype(str), subset="all")
    return {
        "scores": _summed(documents.assign(**held_out), KEYS),
        "curve": _summed(curve, ["train_docs", "test", "method"]),
        "mistakes": pd.concat(each.mistakes() for each in experiments),
        "examples": pd.concat(e.examples() for e in experiments if e.train == "noisy"),
        "documents": pd.concat([documents, samples]),
    }


def _summed(documents: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    return documents.drop(columns="document").groupby(keys, sort=False, as_index=False).sum()


def statistics(corpus: Corpus, names: Mentions) -> dict[str, int]:
    """One column of the paper's Table 1."""
    seen = Seen.of(corpus, corpus.spans(names))
    return {
        "documents": len(corpus.document_ids),
        "sentences": len(corpus.sentence_starts) - 1,
        "tokens": len(corpus),
        "names": len(names),
        "unique_names": len(set(corpus.strings(names))),
        "unique_other_tokens": len(seen.others),
    }


def labelling(gold: Gold, lists: GeneLists) -> dict[str, int]:
    """How well matching alone labels the gold documents that have a list."""
    has_list = lists.covers(gold.corpus.document_ids)
    names = gold.names.take(has_list[gold.corpus.document_at(gold.names.start)])
    found = gold.corpus.mentions(lists.label(gold.corpus))
    return {"documents": int(has_list.sum())} | totals(names, found)
