"""Folding the ways in which one name is typed on different keyboards."""

import re
import unicodedata
from functools import lru_cache

_LATIN_ACCENT = re.compile("[\u0300-\u036f]")  # elsewhere a mark makes another letter
# Unicode does not take these apart, but its name for each says what it is made from.
_MADE_FROM = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]{1,2})(?: WITH .*)?")
_OTHER_LETTERS = str.maketrans({"ð": "d", "þ": "th", "ŋ": "n", "ə": "e"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})


def fold(text: str) -> str:
    """In lower case, and with plain Latin letters: `Michał Sokół` is `michal sokol`."""
    if text.isascii():
        return text.lower()
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return "".join(map(_plain, unicodedata.normalize("NFC", bare).translate(_OTHER_LETTERS)))


def spelled_out(text: str) -> str:
    """As a passport has it: `Müller` is `mueller`."""
    return unicodedata.normalize("NFC", text).lower().translate(_SPELLED_OUT)


@lru_cache(maxsize=1 << 12)
def _plain(letter: str) -> str:
    made_from = _MADE_FROM.fullmatch(unicodedata.name(letter, ""))
    return made_from[1].lower() if made_from else letter
