"""An OpenAI-compatible server, and one bounded question to it."""

import os
import re
import time
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import msgspec
from msgspec import Struct

from bot.environment import read_secret, web_address
from bot.errors import BylineError, InputError

if TYPE_CHECKING:
    from bot.settings import Settings

TIMEOUT = 120  # seconds for a whole reply
MAX_TOKENS = 4000  # a reasoning model spends most of them before it writes
_MOST_BYTES = 1024 * 1024
_ADVICE = {
    400: " It must take a JSON schema as `response_format`, and allow BYLINE_LLM_MAX_TOKENS.",
    401: " Check BYLINE_LLM_KEY.",
    403: " Check BYLINE_LLM_KEY.",
    404: " Check BYLINE_LLM_MODEL, and BYLINE_LLM_URL, which usually ends in /v1.",
}


class NoAnswerError(BylineError):
    """No whole reply came, so there is nothing to check or to keep."""


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class Endpoint(Struct, frozen=True):
    url: str
    model: str
    key: str | None = None
    timeout: float = TIMEOUT
    max_tokens: int = MAX_TOKENS

    def __repr__(self) -> str:
        return f"Endpoint(model={self.model!r})"

    @classmethod
    def from_settings(cls, settings: "Settings") -> Self | None:
        """The server's narrator, or None if it has none."""
        limits = settings.llm_timeout or TIMEOUT, settings.llm_max_tokens or MAX_TOKENS
        return cls._checked(settings.llm_url, settings.llm_model, settings.llm_key, *limits)

    @classmethod
    def from_environment(cls) -> Self | None:
        """The command line's narrator, or None if it has none."""
        url, model = os.environ.get("BYLINE_LLM_URL"), os.environ.get("BYLINE_LLM_MODEL")
        if not url and not model:
            return None
        key = read_secret(os.environ, "BYLINE_LLM_KEY")
        timeout = _limit("BYLINE_LLM_TIMEOUT", TIMEOUT)
        return cls._checked(url, model, key, timeout, _limit("BYLINE_LLM_MAX_TOKENS", MAX_TOKENS))

    @classmethod
    def _checked(
        cls, url: str | None, model: str | None, key: str | None, timeout: int, max_tokens: int
    ) -> Self | None:
        url, model = (url or "").strip(), (model or "").strip()
        if not url and not model:
            return None
        if not url or not model:
            missing = "BYLINE_LLM_MODEL" if url else "BYLINE_LLM_URL"
            raise InputError(f"The narrator also needs {missing}. Set it, or unset the other.")
        try:
            url = web_address(url)
        except ValueError as error:
            raise InputError(f"BYLINE_LLM_URL {error}.") from None
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("BYLINE_LLM_KEY holds a character that no key can. Paste it again.")
        if find_spec("openai") is None:
            raise BylineError(
                "BYLINE_LLM_URL is set, but the narrator needs the openai package. "
                "Install Byline with its `narrator` extra, or run: pip install openai"
            )
        return cls(url, model, key or None, timeout, max_tokens)

    def ask(self, instructions: str, facts: str, parts: Sequence[str]) -> dict[str, str]:
        """The model's text for each part, empty if it gave none. Errors never quote the server."""
        import openai

        try:
            body = self._post(_question(instructions, facts, parts))
        except openai.APIStatusError as error:
            advice = _ADVICE.get(error.status_code, "")
            raise NoAnswerError(f"The server answered {error.status_code}.{advice}") from None
        except (openai.APITimeoutError, TimeoutError):
            raise NoAnswerError(
                f"No answer came within {self.timeout:g} seconds. BYLINE_LLM_TIMEOUT allows more."
            ) from None
        except Exception:  # the client lets its transport's errors out while a body is read
            raise NoAnswerError("The connection failed. Check BYLINE_LLM_URL.") from None
        written = self._read(body)
        return {part: text if isinstance(text := written.get(part), str) else "" for part in parts}

    def _read(self, body: bytes) -> dict[str, object]:
        try:
            choice = msgspec.json.decode(body, type=_Completion).choices[0]
        except (ValueError, IndexError, RecursionError):
            raise NoAnswerError("The answer was not a chat completion.") from None
        if choice.finish_reason == "length":
            raise NoAnswerError(
                f"The reply was cut off. Raise BYLINE_LLM_MAX_TOKENS from {self.max_tokens}: "
                "a model's reasoning counts towards it."
            )
        # A server that does not enforce the schema may leave reasoning or a code fence around it.
        text = (choice.message.content or "").rpartition("</think>")[2]
        try:
            return msgspec.json.decode(
                text[text.index("{") : text.rindex("}") + 1], type=dict[str, object]
            )
        except (ValueError, RecursionError):
            raise NoAnswerError("The reply was not the JSON that was asked for.") from None

    def _post(self, question: dict[str, Any]) -> bytes:
        import openai

        deadline = time.monotonic() + self.timeout
        # Left to itself, the client would send this server the OPENAI_* credentials of another.
        client = openai.OpenAI(
            base_url=self.url,
            api_key=self.key or "none",
            organization="",
            project="",
            timeout=self.timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        omitted = {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}

        def send(**limit: Any) -> bytes:
            body = b""
            with client.chat.completions.with_streaming_response.create(
                model=self.model, extra_headers=omitted, **question, **limit
            ) as response:
                # The client's time limit is for each read, which a slow drip never reaches.
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if len(body) > _MOST_BYTES:
                        break
            return body

        with client:
            # Ollama ignores the limit's newer name, and OpenAI's newer models refuse the older.
            try:
                return send(max_tokens=self.max_tokens)
            except openai.BadRequestError as error:
                if "max_completion_tokens" not in error.message:
                    raise
                return send(max_completion_tokens=self.max_tokens)


def _question(instructions: str, facts: str, parts: Sequence[str]) -> dict[str, Any]:
    """A request for a JSON object that has a text for each part."""
    schema = {
        "type": "object",
        "properties": {part: {"type": "string"} for part in parts},
        "required": list(parts),
        "additionalProperties": False,
    }
    return {
        "messages": [
            {"role": "system", "content": instructions},
            {"role": "user", "content": facts},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "sentences", "strict": True, "schema": schema},
        },
    }


def _limit(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not re.fullmatch(r"[0-9]{1,9}", text) or not int(text):
        raise InputError(f"{name} must be a whole number above zero, not {text[:40]!r}.")
    return int(text)
