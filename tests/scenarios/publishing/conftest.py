import pytest

from tests.support.scenes import Scene


@pytest.fixture
def scene(byline, github, tmp_path):
    return Scene(byline, github, tmp_path / "projects")


@pytest.fixture
def engine(scene):
    """Installed on 10 April 2025, with March's summary posted."""
    project = scene.engine()
    scene.install(project)
    return project
