"""Files as people save them give the clean file's counts, or a message with line and cause."""

import csv
import gzip
import io
import json

import pytest

from nerblend.formats import limits
from nerblend.formats.read import read, read_corpus
from tests.formats.small import COUNTS, GOLD, SYSTEM, conll, counts, save, sentences


def closed(end, only):
    def retag(tags):
        for tag, following in zip(tags, [*tags[1:], "O"], strict=True):
            is_last = tag != "O" and not following.startswith("I")
            yield {"B": only, "I": end}[tag[0]] + tag[1:] if is_last else tag

    return retag


def iob1(tags):
    for previous, tag in zip(["O", *tags], tags, strict=False):
        yield "I" + tag[1:] if tag[0] == "B" and previous[2:] != tag[2:] else tag


def spreadsheet(documents, header=(), **dialect):
    rows = [line.split("\t") for line in conll(documents).splitlines()]
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*header, *([*row, ""][:2] for row in rows)])
    return "\ufeff" + text.getvalue()


def long_table(documents):
    text = io.StringIO()
    rows = [["Sentence #", "Word", "POS", "Tag", "score"]]
    for number, sentence in enumerate(sentences(documents)):
        rows += [["" if i else f"S{number}", w, "NN", t, 0.5] for i, (w, t) in enumerate(sentence)]
    csv.writer(text).writerows([*rows[:5], [""] * 5, *rows[5:]])
    return text.getvalue()


def records(documents):
    columns = (zip(*sentence, strict=True) for sentence in sentences(documents))
    return [{"tokens": words, "ner_tags": tags} for words, tags in columns]


FORMS = {
    "clean": conll,
    "crlf": lambda d: conll(d).replace("\n", "\r\n"),
    "cr": lambda d: conll(d).replace("\n", "\r"),
    "bom": lambda d: "\ufeff" + conll(d),
    "packed.gz": lambda d: gzip.compress(conll(d).encode()),
    "a folder/with spaces": conll,
    "spaces": lambda d: conll(d, "{}   {}".format),
    "indented": lambda d: conll(d, "\t{}\t{}".format),
    "trailing-blanks": lambda d: conll(d, "{} \t{} \t".format),
    "no-break-spaces": lambda d: conll(d, "{}\t{}\xa0".format),
    "extra-columns": lambda d: conll(d, "{} NN B-NP {}".format),
    "numbered": lambda d: conll(d, "7\t{}\t{}".format),
    "numbered-twice": lambda d: conll(d, "3\t7.0\t{}\t{}".format),
    "labels-only": lambda d: conll(d, "{1}".format, marker=""),
    "placeholders": lambda d: conll(d, "_ {1}".format),
    "labels-only-header": lambda d: "label\n" + conll(d, "{1}".format),
    "header": lambda d: "Token\tLabel\n" + conll(d),
    "label-first": lambda d: "label\ttoken\n" + conll(d, "{1}\t{0}".format),
    "title-and-header": lambda d: "Run 3\n\nword tag\n" + conll(d, "{} {}".format),
    "sheet.csv": spreadsheet,
    "sheet-unnamed": lambda d: spreadsheet(d, [["token", "label"]]),
    "semicolons.csv": lambda d: "sep=;\r\n" + spreadsheet(d, delimiter=";")[1:],
    "all-quoted.csv": lambda d: spreadsheet(d, [["token", "label"]], quoting=csv.QUOTE_ALL),
    "sheet.tsv": lambda d: spreadsheet(d, delimiter="\t"),
    "long-table.csv": long_table,
    "no-final-newline": lambda d: conll(d).rstrip(),
    "many-blank-lines": lambda d: "\n\n" + conll(d, gap="\n \n\t\n\xa0\n"),
    "docstart": lambda d: conll(d, "{} X X {}".format, marker="-DOCSTART- -X- -X- O\n\n"),
    "newdoc": lambda d: conll(d, marker="# newdoc id = {}\n# text = plan B\n# note\n"),
    "comments-and-spaces": lambda d: conll(d, "{} {}".format, marker="# about plan B\n# note\n"),
    "comments-with-tabs": lambda d: conll(d, marker="#\tA source\t[2020]\n#source\t{}\n"),
    "keys-and-values": lambda d: conll(d, "{} X X {}".format, marker="# text = O\n# a = b\tO\n"),
    "bconv": lambda d: conll(d, "{}\t0\t1\t{}".format, marker="# doc_id = {}\n"),
    "label-first-no-header": lambda d: conll(d, "{1}\t{0}".format),
    "underscores": lambda d: conll(d, lambda w, t: f"{w} {t.replace('-', '_', 1)}"),
    "bmes": lambda d: conll(d, retag=closed("E", "S")).replace("\tI-", "\tM-"),
    "no-documents": lambda d: conll(d, marker=""),
    "no-breaks": lambda d: conll(d, marker="", gap=""),
    "iob1": lambda d: conll(d, retag=iob1),
    "bioes": lambda d: conll(d, retag=closed("E", "S")),
    "bilou": lambda d: conll(d, retag=closed("L", "U")),
    "bioew": lambda d: conll(d, retag=closed("E", "W")),
    "small-prefixes": lambda d: conll(d, lambda w, t: f"{w} {t[0].lower()}{t[1:]}"),
    "sentences.jsonl": lambda d: "\n".join(map(json.dumps, records(d))),
    "array.json": lambda d: json.dumps(records(d), indent=1),
}


