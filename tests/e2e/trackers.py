"""Each issue tracker in turn. A test module asks for them with pytest_plugins = "trackers"."""
import pytest

from support.gitea import Gitea
from support.stand_ins import GitHub, GitLab
from support.tracked import Project


@pytest.fixture(scope="session")
def gitea(tmp_path_factory):
    with Gitea(tmp_path_factory.mktemp("gitea")) as server:
        yield server


@pytest.fixture(params=["gitea", "github", "gitlab"])
def forge(request):
    """Gitea is the real one, and the other two are stand-ins."""
    if request.param == "gitea":
        yield request.getfixturevalue("gitea").begin()
        return
    with {"github": GitHub, "gitlab": GitLab}[request.param]() as stand_in:
        yield stand_in
    assert getattr(stand_in, "quick_actions", []) == []


@pytest.fixture
def project(tmp_path, db, forge):
    return Project(tmp_path, db, forge)
