"""The paper-scale preset, scaled down, with FlyBase and PubMed on a loopback server."""

import gzip
import json
import subprocess
import sys

import pytest

from nerblend.formats.read import read_corpus, read_documents
from nerblend.formats.tables import read_table
from nerblend.noisy.databases.read import read_gene_tables
from tests.conftest import ROOT
from tests.sources.loopback import EFETCH

FLY = ROOT / "resources/sample/fly"
RELEASE = "/FB2026_02/precomputed_files"
SYNONYMS = f"{RELEASE}/synonyms/fb_synonym_fb_2026_02.tsv.gz"
LISTS = f"{RELEASE}/references/entity_publication_fb_2026_02.tsv.gz"
KEY = "0123456789abcdef-not-a-real-key"
ARTICLES = 20


def flybase_file(header, rows):
    lines = ["", "## FlyBase", header, *map("\t".join, rows), "## Finished", ""]
    return gzip.compress("\n".join(lines).replace("FLY", "FBgn0000").encode())


def publish_the_sample(server):
    lists, names = read_gene_tables([FLY / "article_genes.tsv"], [FLY / "gene_names.tsv"])
    deleted = [("FLY001", "wg", "FBrf1", str(pmid)) for pmid in range(99299991, 99299999)]
    server.files[LISTS] = flybase_file(
        "#entity_id\tentity_name\tFlyBase_publication_id\tPubMed_id",
        [*((gene, "x", "FBrf1", article) for article, gene in lists.to_numpy()), *deleted],
    )
    server.files[SYNONYMS] = flybase_file(
        "##primary_FBid\torganism_abbreviation\tcurrent_symbol",
        (
            (gene, "Dmel", known.iloc[0], "", "", "|".join(known.iloc[1:]))
            for gene, known in names.groupby("gene")["name"]
        ),
    )
    for path in FLY.glob("*.PubTator"):
        lines = [line.split("|") for line in path.read_text().splitlines() if "|" in line]
        for (pmid, _, title), (_, _, abstract) in zip(lines[::2], lines[1::2], strict=True):
            server.articles[pmid] = (title, abstract)


@pytest.mark.slow
def test_the_preset_survives_its_servers_failures(server, tmp_path, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    publish_the_sample(server)
    server.faults[SYNONYMS].extend([202, "cut", "html"])
    server.faults[LISTS].extend([405, "cut-silently"])
    server.faults[EFETCH].extend(["cut", None, 429, "json-200", "json"])
    study = {
        "pubmed": {"url": server.url + EFETCH, "articles": ARTICLES, "batch": 8},
        "gold": {"abstracts": {"files": ["sample:fly/gold.PubTator"], "documents": []}},
        "parser": {"parses": ["sample:parses.conllu.gz"], "shards": 2},
        "curve": {"fractions": [0.5]},
    }
    sources = {"flybase_url": server.url, "wait": 0, "attempts": 3}
    config = tmp_path / "small.yaml"
    config.write_text(
        json.dumps({"mirrors": [], "sources": sources, "studies": {"genes-fly": study}})
    )
    command = [sys.executable, "-m", "nerblend", "run", "--preset", "paper-scale", tmp_path]
    command += ["--", "--configfile", config, "--cores", "1"]

    stopped = subprocess.run(command, capture_output=True, text=True)
    assert stopped.returncode != 0 and "pubmed.log" in stopped.stderr, stopped.stderr
    assert "rate limit" in (tmp_path / "logs/paper-scale/genes-fly/pubmed.log").read_text()
    received = set([request for request in server.requests if request.path == EFETCH][1].ids)
    before = len(server.requests)

    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert {request.path for request in server.requests[before:]} == {EFETCH}
    assert all(received.isdisjoint(request.ids) for request in server.requests[before:])

    results = tmp_path / "results/paper-scale"
    fetched = {one.id for one in read_documents(results / "genes-fly/pubmed/abstracts.PubTator")}
    gold = {one.id for one in read_documents(FLY / "gold.PubTator")}
    assert len(fetched) == ARTICLES and fetched & gold
    assert set(read_corpus(results / "genes-fly/corpora/noisy.iob2").document_ids) == fetched - gold
    assert "not in PubMed" in (results / "genes-fly/pubmed/missing.tsv").read_text()
    scores = read_table(results / "genes-fly/scores.tsv").query("subset == 'all'")
    assert {"hmm", "crf2", "bootstrap"} <= set(scores["method"]) and scores["exact"].max() > 0
    assert (results / "report.html").is_file()

    manifest = (results / "manifest.json").read_text()
    origins = {one["origin"] for one in json.loads(manifest)["inputs"]}
    assert origins == {"sample", server.url + EFETCH} | {
        f"{server.url}{path} (FB2026_02)" for path in (SYNONYMS, LISTS)
    }
    assert str(tmp_path) not in manifest and str(ROOT) not in manifest
    written = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(KEY.encode() in content for content in written)
    assert KEY not in stopped.stderr + finished.stderr