def oddities(result):
    """The warnings, less the one that only the system has the type DNA."""
    return [line for line in result.err.splitlines() if "its types differ" not in line]


@pytest.fixture
def score(nerblend, tmp_path):
    def run(found, *options, gold=None, name="found"):
        paths = save(tmp_path / "gold", gold or conll(GOLD)), save(tmp_path / name, found)
        return nerblend("score", *paths, "--format", "tsv", *options)

    return run


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_the_clean_counts_on_either_side(name, nerblend, tmp_path):
    clean = [save(tmp_path / f"clean-{i}", conll(d)) for i, d in enumerate((GOLD, SYSTEM))]
    saved = [save(tmp_path / str(i) / name, FORMS[name](d)) for i, d in enumerate((GOLD, SYSTEM))]
    for pair in ((clean[0], saved[1]), (saved[0], clean[1])):
        result = nerblend("score", *pair, "--format", "tsv", "--repair", "drop")
        assert counts(result) == COUNTS
        assert not oddities(result) or name == "title-and-header"
    if not name.startswith(("labels-only", "placeholders")):
        assert read_corpus(saved[0]).words.strings() == read(clean[0]).corpus.words.strings()


@pytest.mark.parametrize(
    ("marker", "ids"),
    [
        ("###MEDLINE:{}\n\n", ("101", "102")),
        ("###MEDLINE:{}\tO\n", ("101", "102")),
        ("# newdoc id = doc {}\n", ("doc 101", "doc 102")),
        ("-DOCSTART-\t{}\tO\n\n", ("101", "102")),
        ("# doc_id = {}\n", ("101", "102")),
        ("-DOCSTART- NN O\n", ("1", "2")),
        ("", ("1", "2", "3", "4")),
    ],
)
def test_document_marks(marker, ids, tmp_path):
    corpus = read(save(tmp_path / "a", conll(GOLD, marker=marker))).corpus
    assert corpus.document_ids == ids
    assert corpus.sentence_starts.tolist() == [0, 6, 17, 25, 31]


def test_types_in_another_case_take_the_gold_spelling(score):
    assert counts(score(conll(SYSTEM, lambda w, t: f"{w} {t.replace('pro', 'PRO')}"))) == COUNTS
    result = score(conll(SYSTEM).replace("p50\tI-protein", "p50\tI-Protein"))
    assert counts(result) == COUNTS
    assert "found:7: types in another letter case" in result.err


