import pytest

from tests.sources.loopback import no_network, serving


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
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
