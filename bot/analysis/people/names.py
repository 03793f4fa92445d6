"""What a name can and cannot say about its owner."""

import re
import unicodedata

_PLACEHOLDERS = """
    root, admin, administrator, user, username, ubuntu, unknown, none, nobody, anonymous, guest,
    dev, developer, git, github, test, name, me, owner, pi, vagrant, runner, contributor, author,
    your name, my name, user name, first last, firstname lastname, full name, john doe, test user,
    git user, ec2 user, ec2 default user, cloud user, default user, system administrator, no name,
    unknown user, unknown author, no author, local user, ubuntu user, build user, live session user
"""
_WEAK_NAMES = frozenset(name.strip() for name in _PLACEHOLDERS.split(","))
_WORD = re.compile(r"[^\W_]+")
_HAN_OR_HANGUL = re.compile(r"[\u3400-\u9fff\uac00-\ud7af]{3,}")
_TOOL_SUFFIX = re.compile(r" \(aider\)$")


def tidy(name: str) -> str:
    return _TOOL_SUFFIX.sub("", " ".join(name.split())).strip("\"'“”")


def words_of(name: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name)
        # Only Latin accents go: elsewhere a mark makes another letter.
        name = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return _WORD.findall(name.casefold())


def is_weak_name(name: str) -> bool:
    words = " ".join(words_of(name))
    return not words or words in _WEAK_NAMES


def full_name_key(name: str) -> str | None:
    """The same for each spelling of a full name. None for a first name, initials or a handle."""
    if is_weak_name(name):
        return None
    if _HAN_OR_HANGUL.fullmatch(name):
        return name
    if name.count(",") == 1:
        name = " ".join(reversed(name.split(",")))
    words = words_of(name)
    is_full = " " in name.strip() and sum(len(word) > 1 for word in words) >= 2
    return " ".join(words) if is_full else None


def squeezed(name: str) -> str:
    """Letters and digits alone, so that `Mira-Okafor` meets `miraokafor`."""
    return "".join(words_of(name))
