import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from nerblend.sources.table import SourceSettings
from nerblend.sources.web import Failure, request, retrying


@contextmanager
def counting_server(answer):
    """Yield a loopback address, and a list with an entry for each connection to it."""
    connections = []

    def handle(connection, *_):
        connections.append(connection)
        with suppress(OSError):
            answer(connection)

    with socketserver.TCPServer(("127.0.0.1", 0), handle) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_address[1]}/", connections
        finally:
            server.shutdown()


def get(url):
    settings = SourceSettings(attempts=3, wait=0)

    def attempt():
        with request("GET", url, settings, proxies={"https": ""}):
            pass

    retrying(attempt, "file", settings)


def test_a_dropped_handshake_is_retried():
    with (
        counting_server(lambda connection: connection.recv(65536)) as (url, connections),
        pytest.raises(Failure, match="secure connection broke off"),
    ):
        get(url)
    assert len(connections) == 3


def test_an_untrusted_certificate_is_final(tmp_path):
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out certificate"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with (
        counting_server(lambda c: context.wrap_socket(c, server_side=True)) as (url, connections),
        pytest.raises(Failure, match="certificates"),
    ):
        get(url)
    assert len(connections) == 1
