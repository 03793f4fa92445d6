"""The few settings that the history commands need, from the process's environment alone.

These commands run inside other people's checkouts, so they never read a `.env` file: it could
move the cache, or send commit messages to a host of its author's choosing.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from bot.decoding import decode_file
from bot.errors import BylineError, InputError

DATA_DIR_CURE = "Set BYLINE_DATA_DIR to a folder that Byline may write in."


def data_dir() -> Path:
    """The data folder, which is made if need be."""
    chosen = os.environ.get("BYLINE_DATA_DIR", "").strip()
    return make_data_dir(user_path(chosen).absolute() if chosen else default_data_dir())


def default_data_dir() -> Path:
    from platformdirs import user_data_path

    return user_data_path("byline", appauthor=False)


def make_data_dir(path: Path) -> Path:
    """Create the data folder for its owner alone, since it may hold private repositories."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(
            f"Cannot make the data folder {path}: a file is in the way. {DATA_DIR_CURE}"
        ) from None
    except OSError as error:
        raise BylineError(
            f"Cannot make the data folder {path}: {error.strerror}. {DATA_DIR_CURE}"
        ) from None
    return path


def user_path(path: str | Path) -> Path:
    """Expand `~` as a shell does. `Path.expanduser` would raise for an unknown `~name`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_secret(variables: Mapping[str, str], name: str) -> str | None:
    """The value of NAME, or the text of the file that NAME_FILE names."""
    value, path = (variables.get(key, "").strip() for key in (name, f"{name}_FILE"))
    if value and path:
        raise InputError(f"{name} and {name}_FILE are both set. Keep one of them.")
    if not path:
        return value or None
    if "\n" in path or "-----BEGIN" in path:
        raise InputError(f"{name}_FILE takes a path. Put the secret itself in {name}.")
    try:
        secret = decode_file(user_path(path).read_bytes()).strip()
    except OSError as error:
        raise InputError(f"{name}_FILE: cannot read {path}: {error.strerror}.") from None
    if not secret:
        raise InputError(f"{name}_FILE: {path} is empty.")
    return secret


def web_address(text: str) -> str:
    """An http(s) address without its trailing slash; raises ValueError with what is wrong."""
    try:
        parts = urlsplit(text)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    if not whole or parts.query or parts.fragment or any(map(str.isspace, text)):
        raise ValueError("must be an address such as https://example.com")
    return parts.geturl().rstrip("/")
