import pytest

from tests.workflow.project import Project


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the users of the demo on one worker, so that it runs once."""
    for item in items:
        if "finished" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("demo"))


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A project in which the demo has run, on two cores. Do not change it."""
    project = Project.create(tmp_path_factory.mktemp("demo") / "a folder")
    project.demo("--cores 2", PYTHONHASHSEED="1", LC_ALL="C.UTF-8")
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy of the finished project."""
    return finished.copy(tmp_path / "copy")


@pytest.fixture
def fresh(tmp_path):
    return Project.create(tmp_path / "fresh")
