"""Decoding text files as people really save them."""

import codecs

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_file(data: bytes) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1252, and ends every line with a newline alone."""
    text = _decode(data).replace("\ufeff", "").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_bytes(data: bytes) -> str:
    """UTF-8 where it is valid; otherwise the commonest older encoding."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # Without a mark, UTF-16 shows as a zero byte beside each ASCII one.
    if data.count(0) * 4 > len(data):
        little_endian = data[1::2].count(0) > data[::2].count(0)
        return data.decode("utf-16-le" if little_endian else "utf-16-be", "replace")
    return decode_bytes(data.removeprefix(codecs.BOM_UTF8))
