import json
import sys

import pytest

from bot.errors import BylineError, InputError
from bot.narrator.endpoint import Endpoint, NoAnswerError
from bot.settings import Settings, load_settings
from tests.support.model_server import completion

FACTS = json.dumps({"1": {"changes": [{"title": "a parser"}]}})


def test_a_question_is_a_chat_completion_with_the_key(model):
    endpoint = Endpoint(model.url, "tiny-1", "key-1")
    assert endpoint.ask("Rules", FACTS, ["1"]) == {"1": "Worked on a parser."}
    [request] = model.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == "Bearer key-1"
    assert request.sent["model"] == "tiny-1"
    assert request.sent["messages"][0] == {"role": "system", "content": "Rules"}
    assert request.sent["response_format"]["json_schema"]["schema"]["required"] == ["1"]
    assert "key-1" not in repr(endpoint)


def test_the_credentials_of_another_service_are_not_sent(model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "not-for-this-server")
    Endpoint(model.url, "tiny-1").ask("Rules", FACTS, ["1"])
    assert "not-for-this-server" not in str(model.requests[0].headers)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (401, "answered 401. Check BYLINE_LLM_KEY"),
        (400, "must take a JSON schema"),
        (completion('{"1": "Added a parser."}', "length"), "Raise BYLINE_LLM_MAX_TOKENS"),
        (completion(None, "length"), "reasoning counts"),
        (completion('{"1": "Added a parser but'), "not the JSON"),
        (500, "answered 500"),
        (307, "answered 307"),
        ("cut", "connection failed"),
        (b"<html>", "not a chat completion"),
        (b'{"choices": []}', "not a chat completion"),
        (completion("x" * 2_000_000), "not a chat completion"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_and_not_retried(model, fault, message):
    model.fault = fault
    with pytest.raises(NoAnswerError, match=message):
        Endpoint(model.url, "tiny-1").ask("Rules", FACTS, ["1"])
    assert len(model.requests) == 1


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_an_answer_that_never_ends_is_given_up(model, fault):
    model.fault = fault
    with pytest.raises(NoAnswerError, match="No answer came"):
        Endpoint(model.url, "tiny-1", timeout=0.2).ask("Rules", FACTS, ["1"])


def test_the_token_limit_goes_by_the_name_that_the_server_takes(model):
    endpoint = Endpoint(model.url, "tiny-1", max_tokens=300)
    first = endpoint.ask("Rules", FACTS, ["1"])
    model.fault = "newer"
    assert endpoint.ask("Rules", FACTS, ["1"]) == first
    limits = [{k: v for k, v in each.sent.items() if "tokens" in k} for each in model.requests]
    assert limits == [{"max_tokens": 300}, {"max_tokens": 300}, {"max_completion_tokens": 300}]


def test_each_part_is_read_alone_whatever_surrounds_it(model):
    model.fault = completion('<think>{"1": 0}?</think>```json\n{"1": "Yes.", "2": [], "9": ""}```')
    parts = Endpoint(model.url, "tiny-1").ask("Rules", FACTS, ["1", "2", "3"])
    assert parts == {"1": "Yes.", "2": "", "3": ""}


def test_the_environment_names_the_endpoint(model, monkeypatch, tmp_path):
    for name in ("URL", "MODEL", "KEY"):
        monkeypatch.delenv(f"BYLINE_LLM_{name}", raising=False)
    assert Endpoint.from_environment() is None
    (tmp_path / "key").write_text("key-1\r\n")
    monkeypatch.setenv("BYLINE_LLM_URL", f"{model.url}/")
    monkeypatch.setenv("BYLINE_LLM_MODEL", "tiny-1")
    monkeypatch.setenv("BYLINE_LLM_KEY_FILE", str(tmp_path / "key"))
    assert Endpoint.from_environment() == Endpoint(model.url, "tiny-1", "key-1")

    monkeypatch.setenv("BYLINE_LLM_TIMEOUT", "600")
    monkeypatch.setenv("BYLINE_LLM_MAX_TOKENS", "300")
    limited = Endpoint(model.url, "tiny-1", "key-1", 600, 300)
    assert Endpoint.from_environment() == limited
    assert Endpoint.from_settings(load_settings(env_file=tmp_path / "none")) == limited


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("MODEL", "", "also needs BYLINE_LLM_MODEL"),
        ("URL", "", "also needs BYLINE_LLM_URL"),
        ("URL", "127.0.0.1:8080", "BYLINE_LLM_URL must be an address"),
        ("KEY", "“key”", "BYLINE_LLM_KEY holds a character"),
        ("TIMEOUT", "2m", "BYLINE_LLM_TIMEOUT must be a whole number"),
        ("MAX_TOKENS", "0", "BYLINE_LLM_MAX_TOKENS must be .*above zero"),
    ],
)
def test_a_wrong_setting_is_named(model, monkeypatch, tmp_path, name, value, message):
    for each, text in {"URL": model.url, "MODEL": "tiny-1", name: value}.items():
        monkeypatch.setenv(f"BYLINE_LLM_{each}", text)
    with pytest.raises(InputError, match=message):
        Endpoint.from_environment()
    with pytest.raises(InputError, match=message):
        Endpoint.from_settings(load_settings(env_file=tmp_path / "none"))


def test_a_missing_extra_says_how_to_install_it(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(BylineError, match="`narrator` extra"):
        Endpoint.from_settings(Settings(llm_url=model.url, llm_model="tiny-1"))
