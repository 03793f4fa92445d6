import json
import sys

import pytest

from bot.errors import BylineError, InputError
from bot.narrator.endpoint import Endpoint, NoAnswerError
from tests.support.model_server import completion

FACTS = json.dumps({"work": [{"what": "Add a parser"}]})


def test_a_question_is_a_chat_completion_with_the_key(model):
    endpoint = Endpoint(model.url, "tiny-1", "key-1")
    assert endpoint.ask("Rules", FACTS) == "The work included: Add a parser [1]."
    [request] = model.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == "Bearer key-1"
    assert request.sent["model"] == "tiny-1"
    assert request.sent["messages"][0] == {"role": "system", "content": "Rules"}
    assert "key-1" not in repr(endpoint)


def test_the_credentials_of_another_service_are_not_sent(model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "not-for-this-server")
    Endpoint(model.url, "tiny-1").ask("Rules", FACTS)
    assert "not-for-this-server" not in str(model.requests[0].headers)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (401, "answered 401. Check BYLINE_LLM_KEY"),
        (500, "answered 500"),
        (307, "answered 307"),
        ("cut", "connection failed"),
        (b"<html>", "not a chat completion"),
        (b'{"choices": []}', "not a chat completion"),
        (completion("x" * 500_000), "not a chat completion"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_and_not_retried(model, fault, message):
    model.fault = fault
    with pytest.raises(NoAnswerError, match=message):
        Endpoint(model.url, "tiny-1").ask("Rules", FACTS)
    assert len(model.requests) == 1


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_an_answer_that_never_ends_is_given_up(model, fault):
    model.fault = fault
    with pytest.raises(NoAnswerError, match="No answer came"):
        Endpoint(model.url, "tiny-1", timeout=0.2).ask("Rules", FACTS)


def test_a_reply_that_was_cut_off_counts_as_none(model):
    model.fault = completion("Added a parser [1] but not", finish_reason="length")
    assert Endpoint(model.url, "tiny-1").ask("Rules", FACTS) == ""


def test_the_environment_names_the_endpoint(model, monkeypatch, tmp_path):
    for name in ("URL", "MODEL", "KEY"):
        monkeypatch.delenv(f"BYLINE_LLM_{name}", raising=False)
    assert Endpoint.from_environment() is None
    (tmp_path / "key").write_text("key-1\r\n")
    monkeypatch.setenv("BYLINE_LLM_URL", f"{model.url}/")
    monkeypatch.setenv("BYLINE_LLM_MODEL", "tiny-1")
    monkeypatch.setenv("BYLINE_LLM_KEY_FILE", str(tmp_path / "key"))
    assert Endpoint.from_environment() == Endpoint(model.url, "tiny-1", "key-1")


@pytest.mark.parametrize(
    ("url", "name", "key", "message"),
    [
        ("http://127.0.0.1/v1", "", None, "also needs BYLINE_LLM_MODEL"),
        (None, "tiny-1", None, "also needs BYLINE_LLM_URL"),
        ("127.0.0.1:8080", "tiny-1", None, "BYLINE_LLM_URL must be an address"),
        ("http://127.0.0.1/v1", "tiny-1", "“key”", "BYLINE_LLM_KEY holds a character"),
    ],
)
def test_a_wrong_setting_is_named(url, name, key, message):
    with pytest.raises(InputError, match=message):
        Endpoint.from_settings(url, name, key)


def test_a_missing_extra_says_how_to_install_it(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(BylineError, match="`narrator` extra"):
        Endpoint.from_settings(model.url, "tiny-1", None)
