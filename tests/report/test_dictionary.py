import pandas as pd
import pytest

from nerblend.report.dictionary import Dictionary
from nerblend.studies.description import Description


@pytest.mark.parametrize(
    ("f", "worth"),
    [(40, "fewer than 10"), (60, "about 100"), (70, "about 1,000"), (71, "more than 1,000")],
)
def test_the_worth_in_gold_documents_is_interpolated_in_log_size(f, worth):
    curve = pd.DataFrame({"train_docs": [1000, 10], "gold": 100, "found": 100, "exact": [70, 50]})
    assert Dictionary("d", {"supervised": curve}, Description(kind="dictionary")).worth(f) == worth
