import pytest

from nerblend import read


def entities(tmp_path, content):
    (tmp_path / "in.pubtator").write_text(content)
    return read(tmp_path / "in.pubtator", rows="entities")[["text", "type"]].to_numpy().tolist()


@pytest.mark.parametrize("quote", ["cyclin\tD1", "cyclin D1"])
def test_a_tab_inside_a_mention_does_not_shift_its_type(tmp_path, quote):
    content = f"7|t|A cyclin\tD1 study\n7|a|None.\n7\t2\t11\t{quote}\tGene\t595\n"
    assert entities(tmp_path, content) == [["cyclin\tD1", "Gene"]]


def test_an_id_that_starts_like_a_comment_keeps_its_mentions(tmp_path):
    content = (
        "# a comment\n6|t|Nothing\n6|a|None.\n\n#7|t|p53 binds\n#7|a|None.\n#7\t0\t3\tp53\tGene\n"
    )
    assert entities(tmp_path, content) == [["p53", "Gene"]]
