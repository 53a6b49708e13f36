from tests.alignment.offsets import columns, jsonl
from tests.formats.small import counts, save

GOLD = jsonl("[ZRB1|Gene] is lost in [mice|Species].")


def test_the_warning_names_both_sides_and_its_advice_works(score):
    found = GOLD.replace("Species", "ORGANISM").replace("Gene", "gene")
    warning = score(GOLD, found).err
    assert "(only here: ORGANISM; only there: Species; in both: Gene)" in warning
    assert "--map ORGANISM=Species" in warning
    result = score(GOLD, found, "--map", "ORGANISM=Species")
    assert (result.totals, result.err) == ([2, 2, 2], "")


def test_a_system_with_no_entities_or_no_type_names_gets_no_such_warning(score):
    assert not score(GOLD, jsonl("ZRB1 is lost in mice.")).err
    assert "types differ" not in score(GOLD, columns("ZRB1/B is lost in mice .")).err


def test_without_gold_only_a_type_that_one_system_alone_has_is_reported(nerblend, tmp_path):
    contents = GOLD, GOLD, GOLD.replace("Species", "Taxon"), jsonl("[ZRB1|Gene] is lost in mice.")
    paths = [save(tmp_path / name, text) for name, text in zip("abcd", contents, strict=True)]
    lines = nerblend("combine", *paths, "--method", "vote").err.splitlines()
    (warning,) = (line for line in lines if "types differ" in line)
    assert warning.startswith(f"{paths[2]}: ")
    assert "--map Taxon=Species" in warning


def test_a_type_called_all_is_not_taken_for_the_total(score):
    labels = columns("a/B-all b/B-x")
    rows = counts(score(labels, labels))
    assert {name: row[0] for name, row in rows.items()} == {"all (type)": 1, "x": 1, "all": 2}
