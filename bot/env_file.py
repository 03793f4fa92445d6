"""The operator's `.env` file."""

import difflib
import io
from collections.abc import Collection
from pathlib import Path

from dotenv.parser import parse_stream

from bot.decoding import decode_file
from bot.errors import InputError

# Names that any web application might use, and that therefore do not mark a file as ours.
_COMMON = {
    *("PORT", "DATABASE_URL", "REDIS_URL", "WEB_CONCURRENCY"),
    *("GITHUB_CLIENT_ID", "GITHUB_CLIENT_SECRET"),
}


def read_env_file(path: Path, known: Collection[str]) -> dict[str, str]:
    """The file's values; none if it is absent, or if it belongs to another application.

    `byline serve .` runs in other projects' checkouts, and must not migrate their database.
    """
    if not path.is_file():
        return {}
    try:
        text = decode_file(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    entries = [entry for entry in parse_stream(io.StringIO(text)) if entry.key or entry.error]
    names = {entry.key.upper() for entry in entries if entry.key and entry.value is not None}
    ours = any(name.startswith("BYLINE_") or name in set(known) - _COMMON for name in names)
    if not ours and names - set(known):
        return {}

    values = {}
    for entry in entries:
        source = entry.original.string
        line = entry.original.line + source[: -len(source.lstrip())].count("\n")
        if entry.key is None or entry.value is None:
            raise InputError(
                f"{path}, line {line}: expected NAME=value. "
                "Put quotes around a value that takes several lines."
            )
        name = entry.key.upper()
        if name == "BYLINE_DEBUG":
            raise InputError(f"{path}, line {line}: {name} is read only from the environment.")
        if name.startswith("BYLINE_") and name not in known:
            nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            raise InputError(f"{path}, line {line}: there is no {name}. Did you mean {nearest}?")
        values[name] = entry.value
    return values
