import gzip
import hashlib
import io
import json
import random
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import pytest

from nerblend.sources.mirrors import from_mirror
from nerblend.sources.origins import checksum
from nerblend.sources.table import COLUMNS, TABLE, SourceSettings, read_sources
from tests.sources.loopback import PAGE

DATA = random.Random(0).randbytes(200_000)
PACKED = gzip.compress(DATA)
SYNONYMS = "/FB2026_02/precomputed_files/synonyms/fb_synonym_fb_2026_02.tsv.gz"


def sha(content):
    return hashlib.sha256(content).hexdigest()


def tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


def arguments(name, *rows, **settings):
    """A command line for a table of these rows: name, checksum, addresses, archive checksum."""
    lines = [COLUMNS, *([*row, *"-" * (len(COLUMNS) - len(row))] for row in rows)]
    Path("sources.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    settings = {"mirrors": ["first", "second"], "downloads": "kept", "wait": 0} | settings
    options = ["--into", "in", "--origin", "origin.json", "--table", "sources.tsv"]
    return ["step", "fetch", name, *options, "--settings", json.dumps(settings)]


def origins():
    return [record["origin"] for record in json.loads(Path("origin.json").read_text())]


def outputs():
    return [path for path in Path("in").rglob("*") if path.is_file()]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fetch_data(nerblend, server):
    server.files["/a"] = DATA
    row = ("set/a.txt", sha(DATA), f"{server.url}/a")
    return lambda **settings: nerblend(*arguments("set/a.txt", row, **settings))


@pytest.fixture
def fetch_release(nerblend, server):
    """Fetch the bundled table's row for FlyBase's synonyms from the loopback server."""
    server.files[SYNONYMS] = PACKED
    name = "flybase/fb_synonym.tsv.gz"
    (row,) = (line.split("\t") for line in TABLE.read_text().splitlines() if line.startswith(name))
    return lambda **settings: nerblend(*arguments(name, row, flybase_url=server.url, **settings))


def test_a_mirror_is_used_without_a_request(fetch_data, server):
    put("second/set/a.txt", DATA)
    assert fetch_data().code == 0
    assert (Path("in/set/a.txt").read_bytes(), origins(), server.requests) == (DATA, ["mirror"], [])


@pytest.mark.parametrize(
    ("content", "cause"), [(DATA[1:], "wrong checksum"), (PAGE, "HTML page"), (b"", "empty")]
)
def test_a_bad_file_in_a_mirror_is_refused_and_left_alone(fetch_data, content, cause):
    put("first/set/a.txt", content)
    result = fetch_data()
    assert result.code == 1
    assert "first/set/a.txt" in result.err and cause in result.err
    assert (outputs(), Path("first/set/a.txt").read_bytes()) == ([], content)


def test_a_download_is_made_once_and_keeps_its_address(fetch_data, server):
    for _ in range(2):
        assert fetch_data().code == 0
        assert (Path("in/set/a.txt").read_bytes(), origins()) == (DATA, [f"{server.url}/a"])
        Path("in/set/a.txt").unlink()
    assert len(server.requests) == 1


def test_a_damaged_earlier_download_is_replaced(fetch_data):
    put("kept/set/a.txt", b"damaged")
    assert fetch_data().code == 0
    assert Path("in/set/a.txt").read_bytes() == DATA


@pytest.mark.parametrize("fault", [202, 405, 429, 503, "html", "cut", "stall"])
def test_a_passing_fault_is_retried(fetch_data, server, fault):
    server.faults["/a"].append(fault)
    assert fetch_data(timeout=0.5).code == 0
    assert Path("in/set/a.txt").read_bytes() == DATA


@pytest.mark.parametrize(
    ("fault", "cause", "requests"),
    [(202, "bot filter", 3), (405, "bot filter", 3), ("html", "HTML page", 3), (404, "404", 1)],
)
def test_a_lasting_fault_is_named(fetch_data, server, fault, cause, requests):
    server.faults["/a"].extend([fault] * 9)
    result = fetch_data(attempts=3)
    assert (result.code, outputs(), len(server.requests)) == (1, [], requests)
    assert cause in result.err.split("could not be downloaded")[1]


def test_a_download_with_the_wrong_checksum_leaves_nothing(fetch_data, server):
    server.files["/a"] = DATA[::-1]
    result = fetch_data()
    assert f"wrong checksum (expected SHA-256 {sha(DATA)}, found {sha(DATA[::-1])})" in result.err
    assert outputs() == list(Path("kept/set").iterdir()) == []


@pytest.mark.parametrize("ranges", [True, False])
def test_a_later_run_goes_on_from_the_last_byte(fetch_data, server, ranges):
    server.ranges = ranges
    server.faults["/a"].extend(["cut", "html", "html"])
    assert (fetch_data(attempts=2).code, outputs()) == (1, [])
    assert fetch_data().code == 0
    assert server.requests[-1].headers["Range"] == f"bytes={len(DATA) // 2}-"
    assert Path("in/set/a.txt").read_bytes() == DATA


def test_a_killed_download_keeps_what_had_arrived(fetch_data, server):
    server.faults["/a"].append("stall")
    row = ("set/a.txt", sha(DATA), f"{server.url}/a")
    with subprocess.Popen([sys.executable, "-m", "nerblend", *arguments("set/a.txt", row)]) as job:
        while job.poll() is None and not any(
            path.stat().st_size == len(DATA) // 2 for path in Path("kept/set").glob(".partial*")
        ):
            time.sleep(0.02)
        job.kill()
    assert outputs() == []
    assert fetch_data().code == 0
    assert [request.status for request in server.requests] == [200, 206]


def test_attempts_that_make_progress_are_not_counted(fetch_data, server):
    server.faults["/a"].extend(["cut"] * 6)
    assert fetch_data(attempts=2).code == 0


def test_no_network_says_what_to_do(nerblend, offline):
    result = nerblend(*arguments("set", ("set/a.txt", sha(DATA), f"{offline}/a"), attempts=50))
    assert (result.code, outputs(), result.err.count("Trying again")) == (1, [], 1)
    for part in ("set/a.txt:", f"{offline}/a", "network", "first/set/a.txt", "make demo"):
        assert part in result.err


def test_an_archive_backs_up_the_first_address(nerblend, server):
    server.files["/all.tar.gz"] = tar({"./._a.txt": b"x", "deep/README": b"x", "deep/a.txt": DATA})
    row = ("set/a.txt", sha(DATA), f"{server.url}/gone {server.url}/all.tar.gz#a.txt")
    assert nerblend(*arguments("set/a.txt", row)).code == 0
    assert (Path("in/set/a.txt").read_bytes(), origins()) == (DATA, [f"{server.url}/all.tar.gz"])


@pytest.mark.parametrize(
    ("files", "cause"), [({"a.txt": b"other"}, "wrong checksum"), ({"b.txt": DATA}, "no a.txt")]
)
def test_a_file_from_an_archive_is_checked(nerblend, offline, files, cause):
    put("first/set/all.tar.gz", tar(files))
    result = nerblend(*arguments("set", ("set/a.txt", sha(DATA), f"{offline}/all.tar.gz#a.txt")))
    assert (result.code, outputs()) == (1, [])
    assert cause in result.err


def test_a_model_comes_from_its_archive_or_from_a_mirrors_folder(nerblend, server):
    files = {"config.cfg": b"[nlp]", "ner/model": DATA}
    archive = tar({f"m-1/m/m-1/{name}": data for name, data in files.items()} | {"m-1/x.py": b""})
    server.files["/m-1.tar.gz"] = archive
    listing = "".join(f"{sha(data)}  m-1/{name}\n" for name, data in files.items())
    row = ("models/m-1", sha(listing.encode()), f"{server.url}/m-1.tar.gz#m/m-1/", sha(archive))
    command = arguments("models/m-1", row)
    assert nerblend(*command).code == 0
    assert checksum(Path("in/models/m-1")) == row[1]

    for name, data in (files | {".DS_Store": b"x"}).items():
        put(f"first/models/m-1/{name}", data)
    assert (nerblend(*command).code, origins(), len(outputs())) == (0, ["mirror"], 2)
    put("first/models/m-1/ner/model", b"changed")
    assert "wrong checksum" in nerblend(*command).err


def test_a_release_is_downloaded_still_packed(fetch_release, server):
    server.faults[SYNONYMS].extend(["cut-silently", 202])
    assert fetch_release().code == 0
    assert Path("in/flybase/fb_synonym.tsv.gz").read_bytes() == PACKED
    assert [request.status for request in server.requests] == [200, 202, 206]


def test_a_withdrawn_release_is_not_replaced_by_another(fetch_release):
    assert fetch_release().code == 0
    result = fetch_release(flybase_release="FB2019_01")
    assert result.code == 1
    for part in ("FB2019_01 seems to be withdrawn", "first/flybase/fb_synonym_fb_2019_01.tsv.gz"):
        assert part in result.err


def test_a_gzip_that_is_cut_off_at_its_source_is_refused(fetch_release, server):
    server.files[SYNONYMS] = PACKED[:-100]
    result = fetch_release()
    assert (result.code, outputs()) == (1, [])
    assert "cut off" in result.err


def test_a_file_that_changed_between_two_parts_is_fetched_afresh(fetch_release, server):
    server.faults[SYNONYMS].extend(["cut", 404])
    assert fetch_release().code == 1
    server.files[SYNONYMS] = gzip.compress(DATA[::-1])
    assert fetch_release().code == 0
    assert Path("in/flybase/fb_synonym.tsv.gz").read_bytes() == server.files[SYNONYMS]


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("se", {}, 'no source is named "se"'),
        ("set", {"mirror": []}, "mirror: unknown key"),
        ("set", {"flybase_release": "2026"}, "flybase_release"),
        ("set", {}, "It has no address"),
    ],
)
def test_bad_requests_are_named(nerblend, name, settings, cause):
    assert cause in nerblend(*arguments(name, ("set/a.txt", sha(DATA)), **settings)).err


def test_the_mirror_holds_every_source_that_has_a_checksum(mirror, tmp_path):
    settings = SourceSettings(mirrors=(mirror,))
    for source in read_sources(TABLE, settings):
        if source.sha256:
            assert from_mirror(source, tmp_path / source.name, settings).sha256 == source.sha256
