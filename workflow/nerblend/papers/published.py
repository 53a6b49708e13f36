"""The figures that others printed, from resources/published."""

import pandas as pd

from nerblend import bundle


def published(name: str) -> pd.DataFrame:
    return pd.read_csv(bundle.ROOT / "resources/published" / f"{name}.tsv", sep="\t")


_CAVEATS = {
    "listed": "Published strict figures were read from the BioNER-Progress list, not from the "
    "papers, and their systems may have used other splits, tokens or lexicons.",
    "official": "The official score also accepts the alternative boundaries that the corpus lists; "
    "every other score is strict. Published official scores are from the papers.",
    "dictionary only": "AutoNER also trained on the test text.",
    "no labels": "The published figures are from an early table of WRENCH, on its own copy of the "
    "data.",
}


def peers(corpus: str) -> pd.DataFrame:
    """Others' F on a corpus, each with its `role` here and a `caveat` to print beside it."""
    rows = published("suite")
    rows = rows[rows["corpus"] == corpus.lower().replace(" ", "-")]
    caveat = (
        rows["type"].map(_CAVEATS).where(rows["type"] == "official", rows["setting"].map(_CAVEATS))
    )
    return rows.assign(
        role=rows["setting"].map(lambda name: "combiner" if name == "no labels" else "system"),
        caveat=caveat.fillna(_CAVEATS["listed"]),
    )
