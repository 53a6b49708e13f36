"""Titles and abstracts from PubMed's efetch service."""

import hashlib
import json
import os
import re
import time
from collections.abc import Container, Iterable, Sequence
from itertools import islice

from nerblend.errors import InputError
from nerblend.files import read_text, write_text
from nerblend.progress import progress
from nerblend.sources.pubmed_xml import Article, parse_reply
from nerblend.sources.table import PubmedSettings, SourceSettings
from nerblend.sources.web import Failure, TemporaryFailure, refusal, request, retrying

KEY_VARIABLE = "NCBI_API_KEY"
REQUESTS_A_SECOND = 3
REQUESTS_A_SECOND_WITH_KEY = 10


class Client:
    """Sends one request at a time, within the rate limit."""

    def __init__(self, pubmed: PubmedSettings, settings: SourceSettings) -> None:
        self._pubmed, self._settings = pubmed, settings
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._ready = 0.0

    def articles(self, ids: Sequence[str]) -> list[Article]:
        return retrying(lambda: self._post(ids), "PubMed", self._settings)

    def _post(self, ids: Sequence[str]) -> list[Article]:
        # The key travels in the body, so no address in an error or a proxy's log can hold it.
        form = {
            "db": "pubmed",
            "retmode": "xml",
            "id": ",".join(ids),
            "tool": "nerblend",
            "email": self._pubmed.email,
            "api_key": self._key or None,
        }
        time.sleep(max(self._ready - time.monotonic(), 0))
        try:
            with request("POST", self._pubmed.url, self._settings, data=form) as reply:
                content = reply.content
        finally:
            rate = REQUESTS_A_SECOND_WITH_KEY if self._key else REQUESTS_A_SECOND
            self._ready = time.monotonic() + 1 / rate
        if reply.status_code != 200:
            complaint = self._complaint(content)
            failure = refusal(reply, complaint)
            if reply.status_code == 400 and not _blames_the_request(complaint):
                raise TemporaryFailure(str(failure))
            raise failure
        try:
            return parse_reply(content)
        except InputError as error:
            raise TemporaryFailure(self._complaint(content) or str(error).rstrip(".")) from None

    def _complaint(self, content: bytes) -> str:
        """The error message in a JSON or XML reply, without the key that it may echo."""
        text = content.decode(errors="replace")
        if self._key:
            text = re.sub(re.escape(self._key), KEY_VARIABLE, text, flags=re.IGNORECASE)
        found = re.search(r'(?:"error"\s*:\s*"|<ERROR>)([^"<]{1,200})', text)
        return " ".join(found[1].split()) if found else ""


def _blames_the_request(complaint: str) -> bool:
    """efetch answers HTTP 400 to a bad key or bad ids, but also when its back end fails."""
    is_relayed = re.search("External viewer|proxy_stream", complaint)
    return not is_relayed and bool(re.search(r"api.?key|\b(u|pm)?ids?\b", complaint, re.IGNORECASE))


def draw_order(ids: Iterable[str], seed: int) -> list[str]:
    """A seeded shuffle in which any two ids keep their order, whatever else is listed."""
    return sorted(ids, key=lambda pmid: hashlib.sha256(f"{seed}:{pmid}".encode()).digest())


def fetch_abstracts(
    ids: Iterable[str], pubmed: PubmedSettings, settings: SourceSettings
) -> tuple[list[Article], dict[str, str]]:
    """The articles that have an abstract, by id, and why each other id that was tried has none.

    A draw goes on until it has `pubmed.articles` abstracts. Every reply is stored as it arrives,
    and no stored id is asked for again.
    """
    listed = set(ids)
    valid = {pmid for pmid in listed if re.fullmatch(r"[1-9][0-9]*", pmid)}
    missing = dict.fromkeys(listed - valid, "not a PubMed id")
    order = draw_order(valid, pubmed.seed)
    wanted = min(pubmed.articles or len(order), len(order))

    service = hashlib.sha256(pubmed.url.encode()).hexdigest()[:8]
    store = settings.downloads.expanduser() / "pubmed" / service
    known: dict[str, list[str] | None] = {}
    for path in sorted(store.glob("[!.]*.json")):
        known |= json.loads(read_text(path))

    client = Client(pubmed, settings)
    found: list[Article] = []
    with progress("PubMed abstracts", wanted) as update:
        for position, pmid in enumerate(order):
            if len(found) == wanted:
                break
            if pmid not in known:
                batch = _next_batch(order, position, known, pubmed.batch)
                try:
                    articles = client.articles(batch)
                except Failure as failure:
                    done = f"{len(found):,} of {wanted:,} abstracts"
                    raise Failure(f"stopped at {done}: {failure}") from None
                reply = dict.fromkeys(batch) | {a.id: [a.title, a.abstract] for a in articles}
                write_text(store / f"{pmid}.json", json.dumps(reply))
                known |= reply
            texts = known[pmid]
            if texts and texts[1]:
                found.append(Article(pmid, *texts))
                update(len(found), "")
            else:
                missing[pmid] = "no abstract" if texts else "not in PubMed"
    return sorted(found, key=lambda article: int(article.id)), dict(sorted(missing.items()))


def _next_batch(order: list[str], start: int, known: Container[str], size: int) -> list[str]:
    later = (order[position] for position in range(start, len(order)))
    return list(islice((pmid for pmid in later if pmid not in known), size))
