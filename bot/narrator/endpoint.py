"""An OpenAI-compatible server, and one bounded question to it."""

import os
import time
from importlib.util import find_spec
from typing import Self

import msgspec
from msgspec import Struct

from bot.environment import read_secret, web_address
from bot.errors import BylineError, InputError

_MOST_TOKENS = 2000  # a reasoning model spends most of them before it writes
_MOST_BYTES = 256 * 1024
_ADVICE = {
    401: " Check BYLINE_LLM_KEY.",
    403: " Check BYLINE_LLM_KEY.",
    404: " Check BYLINE_LLM_MODEL, and BYLINE_LLM_URL, which usually ends in /v1.",
}


class NoAnswerError(BylineError):
    """The server failed, which says nothing about what the model would write."""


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
    timeout: float = 60  # seconds for a whole reply

    def __repr__(self) -> str:
        return f"Endpoint(model={self.model!r})"

    @classmethod
    def from_settings(cls, url: str | None, model: str | None, key: str | None) -> Self | None:
        """None where no narrator is set. A local server needs no key."""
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
        return cls(url, model, key or None)

    @classmethod
    def from_environment(cls) -> Self | None:
        url, model = os.environ.get("BYLINE_LLM_URL"), os.environ.get("BYLINE_LLM_MODEL")
        key = read_secret(os.environ, "BYLINE_LLM_KEY") if url else None
        return cls.from_settings(url, model, key)

    def ask(self, instructions: str, facts: str) -> str:
        """The model's words; none if it was cut off. Errors never quote the server."""
        import openai

        try:
            body = self._post(instructions, facts)
        except openai.APIStatusError as error:
            advice = _ADVICE.get(error.status_code, "")
            raise NoAnswerError(f"The server answered {error.status_code}.{advice}") from None
        except (openai.APITimeoutError, TimeoutError):
            raise NoAnswerError(f"No answer came within {self.timeout:g} seconds.") from None
        except Exception:  # the client lets its transport's errors out while a body is read
            raise NoAnswerError("The connection failed. Check BYLINE_LLM_URL.") from None
        try:
            choice = msgspec.json.decode(body, type=_Completion).choices[0]
        except (ValueError, IndexError, RecursionError):
            raise NoAnswerError("The answer was not a chat completion.") from None
        return "" if choice.finish_reason == "length" else choice.message.content or ""

    def _post(self, instructions: str, facts: str) -> bytes:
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
        request = client.chat.completions.with_streaming_response.create(
            model=self.model,
            messages=[
                {"role": "system", "content": instructions},
                {"role": "user", "content": facts},
            ],
            max_completion_tokens=_MOST_TOKENS,
            extra_headers={"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()},
        )
        body = b""
        with client, request as response:
            # The client's time limit is for each read, which a slow drip never reaches.
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > _MOST_BYTES:
                    break
        return body
