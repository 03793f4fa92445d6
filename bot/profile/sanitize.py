"""Words that others wrote, made fit to show: titles, names and paths."""

import re

# Controls, lone surrogates, and marks that reorder or hide text. Joiners stay: scripts need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
# Unicode's default ignorable characters, which take up no room: the soft hyphen, joiners and so on.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_SPACES = re.compile(r"\s+")
# A version (left-pad@1.2.3) or an image (logo@2x.png) is no domain, nor is a quoted decorator.
_MAIL_DOMAIN = re.compile(
    r"""(?<=[^\s(\[<{“‘/@])(?<!^["'`])@(?![1-4]x\.(?:png|jpe?g|gif|webp|svg)\b)
    (?:[\w-]{1,63}\.){1,8}(?:[A-Za-z]{2}[A-Za-z0-9-]*|[^\W\d_]{2,})""",
    re.VERBOSE,
)


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey or UTF-8 would refuse."""
    return _SPACES.sub(" ", _UNPRINTABLE.sub("", text))


def public(text: str) -> str:
    """Printable, with each e-mail address cut short: "jo@…"."""
    text = printable(text)
    return " ".join(map(_without_domain, text.split(" "))) if "@" in text else text


def _without_domain(word: str) -> str:
    shortened, addresses = _MAIL_DOMAIN.subn("@…", INVISIBLE.sub("", word))
    return shortened if addresses else word


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    kept = text[: limit - 1]
    whole_words = kept.rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit // 2 else kept).rstrip(" ,;:") + "…"
