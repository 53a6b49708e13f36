"""Label articles with the names of the genes that curators recorded for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nerblend.corpus import Corpus, Flags, Spans
from nerblend.errors import InputError
from nerblend.noisy.databases.plain import plain_id
from nerblend.noisy.matching import find_names, gene_spans, longest, name_key


@dataclass(frozen=True, eq=False)
class GeneLists:
    """`genes` has the columns article and gene, and `names` the columns gene and name."""

    genes: pd.DataFrame
    names: pd.DataFrame

    def covers(self, articles: Sequence[str]) -> Flags:
        """Which of these articles have a list."""
        return np.asarray(
            pd.Index(list(map(plain_id, articles)), dtype=str).isin(self.genes["article"])
        )

    def label(self, corpus: Corpus) -> Spans:
        """The longest matches, in each document, of the names of its own genes."""
        documents = pd.DataFrame(
            {"article": pd.array(list(map(plain_id, corpus.document_ids)), str)}
        )
        listed = documents.reset_index(names="document").merge(self.genes)
        names = self.names[self.names["gene"].isin(listed["gene"])]
        spelt = np.array([name_key(name) for name in names["name"].tolist()], object)
        number, keys = pd.factorize(spelt, sort=True)
        spans, key = find_names(corpus, keys.tolist())
        wanted = listed.merge(names.assign(key=number))
        document = corpus.document_of[spans.start].astype(np.int64)
        is_listed = np.isin(
            document * len(keys) + key, wanted["document"] * len(keys) + wanted["key"]
        )
        return longest(gene_spans(spans.start, spans.end).take(is_listed))

    def check(self, articles: Sequence[str]) -> None:
        """Refuse lists that can label none of these articles, and say why."""
        listed = self.genes[self.genes["article"].isin(list(map(plain_id, articles)))]
        if listed.empty:
            raise InputError(
                f"the gene list matches no article: it has ids such as "
                f"{_examples(self.genes['article'])}, and the texts have {_examples(articles)}. "
                "Give a list for these articles, with the same kind of id."
            )
        if not listed["gene"].isin(self.names["gene"]).any():
            raise InputError(
                f"no listed gene has a name: the list has genes such as "
                f"{_examples(listed['gene'])}, and the names are for "
                f"{_examples(self.names['gene'])}. Give names for the same organism and gene ids."
            )


def _examples(values: "Sequence[str] | pd.Series[str]") -> str:
    return ", ".join(f'"{value}"' for value in list(dict.fromkeys(values))[:3]) or "none"
