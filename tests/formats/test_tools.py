"""One prediction, as each tool saves it, gives the same counts."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nerblend as api
from nerblend.errors import InputError
from nerblend.formats.read import read, read_corpus, read_documents, read_pair
from tests.formats.small import counts, entities, save

pytestmark = pytest.mark.usefixtures("here")

TEXTS = {"d1": "β-catenin binds Zorb kinase in mice", "d2": "No names", "d3": "QLX MRN act"}
GOLD = {
    "d1": [(0, 9, "Gene"), (16, 27, "Gene"), (31, 35, "Species")],
    "d2": [],
    "d3": [(0, 3, "Gene"), (4, 7, "Gene")],
}
FOUND = GOLD | {"d1": [(0, 9, "Gene"), (10, 15, "Species"), (16, 27, "Gene")]}
TAGS = [
    ["B-Gene", "B-Species", "B-Gene", "I-Gene", "O", "O"],
    ["O", "O"],
    ["B-Gene", "B-Gene", "O"],
]
NAMES = ["O", "B-Gene", "I-Gene", "B-Species"]
PIECES = [
    [("β", 0, 1, "B"), ("-", 1, 2, "I"), ("catenin", 2, 9, "I"), ("binds", 10, 15, "S"),
     ("z", 16, 17, "B"), ("##orb", 17, 20, "I"), ("kinase", 21, 27, "I")],
    [],
    [("q", 0, 1, "B"), ("##lx", 1, 3, "B"), ("mrn", 4, 7, "B")],
]  # fmt: skip
RAW = [
    [
        {
            "entity": "B-Species" if tag == "S" else f"{tag}-Gene",
            "score": 0.9,
            "index": i,
            "word": word,
            "start": a,
            "end": b,
        }
        for i, (word, a, b, tag) in enumerate(pieces, 1)
    ]
    for pieces in PIECES
]
EXPECTED = [5, 5, 4]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def each(record, span=lambda a, b, kind, text: [a, b, kind], spans=FOUND):
    return [
        record(name, text, [span(a, b, kind, text[a:b]) for a, b, kind in spans[name]])
        for name, text in TEXTS.items()
    ]


def plain(name, text, spans):
    return {"id": name, "text": text, "spans": spans}


def group(a, b, kind, text):
    return {"entity_group": kind, "score": 0.9, "word": text.lower(), "start": a, "end": b}


def with_space(a, b, kind, text):
    return group(max(a - 1, 0), b, kind, f" {text}")


def region(a, b, kind, text):
    return {"start": a, "end": b, "text": text, "labels": [kind]}


def results(spans):
    choice = {"type": "choices", "value": {"choices": ["fine"]}}
    return [choice, *({"type": "labels", "value": span} for span in spans), {"type": "relation"}]


def task(name, text, spans):
    skipped = {"completed_by": 2, "was_cancelled": True, "result": []}
    annotations = [skipped, {"completed_by": 1, "result": results(spans)}]
    data = {"source": "a journal", "abstract": text}
    return {"id": int(name[1]), "data": data, "annotations": annotations, "predictions": [7]}


def short_task(name, text, spans):
    return {"text": text, "id": int(name[1]), "annotator": 1, "annotation_id": 5} | (
        {"ner": spans} if spans else {}
    )


def flair(a, b, kind, text):
    return {
        "text": text,
        "start_pos": a,
        "end_pos": b,
        "labels": [{"value": kind, "confidence": 1}],
    }


def bioc(size=len):
    def document(name, text, spans):
        notes = [
            {
                "infons": {"type": kind},
                "text": text[a:b],
                "locations": [{"offset": size(text[:a]), "length": size(text[a:b])}],
            }
            for a, b, kind in spans
        ]
        whole = {"infons": {"type": "Topic"}, "text": "", "locations": []}
        return {
            "id": name,
            "passages": [{"offset": 0, "text": text, "annotations": [*notes, whole]}],
        }

    return each(document)


def squeezed(text):
    return len(text.replace(" ", ""))


MENTIONS = [(name, a, b, TEXTS[name][a:b], kind) for name in TEXTS for a, b, kind in FOUND[name]]
FRAME = pd.DataFrame(MENTIONS, columns=["document", "start", "end", "text", "type"])
TOKENS = [text.split() for text in TEXTS.values()]
NUMBERS = [[NAMES.index(tag) for tag in tags] for tags in TAGS]
SENTENCES = [
    {"tokens": t.split(), "ner_tags": n} for t, n in zip(TEXTS.values(), NUMBERS, strict=True)
]
FORMS = {
    "hf-raw": lines({"text": t, "entities": e} for t, e in zip(TEXTS.values(), RAW, strict=True)),
    "hf-raw-alone": json.dumps(RAW, indent=1),
    "hf-raw-by-line": lines(RAW),
    "hf-groups-alone": json.dumps(each(lambda n, t, s: s, group)),
    "hf-groups-with-ids": lines(each(lambda n, t, s: {"id": n, "predictions": s}, group)),
    "hf-groups-with-spaces": lines(each(plain, with_space)),
    "hf-groups-with-spaces-alone": lines(each(lambda n, t, s: s, with_space)),
    "hf-numbers": lines(record | {"label_names": NAMES} for record in SENTENCES),
    "hf-numbers::label-names=" + ",".join(NAMES): lines(SENTENCES),
    "spacy-pairs": json.dumps(each(lambda n, t, s: [t, {"entities": s}])),
    "spacy-groups": lines(each(lambda n, t, s: {"text": t, "ents": [], "spans": {"sc": s}})),
    "flair": lines(
        each(
            lambda n, t, s: {
                "text": t,
                "labels": [],
                "entities": s,
                "tokens": [flair(0, 1, "x", "")],
            },
            flair,
        )
    ),
    "label-studio": json.dumps(each(task, region)),
    "label-studio-min": json.dumps(each(short_task, region)),
    "prodigy": lines(
        [
            {"text": "Wrong", "spans": [[0, 5, "Gene"]], "answer": "reject"},
            *each(lambda n, t, s: {"text": t, "spans": s, "answer": "accept"}),
            {"text": "Skipped", "answer": "ignore"},
        ]
    ),
    "doccano": lines(each(lambda n, t, s: {"id": n, "data": t, "label": s, "Comments": []})),
    "pubannotation": json.dumps(
        each(
            lambda n, t, s: {"sourceid": n, "text": t, "denotations": s},
            lambda a, b, k, t: {"span": {"begin": a, "end": b}, "obj": k},
        )
    ),
    "bioc": json.dumps({"source": "", "documents": bioc()}),
    "bioc-bytes": json.dumps({"documents": bioc(lambda text: len(text.encode()))}),
    "pubtator3": json.dumps({"PubTator3": bioc()}),
    "bioc-by-line": lines(bioc()),
    "mentions": FRAME.to_csv(sep="\t", header=False, index=False),
    "mentions.csv": FRAME.to_csv(),
    "mentions.tsv": FRAME.drop(columns="text").to_csv(sep="\t", index=False),
    "mentions.jsonl": FRAME.to_json(orient="records", lines=True),
    "mentions-unquoted": FRAME.drop(columns="text").to_csv(sep="\t", header=False, index=False),
    "lists.csv": pd.DataFrame({"tokens": TOKENS, "ner_tags": TAGS}).to_csv(),
    "arrays.csv": pd.DataFrame(
        {"tokens": map(np.array, TOKENS), "tags": map(np.array, TAGS)}
    ).to_csv(),
    "numbers.csv::label-names=" + ",".join(NAMES): pd.DataFrame(SENTENCES).to_csv(),
    "spaced.tsv": pd.DataFrame({"text": TEXTS.values(), "labels": map(" ".join, TAGS)}).to_csv(
        sep="\t"
    ),
    "tuples.csv": pd.DataFrame(each(plain, lambda *span: span[:3])).to_csv(),
    "label-studio.csv": pd.DataFrame(
        each(lambda n, t, s: short_task(n, t, []) | {"label": json.dumps(s) if s else ""}, region)
    ).to_csv(index=False),
    "ner-annotator": json.dumps(
        {"classes": [], "annotations": each(lambda n, t, s: [t, {"entities": s}])}
    ),
    "joined": lines(each(lambda n, t, s: {"text": t, "spans" if n == "d1" else "entities": s})),
    "pandas.json": pd.DataFrame(each(plain)).to_json(),
}


@pytest.fixture
def gold():
    return save(Path("gold.jsonl"), lines(each(plain, spans=GOLD)))


@pytest.mark.parametrize("name", FORMS)
def test_a_tools_output_gives_the_same_counts(name, gold, nerblend):
    save(Path(name.partition("::")[0]), FORMS[name])
    assert counts(nerblend("score", gold, name, "--format", "tsv"))["all"][:3] == EXPECTED


@pytest.mark.parametrize("found", [RAW, FRAME, each(lambda n, t, s: s, group), each(plain)])
def test_python_objects_give_the_same_counts(found, gold):
    assert api.score(gold, found).iloc[-1][["gold", "found", "exact"]].tolist() == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        "".join(" ".join(tags) + "\n" for tags in TAGS),
        "".join(" ".join(map(str, numbers)) + "\n" for numbers in NUMBERS),
        json.dumps(TAGS),
        lines(NUMBERS),
        "\n".join("".join(f"LABEL_{n}\n" for n in numbers) for numbers in NUMBERS),
    ],
)
@pytest.mark.parametrize(
    "names",
    [
        "\n".join(NAMES),
        json.dumps({"model_type": "bert", "id2label": dict(enumerate(NAMES))}),
        json.dumps({name: number for number, name in enumerate(NAMES)}),
        json.dumps(
            {"features": {"ner_tags": {"feature": {"names": NAMES, "_type": "ClassLabel"}}}}
        ),
    ],
)
def test_labels_alone_and_class_names(content, names):
    save(Path("found"), content), save(Path("names"), names)
    assert api.tag_lists(api.read("found::label-names=names")) == TAGS


def test_pieces_are_not_joined_across_a_token_or_a_document():
    piece = {"entity": "I-x", "word": "a"}
    spans = [piece | {"start": 0, "end": 1}, piece | {"start": 4, "end": 5}]
    save(Path("a"), lines([{"text": "a b a", "entities": spans}] * 2))
    assert entities("a") == ["a/x"] * 4


def test_a_type_may_look_like_a_label():
    save(Path("a"), '{"text": "a b", "spans": [[0, 1, "B-cell"], [2, 3, "B-cell"]]}')
    assert entities("a") == ["a/B-cell", "b/B-cell"]


def test_spacy(gold, nerblend):
    import spacy
    from spacy.tokens import DocBin

    nlp = spacy.blank("en")
    docs = [nlp(text) for text in [*TEXTS.values(), ""]]
    for doc, spans in zip(docs, FOUND.values(), strict=False):
        doc.ents = [doc.char_span(*span) for span in spans]
    DocBin(docs=docs).to_disk("found.spacy")
    save(Path("found.jsonl"), lines(doc.to_json() for doc in docs))
    assert nerblend("convert", "found.spacy", "-o", "converted.jsonl").code == 0
    for name in ("found.spacy", "found.jsonl", "converted.jsonl"):
        assert counts(nerblend("score", gold, name, "--format", "tsv"))["all"][:3] == EXPECTED
    assert read("converted.jsonl").corpus.sentences() == [[t.text for t in d] for d in docs[:3]]
    save(Path("cut.spacy"), Path("found.spacy").read_bytes()[:-20])
    assert "not a whole spaCy DocBin" in nerblend("convert", "cut.spacy").err


def test_label_studio_keeps_annotators_and_models_apart(nerblend):
    one, other = ([region(a, a + 1, "x", "ab"[a])] for a in (0, 1))
    annotations = [{"completed_by": n, "result": results(r)} for n, r in ((1, one), (2, other))]
    first = {"id": 1, "data": {"text": "ab"}, "annotations": annotations}
    save(Path("a"), json.dumps([first, {"id": 2, "data": {"text": "new"}, "annotations": []}]))
    assert "a::label-column=annotator-1" in nerblend("convert", "a").err
    assert entities("a::label-column=annotator-2") == ["b/x"]
    assert (
        "tasks without an annotation, left out: 1"
        in nerblend("convert", "a::label-column=annotator-2").err
    )
    first |= {"annotations": annotations[:1], "predictions": [{"result": results(other)}]}
    save(Path("a"), json.dumps([first]))
    assert [file.mentions.triples() for file in read_pair("a")] == [[(0, 1, "x")], [(1, 2, "x")]]


@pytest.mark.parametrize(("title", "offset"), [("β ok\n", 6), ("β ok", 6), ("β ok", 5)])
def test_bioc_offsets_after_a_title_with_a_wide_character(title, offset):
    """In bytes with the line end, as bconv has it; in bytes without; and in characters."""
    mention = f'<annotation><location offset="{offset}" length="3"/><text>p53</text></annotation>'
    passages = f"<passage><offset>0</offset><text>{title}</text></passage>"
    passages += f"<passage><offset>{offset}</offset><text>p53</text>{mention}</passage>"
    [document] = read_documents(
        save(Path("a"), f"<collection><document>{passages}</document></collection>")
    )
    assert (document.text, document.mentions[0].start) == ("β ok\np53", 5)


def test_biocreative(nerblend):
    save(Path("set/test.in"), "".join(f"{name} {text}\n" for name, text in TEXTS.items()))
    for path, spans in (("set/GENE.eval", GOLD), ("found.eval", FOUND)):
        rows = ((n, TEXTS[n], a, b) for n in TEXTS for a, b, _ in spans[n])
        save(
            Path(path),
            "".join(
                f"{n}|{squeezed(t[:a])} {squeezed(t[:b]) - 1}|{t[a:b]}\n" for n, t, a, b in rows
            ),
        )
    for gold in ("set", "set/GENE.eval"):
        assert (
            counts(nerblend("score", gold, "found.eval", "--format", "tsv"))["all"][:3] == EXPECTED
        )
        assert read_corpus(gold).texts == read_corpus("set/test.in").texts == tuple(TEXTS.values())
    assert entities("found.eval::text=set/test.in") == [f"{row[3]}/Gene" for row in MENTIONS]
    assert "also an input" in nerblend("convert", "set", "-o", "set/test.in").err


def test_mentions_take_their_text_from_another_system(gold, nerblend):
    save(Path("mentions"), FORMS["mentions"])
    result = nerblend("combine", "mentions", gold, "--method", "majority", "-o", "out.jsonl")
    assert result.code == 0, result.err
    assert entities("out.jsonl") == ["β-catenin/Gene", "Zorb kinase/Gene", "QLX/Gene", "MRN/Gene"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("d9\t0\t2\tNo\tGene\n", 'found:1: no text has the id "d9"'),
        ("d3\t1\t4\tQLX\tGene\n", "shifted"),
        ("d3|1 3|QLX\n", "shifted"),
        ("d3|7 30\n", "shifted"),
        (lines(RAW[:1] * 2), "2 lists of entities, but there are 3 texts"),
        ('{"tokens": ["a"], "entities": [[0, 1, "x"]]}', 'need a "text"'),
        ("d3\t0\t3\tQLX\n", "where their type should be"),
        ('{"text": "ab cd", "tokens": ["ab", "cd"], "spans": [[1, 2, "x"]]}', "count tokens"),
        (lines([{"text": "> " + TEXTS["d3"], "entities": RAW[2]}]), "shifted"),
        ("d3,0,3,QLX,Gene\n", "needs a header"),
        (str(RAW), "json.dumps"),
    ],
)
def test_mentions_that_fit_no_text_are_refused(content, cause, gold, nerblend):
    result = nerblend("score", gold, save(Path("found"), content))
    assert (result.code, result.out) == (1, "")
    assert cause in result.err


def test_unquoted_offsets_must_fit_the_gold_tokens(nerblend):
    save(Path("gold"), "a\tO\n,\tO\nbcd\tB-x\ne\tO\n")
    assert (
        "::text=FILE"
        in nerblend("score", "gold", save(Path("a"), "id,start,end,type\n1,3,6,x\n")).err
    )


def test_a_set_of_rules():
    example = {
        "data": {"text": ["a-b", "c"]},
        "label": [[0, 2, "x"]],
        "weak_labels": [[], [[1, 2, "y"]]],
    }
    save(Path("test.json"), json.dumps({"0": example}))
    save(Path("meta.json"), json.dumps({"lf": ["silent", "Ion, or Salt"]}))
    assert read("test.json").corpus.sentences() == [["a-b", "c"]]
    assert entities("test.json") == ["a-b c/x"]
    assert entities("test.json::rule=Ion, or Salt") == ["c/y"]
    assert entities("test.json::rule=silent") == []
    with pytest.raises(InputError, match='choose from "silent"'):
        read("test.json::rule=loud")
    with pytest.raises(InputError, match="rule=NAME"):
        api.score("test.json", "test.json")
