import pytest

from nerblend.corpus.tokenise import tokenise
from nerblend.errors import InputError
from nerblend.noisy.dictionary import Dictionary
from nerblend.noisy.dictionary_files import read_dictionary, read_names

ENTRIES = [
    ("Chemical", "1,2-DMH"),
    ("Disease", "Leukemia, Myeloid"),
    ("Disease", "Sjögren syndrome"),
    ("Chemical", "aspirin"),
    ("Disease", "gout"),
    ("Chemical", "vitamin C"),
]
NAMES = [name for _, name in ENTRIES]


def lines(form):
    return "".join(form.format(type=kind, name=name) + "\n" for kind, name in ENTRIES)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "names.txt").write_bytes(text.encode())
        return tmp_path / "names.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        lines("{type}\t{name}"),
        lines("{name}\t{type}"),
        lines("{type},{name}"),
        lines("{name},{type}"),
        lines('"{type}","{name}"'),
        lines("{type}   {name}"),
        lines(" {type} \t {name} \t\t"),
        lines("{type}\t{name}").replace("Disease", "disease", 1) * 2,
        "\ufeff" + lines("{type};{name};;\r") + ";;;\r\n",
        "sep=;\nMy names;\n;\nEntity Type;Name\n" + lines("{type};{name}"),
        "id,term,label\n" + lines('D1,"{name}",{type}'),
        "# from a thesaurus\n" + lines("{type}\t{name}").replace("\n", "\r"),
    ],
)
def test_a_dictionary_reads_the_same_however_it_was_saved(saved, text):
    assert read_dictionary(saved(text)) == ENTRIES


@pytest.mark.parametrize(
    "text",
    [
        lines("{name}"),
        lines('"{name}"\r'),
        "Name\n" + lines("{name}"),
        lines("{name};;"),
        "id\tname\n" + lines("D1\t{name}"),
        "name,id\n" + lines('"{name}",D1'),
    ],
)
def test_a_plain_list(saved, text):
    assert read_names(saved(text)) == NAMES
    assert read_dictionary(saved(text), "X") == [("X", name) for name in NAMES]


@pytest.mark.parametrize(
    ("text", "only_type", "message"),
    [
        ("\n,,\n", None, "holds no names"),
        ("type\tname\n", None, "holds no names"),
        (lines("{name}"), None, ":1: .* give their type with --type"),
        ("Disease\tgout\nChemical\taspirin\n", None, ":1: cannot tell the column of types"),
        (lines("{type}\t{name}\tD1"), None, ":1: expected two columns, but found 3"),
        (lines("{type}\t{name}") + "\tasthma\n", None, ":7: expected a type and a name"),
        ("type\tname\tsynonym\nA\tb\tc\n", None, ":1: the headings"),
        ("".join(f"D{n // 3}\tname {n}\n" for n in range(600)), None, "200 types"),
        (lines("{type}\t{name}"), "X", ":1: .* without --type"),
        (lines('{type},"{name}"'), "X", ":1: .* without --type"),
    ],
)
def test_refusals(saved, text, only_type, message):
    with pytest.raises(InputError, match=message):
        read_dictionary(saved(text), only_type)


def test_a_name_with_two_types_keeps_the_first_and_is_counted(saved, caplog):
    assert read_dictionary(saved(lines("{type}\t{name}") + "Chemical\tgout\n")) == ENTRIES
    assert ":7: names with more than one type keep their first: 1" in caplog.text


def matched(names, text):
    corpus = tokenise([text], ["1"])
    spans = Dictionary.of([("X", name) for name in names]).label(corpus)
    return [text[corpus.offsets[a, 0] : corpus.offsets[b - 1, 1]] for a, b, _ in spans.triples()]


@pytest.mark.parametrize(
    ("name", "text", "matches"),
    [
        ("Brain Tumors", "brain tumour", True),
        ("Anemia", "anaemias", True),
        ("NSAID", "NSAIDs", True),
        ("5 - HT", "5-HT", True),
        ("1,2-DMH", "1,2-DMH", True),
        ("TNF alpha", "TNF-α", True),
        ("Pain", "pain", True),
        ("AIDS", "aids", False),
        ("AT", "At", False),
        ("ASA", "as a", False),
        ("K", "K", False),
        ("heart failure", "heart, failure", False),
    ],
)
def test_what_matches(name, text, matches):
    assert matched([name, "Other name"], f"{text} here") == [text] * matches


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_list_in_one_case_matches_any_case(case):
    names = map(case, ["HIV", "pain", "Brain tumors"])
    assert matched(names, "HIV, Pain and a brain tumor") == ["HIV", "Pain", "brain tumor"]
