import json
from pathlib import Path

import pytest

from nerblend.sources.origins import checksum
from nerblend.sources.pubmed import draw_order
from nerblend.sources.table import COLUMNS
from tests.sources.loopback import EFETCH

KEY = "0123456789abcdef-not-a-real-key"
ARTICLES = {
    str(pmid): (f"Gene {pmid} & α.", f"First part. Part <{pmid}>.") for pmid in range(101, 113)
}


def pubtator(ids):
    return "".join(f"{one}|t|{ARTICLES[one][0]}\n{one}|a|{ARTICLES[one][1]}\n\n" for one in ids)


def written():
    return Path("out.PubTator").read_text(encoding="utf-8")


@pytest.fixture
def pubmed(nerblend, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    server.articles = ARTICLES | {"201": ("No abstract.", "")}

    def run(ids=ARTICLES, *more, **query):
        Path("genes.tsv").write_text("".join(f"{one}\tg1\n{one}\tg2\n" for one in ids))
        query = {"url": server.url + EFETCH, "batch": 5} | query
        settings = {"mirrors": ["mirror"], "downloads": "kept", "wait": 0, "attempts": 2}
        return nerblend(
            *("step", "pubmed", "genes.tsv", "-o", "out.PubTator", "--missing", "missing.tsv"),
            *("--origin", "origin.json", "--settings", json.dumps(settings)),
            *("--pubmed", json.dumps(query), *more),
        )

    return run


def test_abstracts_come_in_batches_and_missing_ids_are_reported(pubmed, server):
    result = pubmed([*ARTICLES, "201", "202", "FBrf1"], email="someone@example.org")
    assert written() == pubtator(ARTICLES)
    assert Path("missing.tsv").read_text().splitlines() == [
        "article\treason",
        "201\tno abstract",
        "202\tnot in PubMed",
        "FBrf1\tnot a PubMed id",
    ]
    assert "not in PubMed: 1" in result.err
    assert [len(request.ids) for request in server.requests] == [5, 5, 4]
    sent = {"db": "pubmed", "tool": "nerblend", "email": "someone@example.org", "api_key": KEY}
    assert all(sent.items() <= request.form.items() for request in server.requests)


@pytest.mark.parametrize(("key", "batch"), [(KEY, 1), ("", 3)])
def test_the_rate_limit_is_never_hit(pubmed, server, monkeypatch, key, batch):
    monkeypatch.setenv("NCBI_API_KEY", key)
    assert pubmed(batch=batch).code == 0
    assert [request.status for request in server.requests] == [200] * (12 // batch)


@pytest.mark.parametrize(
    "fault",
    [429, 502, "json", "json-200", "html", "cut", "cut-silently", "timeout-400", "relayed-502"],
)
def test_a_passing_fault_is_retried(pubmed, server, fault):
    server.faults[EFETCH].append(fault)
    assert pubmed(batch=200).code == 0
    assert written() == pubtator(ARTICLES)


@pytest.mark.parametrize(
    ("fault", "cause"), [("json", "rate limit"), ("json-200", "rate limit"), ("bad-key", "invalid")]
)
def test_a_stopped_run_resumes_and_never_shows_the_key(pubmed, server, fault, cause):
    server.faults[EFETCH].extend([None, fault, fault])
    stopped = pubmed()
    assert (stopped.code, Path("out.PubTator").exists()) == (1, False)
    assert "5 of 12" in stopped.err and cause in stopped.err

    server.faults.clear()
    before = len(server.requests)
    resumed = pubmed()
    assert written() == pubtator(ARTICLES)
    asked = [one for request in server.requests[before:] for one in request.ids]
    assert sorted(asked) == sorted(set(ARTICLES) - set(server.requests[0].ids))

    files = [path.read_text(encoding="utf-8") for path in Path().rglob("*") if path.is_file()]
    assert not any(KEY in text for text in (stopped.err, stopped.out, resumed.err, *files))


@pytest.mark.parametrize("fault", ["bad-key", "bad-ids"])
def test_a_refused_key_or_id_list_is_not_sent_again(pubmed, server, fault):
    server.faults[EFETCH].append(fault)
    assert (pubmed().code, len(server.requests)) == (1, 1)


def test_a_finished_run_asks_for_nothing_again(pubmed, server):
    for _ in range(2):
        assert pubmed([*ARTICLES, "201", "202"], batch=200).code == 0
    assert len(server.requests) == 1


def test_a_draw_is_seeded_and_makes_up_for_missing_abstracts(pubmed):
    ids = [*ARTICLES, *map(str, range(201, 213))]
    for seed in (1, 2):
        assert pubmed(ids, articles=4, seed=seed).code == 0
        assert written() == pubtator(sorted(draw_order(ARTICLES, seed)[:4]))
    assert draw_order(ids, 1) == draw_order(reversed(ids), 1) != draw_order(ids, 2)


def test_nothing_is_requested_when_a_mirror_has_the_abstracts(pubmed, server):
    mirrored = Path("mirror/fly.PubTator")
    mirrored.parent.mkdir()
    mirrored.write_text(pubtator(["101"]), encoding="utf-8")
    Path("t.tsv").write_text(
        "\t".join(COLUMNS) + f"\nfly.PubTator\t{checksum(mirrored)}" + "\t-" * 4
    )
    assert pubmed(ARTICLES, "--table", "t.tsv", mirrored="fly.PubTator").code == 0
    assert (written(), server.requests) == (pubtator(["101"]), [])

    mirrored.unlink()
    assert pubmed(ARTICLES, "--table", "t.tsv", mirrored="fly.PubTator").code == 0
    assert written() == pubtator(ARTICLES)


def test_no_network_says_what_to_do(pubmed, offline):
    result = pubmed(url=offline, mirrored="pubmed/fly_abstracts.PubTator")
    assert result.code == 1
    for part in (offline, "network", "mirror/pubmed/fly_abstracts.PubTator", "make demo"):
        assert part in result.err


def test_lists_with_other_ids_are_refused(pubmed, server):
    assert 'none of its articles (such as "FBrf1")' in pubmed(["FBrf1"]).err
    assert server.requests == []
