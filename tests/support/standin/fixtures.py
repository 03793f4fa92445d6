import pytest


@pytest.fixture
def github():
    # Imported here, so that tests which need no GitHub do not wait for its libraries.
    from tests.support.standin.github import StandIn

    with StandIn() as standin:
        yield standin
