import pytest

from tests.sources.loopback import no_network, serving


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch, offline):
    """Any address but loopback goes to a proxy that refuses, so no test can reach the network."""
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, offline)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NCBI_API_KEY", raising=False)


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def offline():
    with no_network() as url:
        yield url
