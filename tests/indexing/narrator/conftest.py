import pytest

from tests.indexing.narrator.model_server import ModelServer


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server
