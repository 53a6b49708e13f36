"""The figures that others printed, from resources/published."""

import pandas as pd

from nerblend import bundle


def published(name: str) -> pd.DataFrame:
    return pd.read_csv(bundle.ROOT / "resources/published" / f"{name}.tsv", sep="\t")
