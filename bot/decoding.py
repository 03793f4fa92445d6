"""The one place where bytes become text."""

import codecs
import json

# What a word processor or a web page puts in place of spaces and quotation marks.
PLAIN_SPACES = str.maketrans("\u00a0\u3000", "  ", "\u200b")
_PLAIN_TYPOGRAPHY = PLAIN_SPACES | str.maketrans("“”„‘’", '"""\'\'')


def decode_bytes(data: bytes, encoding: str = "utf-8") -> str:
    """Decode git's output or a file. From its first invalid byte on, it is Windows-1252."""
    return data.decode(encoding, "rest_as_cp1252")


def decode_file(data: bytes) -> str:
    """Decode a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with newlines as line endings."""
    # JSON tells the Unicode encodings apart by the same rule as YAML. A statistical detector
    # would now and then take a short file of valid UTF-8 for something else.
    text = decode_bytes(data, json.detect_encoding(data)).replace("\ufeff", "").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain_typography(text: str) -> str:
    """Straighten quotes and spaces, to compare a typed name or path with the real one."""
    return text if text.isascii() else text.translate(_PLAIN_TYPOGRAPHY)


def _rest_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start :].decode("cp1252", "replace"), len(error.object)


codecs.register_error("rest_as_cp1252", _rest_as_cp1252)
