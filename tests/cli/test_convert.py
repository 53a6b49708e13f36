from nerblend.formats.read import read_documents
from tests.formats.small import GOLD, conll, save
from tests.formats.test_offset_formats import PUBTATOR


def test_offset_formats_lose_nothing(nerblend, tmp_path):
    source = path = save(tmp_path / "a.PubTator", PUBTATOR)
    for name in ("b.brat", "c.xml.gz", "d.jsonl", "e.pubtator"):
        assert nerblend("convert", path, "-o", tmp_path / name).err.endswith(": 5\n")
        path = tmp_path / name
    assert read_documents(path) == read_documents(source)


def test_what_columns_cannot_hold_is_counted(nerblend, tmp_path):
    result = nerblend("convert", save(tmp_path / "a", PUBTATOR))
    assert result.out.startswith("-DOCSTART-\t7\tO\n\nIL\tB-Gene\n-\tI-Gene\n")
    assert result.out.count("\tB-") == 4
    assert 'widened: 1 ("MSH2")' in result.err
    assert 'left out: 1 ("B cells")' in result.err
    assert nerblend("convert", tmp_path / "a", "--types=cell", "--to=pubtator").out.count("\t") == 8


def test_labels_alone_stay_alone(nerblend, tmp_path):
    assert nerblend("convert", save(tmp_path / "a", "S-x\nO\n")).out == "B-x\nO\n\n"


def test_a_spreadsheet_gets_no_formula(nerblend, tmp_path):
    result = nerblend("convert", save(tmp_path / "a", conll(GOLD)), "--to", "csv")
    assert "\n'=1+1,O\n" in result.out


def test_nothing_is_overwritten_by_mistake(nerblend, tmp_path):
    source = save(tmp_path / "a.txt", "p53\tB-gene\n")
    assert "also an input" in nerblend("convert", source, "-o", source).err
    assert "another text" in nerblend("convert", source, "-o", tmp_path / "a.ann").err
    assert "new or empty folder" in nerblend("convert", source, "-o", tmp_path).err
    assert nerblend("convert", source, "-o", tmp_path / "b.ann").code == 0
    assert "also an input" in nerblend("convert", tmp_path / "b.ann", "-o", tmp_path / "b.txt").err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.txt": "p53\tB-gene\n",
        "b.txt": "p53",
        "b.ann": "T1\tgene 0 3\tp53\n",
    }


def test_validate_lists_every_problem(nerblend, tmp_path):
    bad = save(tmp_path / "bad", "a B-x\nb Q-x\nc I-x\nd\ne B\nf B-x\ng Z\n")
    result = nerblend("validate", bad, tmp_path / "absent", save(tmp_path / "good", conll(GOLD)))
    *problems, summary, absent, good = result.out.splitlines()
    assert [line.split(":")[1] for line in problems] == ["2", "3", "4", "5", "7"]
    assert "problems 5" in summary
    assert "No such file" in absent
    assert "problems 0, documents 2, sentences 4, tokens 31, entities 7" in good
    assert result.code == 1


def test_validate_passes_nested_mentions_but_not_another_text(nerblend, tmp_path):
    path, gold = save(tmp_path / "a", PUBTATOR), save(tmp_path / "gold", conll(GOLD))
    result = nerblend("validate", path)
    assert (result.code, result.out.count("\n")) == (0, 3)
    result = nerblend("validate", path, "--gold", gold)
    assert result.code == 1
    assert 'expected "gene"' in result.out