def test_breaks_inside_an_entity_do_not_cut_it(score):
    result = score(conll(SYSTEM, "{}\t{}\n".format), "--repair", "drop")
    assert (counts(result), oddities(result)) == (COUNTS, [])


def test_io_joins_adjacent_entities(score):
    found = conll(GOLD).replace("\tB-", "\tI-")
    assert counts(score(found))["protein"] == [5, 4, 3, 4, 4]
    bare_types = found.replace("\tI-", "\t")
    assert counts(score(bare_types, "--scheme", "io"))["protein"] == [5, 4, 3, 4, 4]


def test_bare_labels_are_scored_without_types(score):
    gold, found = (conll(d, lambda w, t: f"{w} {t[0]}") for d in (GOLD, SYSTEM))
    assert counts(score(found, gold=gold))["all"] == COUNTS["all"]
    result = score(found)
    assert counts(result)["all"] == COUNTS["all"]
    assert "types are ignored" in result.err
    assert counts(score("a B\nb I\n", gold="a B-gene\nb I-gene\n"))["gene"] == [1] * 5


def test_a_system_may_find_nothing(score):
    assert counts(score(conll(SYSTEM, "{} O".format)))["all"] == [7, 0, 0, 0, 0]


def test_a_chosen_label_column(score):
    assert counts(score(conll(SYSTEM, "{} x {} O".format), "--label-column", 3)) == COUNTS
    first = [conll(d, "{1}\t{0}".format) for d in (GOLD, SYSTEM)]
    assert counts(score(first[1], "--label-column", 1, gold=first[0])) == COUNTS


def test_a_few_other_spellings_are_counted(score):
    found = conll(SYSTEM)
    for old, new in (('"', "``"), ("(", "-LRB-"), ("Naïve", "<unk>"), ("NF-κB", "NF-?B")):
        found = found.replace(f"\n{old}\t", f"\n{new}\t")
    result = score(found)
    assert counts(result) == COUNTS
    assert "found:6: tokens spelt differently" in result.err
    assert ": 5 (first" in result.err


