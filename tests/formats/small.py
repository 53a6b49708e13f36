"""A small gold file and a system's output, and ways to write them down."""

from nerblend.formats.read import read_documents

GOLD = {
    "101": [
        "IL-2/B-protein gene/O binds/O NF-κB/B-protein p50/I-protein ./O",
        '#/O "/O NA/O null/O nan/O O/B-creative-work "/O 1,000/O =1+1/O ,/O ;/O',
    ],
    "102": [
        "Naïve/B-cell T/I-cell cells/I-cell (/O CD4/B-protein CD8/B-protein )/O die/O",
        "They/O lack/O the/O long/B-protein terminal/I-protein repeat/I-protein",
    ],
}
SYSTEM = {
    "101": [
        "IL-2/B-protein gene/I-protein binds/O NF-κB/B-protein p50/I-protein ./O",
        '#/B-cell "/O NA/O null/O nan/O O/B-creative-work "/O 1,000/O =1+1/O ,/O ;/O',
    ],
    "102": [
        "Naïve/O T/B-cell cells/I-cell (/O CD4/B-protein CD8/B-protein )/O die/B-DNA",
        "They/O lack/O the/O long/B-protein terminal/I-protein repeat/I-protein",
    ],
}
# gold, found, exact, left, right
COUNTS = {
    "DNA": [0, 1, 0, 0, 0],
    "cell": [1, 2, 0, 0, 1],
    "creative-work": [1, 1, 1, 1, 1],
    "protein": [5, 5, 4, 5, 4],
    "all": [7, 9, 5, 6, 6],
}


def pairs(sentence):
    return [tuple(item.rsplit("/", 1)) for item in sentence.split()]


def sentences(documents):
    return [pairs(sentence) for document in documents.values() for sentence in document]


def conll(documents, row="{}\t{}".format, marker="###MEDLINE:{}\n\n", gap="\n", retag=list):
    text = ""
    for name, document in documents.items():
        text += marker.format(name)
        for sentence in document:
            words, tags = zip(*pairs(sentence), strict=True)
            text += "".join(row(*pair) + "\n" for pair in zip(words, retag(tags), strict=True))
            text += gap
    return text


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def counts(result):
    """From the TSV of `nerblend score` for one system."""
    assert result.code == 0, result.err
    rows = [line.split("\t") for line in result.out.splitlines()[1:]]
    return {row[1]: list(map(int, row[2:7])) for row in rows}


def entities(source):
    """Each mention of a file, as "text/type"."""
    documents = read_documents(source)
    return [f"{m.quote(d.text)}/{m.type}" for d in documents for m in d.mentions]
