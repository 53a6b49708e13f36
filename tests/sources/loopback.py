"""A server on 127.0.0.1 that behaves as FlyBase's file store and PubMed's efetch do.

Each request takes the next entry of `faults[path]`, if there is one, and fails in that way.
"""

import json
import socket
import threading
import time
from collections import defaultdict, deque
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape

EFETCH = "/entrez/eutils/efetch.fcgi"
PAGE = b"\n<!DOCTYPE html>\n<html><body>Checking your browser</body></html>"
ERRORS_400 = {
    "timeout-400": "Error: External viewer error: Empty Response. Bytes read: 0 Status: Timeout",
    "relayed-502": "Error: proxy_stream(): &lt;html id=page&gt;502 Proxy Error",
    "bad-ids": "ID list is empty! Possibly it has no correct IDs.",
}
XML_HEAD = (
    '<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet PUBLIC '
    '"-//NLM//DTD PubMedArticle, 1st January 2025//EN" "pubmed_250101.dtd">\n'
)


@dataclass
class Request:
    path: str
    headers: dict
    form: dict
    at: float
    status: int = 0

    @property
    def ids(self):
        return self.form["id"].split(",")


def pubmed_record(pmid, title, abstract):
    """A record with a part for each sentence and inline markup; every fifth id is a book."""
    parts = "".join(
        f'<AbstractText Label="PART">{escape(part)}</AbstractText>'
        for part in abstract.replace(". ", ".\n").splitlines()
    )
    first, space, rest = escape(title).partition(" ")
    body = f"<ArticleTitle><i>{first}</i>{space}{rest}</ArticleTitle>"
    body += f"<Abstract>{parts}</Abstract>" if abstract else ""
    if int(pmid) % 5 == 0:
        return (
            f"<PubmedBookArticle><BookDocument><PMID>{pmid}</PMID><Book><BookTitle>Reviews"
            f"</BookTitle></Book>{body}</BookDocument></PubmedBookArticle>"
        )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{body}</Article>"
        "<OtherAbstract><AbstractText>Résumé.</AbstractText></OtherAbstract>"
        "</MedlineCitation></PubmedArticle>"
    )


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def begin(self, form):
        self.record = Request(self.path, dict(self.headers), form, time.monotonic())
        self.server.requests.append(self.record)
        queue = self.server.faults[self.path]
        self.fault = queue.popleft() if queue else None

    def do_GET(self):
        self.begin({})
        content = self.server.files.get(self.path)
        if content is None:
            return self.answer(404, b"<Error><Code>NoSuchKey</Code></Error>")
        if "Range" not in self.headers or not self.server.ranges:
            return self.answer(200, content)
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        return self.answer(206 if start < len(content) else 416, content[start:])

    def do_POST(self):
        self.begin(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
        key = self.record.form.get("api_key")
        recent = [one for one in self.server.requests if one.at > self.record.at - 1]
        overloaded = sum(one.path == EFETCH for one in recent) > (10 if key else 3)
        if overloaded or self.fault in ("json", "json-200", "bad-key"):
            text = "API key invalid" if self.fault == "bad-key" else "API rate limit exceeded"
            error = json.dumps({"error": f"{text} for {key}", "api-key": key}).encode()
            return self.answer({"json-200": 200, "bad-key": 400}.get(self.fault, 429), error)
        if self.fault in ERRORS_400:
            error = f"<eFetchResult><ERROR>{ERRORS_400[self.fault]}</ERROR></eFetchResult>"
            return self.answer(400, error.encode())
        articles = self.server.articles
        records = [pubmed_record(one, *articles[one]) for one in self.record.ids if one in articles]
        xml = f"{XML_HEAD}<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"
        return self.answer(200, xml.encode())

    def answer(self, status, content):
        if isinstance(self.fault, int):
            status, content = self.fault, b""
        elif self.fault == "html":
            status, content = 200, PAGE
        self.record.status = status
        self.send_response(status)
        if self.fault != "cut-silently":
            self.send_header("Content-Length", str(len(content)))
        if self.path.endswith(".gz"):  # as some stores do; the bytes must stay packed
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        halved = self.fault in ("cut", "cut-silently", "stall")
        self.wfile.write(content[: len(content) // 2] if halved else content)
        if self.fault == "stall":
            self.server.stopping.wait()


class Server(ThreadingHTTPServer):
    """Faults: a status, `html`, `cut`, `cut-silently`, `stall`, `json`, `json-200`, `bad-key`,
    and those of `ERRORS_400`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # path: bytes
        self.articles = {}  # PubMed id: (title, abstract)
        self.faults = defaultdict(deque)
        self.ranges = True
        self.requests = []
        self.stopping = threading.Event()


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


@contextmanager
def no_network():
    """Yield the address of a loopback port that is held but refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