CLEAN = conll(SYSTEM)
REFUSALS = {
    "missing": (CLEAN.replace("binds\tO\n", ""), 5, "Tokens are missing"),
    "missing-last": (CLEAN.replace("repeat\tI-protein\n", ""), 37, "Tokens are missing"),
    "extra": (CLEAN.replace("binds\tO\n", "[SEP]\tO\nbinds\tO\n"), 5, "extra tokens"),
    "extra-last": (CLEAN + "more\tO\n", 40, "extra tokens"),
    "one-moved": (CLEAN.replace("lack\tO\nthe\tO", "the\tO\nvery\tO"), 34, "expected"),
    "shifted": (CLEAN.replace("binds\tO\n", "") + "pad\tO\n", 5, "Tokens are missing"),
    "pieces": (CLEAN.replace("binds\tO", "bi\tO\n##nds\tO"), 5, "word pieces"),
    "bare-pieces": (CLEAN.replace("binds\tO", "bi\tO\nnds\tO"), 5, "word pieces"),
    "pieces-as-x": (CLEAN.replace("binds\tO", "bi\tO\n##nds\tX"), 6, "word pieces"),
    "other-text": (conll(SYSTEM, lambda w, t: f"x{w[::-1]} {t}"), 3, "another text"),
    "empty": ("", 1, "empty"),
    "no-tokens": ("# nothing\n-DOCSTART-\n", 1, "no tokens"),
    "bad-label": (CLEAN.replace("binds\tO", "binds\tQ-protein"), 5, "fits no label scheme"),
    "bad-first-label": ("IL-2\tprotein\ngene\tO\n", 1, "fits no label scheme"),
    "label-of-another-scheme": (CLEAN.replace("die\tB", "die\tS"), 31, "scheme, IOB2"),
    "typeless-label": (CLEAN.replace("die\tB-DNA", "die\tB"), 31, "has no type"),
    "no-label": (CLEAN.replace("\nO\tB-creative-work", "\nO"), 15, "lacks a token or its label"),
    "empty-column": ("token\tlabel\nIL-2\t\ngene\t\n", 2, "lacks a token or its label"),
    "short-row": (conll(SYSTEM, "{} O {}".format).replace("binds O O", "binds O"), 5, "lacks"),
    "few-labels": (conll(SYSTEM, "{1}".format).replace("O\n", "", 1), 3, "missing tokens"),
    "latin-1": (CLEAN.replace("κ", "k").encode("latin-1"), 24, "not UTF-8"),
    "utf-16": (CLEAN.encode("utf-16"), 1, "not UTF-8"),
    "utf-16-no-mark": ("a\tO\n".encode("utf-16-le"), 1, "not UTF-8"),
    "long-line": ("a O\n" + "a" * (limits.MAX_TOKEN_LINE + 1), 2, "longer than the limit"),
    "many-types": ("".join(f"a B-t{i}\n" for i in range(1001)), 1001, "over the limit"),
    "one-string": ('{"tokens": "a b", "tags": ["O", "O"]}', 1, "a list of strings"),
    "class-numbers": ('{"tokens": ["a"], "tags": [0]}', 1, "class numbers"),
    "uneven-record": (
        '{"tokens": ["a"], "tags": ["O"]}\n{"tokens": ["a"], "tags": []}',
        2,
        "0 tags",
    ),
    "cut-json": ('{"tokens": ["a"], "tags": ["O"]}\n{"tokens": ["a', 2, "not valid JSON"),
    "deep-json": ('{"tokens": ' + "[" * 100_000, 1, "not valid JSON"),
    "half-a-character": ('{"text": "\\ud800", "spans": []}', 1, "not valid JSON"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_file_line_and_cause(name, score):
    content, line, cause = REFUSALS[name]
    result = score(content)
    assert (result.code, result.out) == (1, "")
    assert f"found:{line}: " in result.err
    assert cause in result.err


def test_block_size_makes_no_difference(score, monkeypatch):
    monkeypatch.setattr("nerblend.formats.conll._BLOCK_CHARACTERS", 7)
    assert counts(score(CLEAN)) == COUNTS
    assert "found:5: " in score(REFUSALS["bad-label"][0]).err


def test_too_many_lines(score, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINES", 50)
    assert "more lines than the limit" in score(CLEAN + "\n" * 50).err


def test_control_characters_do_not_reach_the_terminal(score):
    assert "\\x1b[2J" in score("a\t\x1b[2J\n").err


@pytest.mark.parametrize("row", ["{}\t{}", "{} {}", "{}\tNN\t{}", "{} NN {}", "{},{}"])
def test_a_blank_token_keeps_its_place(row, tmp_path):
    rows = [("a", "O"), ("", "O"), ("b", "B-x"), ("c", "O")]
    labelled = read(save(tmp_path / "a", "\n".join(row.format(*cells) for cells in rows)))
    assert labelled.corpus.words.strings() == ["a", " ", "b", "c"]
    assert [(note.line, note.kind) for note in labelled.notes] == [(2, "blank tokens, kept")]


def test_a_line_with_a_cell_too_many_is_counted(tmp_path):
    [note] = read(save(tmp_path / "a", "in O\nNew York B-x\n. O\n")).notes
    assert (note.line, note.detail) == (2, '"New York B-x"')


def test_tokens_that_are_all_numbers_are_not_taken_for_row_numbers(tmp_path):
    path = save(tmp_path / "a", "12\t0\t2\t_\tO\n7\t3\t4\t0.5\tB-x\n")
    assert read(path).corpus.words.strings() == ["12", "7"]
