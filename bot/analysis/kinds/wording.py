"""The words of a commit message, without what surrounds them: tags, templates and trailers."""

import re
from collections.abc import Iterator
from functools import lru_cache

_BODY_CHARACTERS = 3000
_SUBJECT_WORDS = 30
_BODY_WORDS = 60
_BODY_LINES = 60

# "[gpu]", "net/http:", "Arm backend:" or a ticket, ahead of what was done.
_LEAD = re.compile(
    r"\W{0,4}?(?:[\[【][^\]】]*[\]】]|[A-Z][A-Z0-9]+-\d+\b|[^\s:]+(?:,? [^\s:]+){0,2}:(?=\s)"
    r"|(?:[A-Z]\S* ){1,4}- ):?\s*"
)
_PULL_NUMBER = re.compile(r"\((?:#|gh-)\d+\)")
_TOKEN = re.compile(r"`[^`]{1,80}`|https?://\S+|[#@]?\w+(?:['’.]\w+)*(?:\(\))?|->|=>")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]{3,}")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", re.DOTALL)
_NOT_PROSE = re.compile(
    r"#+ |[-*] \[ ?\]|[\w-]+-(?i:by|id|url|session|with|info):|[|>]|cc[ :]|\* (?:__->__ )?#\d"
    r"|(?:Differential Revision|Reviewed By|Pulled By|Pull Request [Rr]esolved|Stack from)\b"
)
_END_OF_DESCRIPTION = re.compile(
    r"(?:#+ |\*\*)\W*(?:check ?list|test(?:ing| plan)|before submitting)|test plan:", re.I
)
# Chinese has no spaces, so a whole phrase arrives as one token and is read by its verb.
_CHINESE = {
    "修复": "fix",
    "修正": "fix",
    "解决": "fix",
    "新增": "add",
    "添加": "add",
    "增加": "add",
    "支持": "support",
    "重构": "refactor",
    "删除": "remove",
    "文档": "docs",
}
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e|ly)$")
_DOUBLED = re.compile(r"(?<=\w\w)([bgmnprt])\1$")


def subject_words(subject: str) -> tuple[list[str], list[str]]:
    """The stems of the leading tags, and of the rest."""
    subject = _PULL_NUMBER.sub("", subject)
    start = 0
    while (lead := _LEAD.match(subject, start)) and subject[lead.end() :].strip():
        start = lead.end()
    return _stems(subject[:start], _SUBJECT_WORDS), _stems(subject[start:], _SUBJECT_WORDS)


def body_words(subject: str, body: str) -> tuple[list[str], list[str]]:
    """The stems of the description, and of its lists, which are often squashed commits."""
    if not body:
        return [], []
    prose: list[str] = []
    lists: list[str] = []
    title = _PULL_NUMBER.sub("", subject).strip()
    for line in filter(None, _prose_lines(body)):
        if not line.startswith("* "):
            prose.append(line)
        elif line[2:] != title:
            lists.append(line)
    return _stems(" ".join(prose), _BODY_WORDS), _stems(" ".join(lists), _BODY_WORDS // 2)


def description_lines(body: str) -> list[str]:
    """The description's paragraphs and list entries, each with its wrapped lines joined."""
    found = [""]
    for line in _prose_lines(body.removeprefix("Summary:")):
        if not line or line.startswith(("* ", "- ")):
            found.append(line)
        else:
            found[-1] = f"{found[-1]} {line}".lstrip()
    return list(filter(None, found))


def _prose_lines(body: str) -> Iterator[str]:
    """Each line up to the checklist or test plan. A heading, trailer or table is an empty line."""
    for line in _HIDDEN.sub("", body[:_BODY_CHARACTERS]).split("\n")[:_BODY_LINES]:
        line = line.strip()
        if line and _END_OF_DESCRIPTION.match(line):
            break
        yield "" if not line or _NOT_PROSE.match(line) else line


def name_parts(subject: str) -> set[str]:
    """Stems from inside names, such as "exception" in NullPointerException."""
    names = (token for token in _TOKEN.findall(subject) if stem(token) == "NAME")
    return {stem(part) for name in names for part in _NAME_PARTS.findall(name)}


def _stems(text: str, limit: int) -> list[str]:
    return list(map(stem, _TOKEN.findall(text[: limit * 10])[:limit]))


@lru_cache(maxsize=50_000)
def stem(token: str) -> str:
    """A word without its ending, or in capitals the sort of thing that it is."""
    if not token.isascii():
        token = next((word for verb, word in _CHINESE.items() if verb in token), token)
    if token[0] == "#":
        return "ISSUE"
    if token[0] == "@" or "://" in token:
        return "LINK"
    if token.isdigit():
        return "NUMBER"
    if token.removeprefix("v")[:1].isdigit():
        return "VERSION" if "." in token else "NAME"
    word = token.lower().replace("’", "").replace("'", "")
    is_plain = token[1:].islower() or token.isupper() or len(token) < 5
    if word in ("->", "=>"):
        return "ARROW"
    if not (is_plain and word.isalnum()):
        return "NAME"
    word = _SUFFIX.sub("", word[:-3] + "y" if word.endswith(("ies", "ied")) else word)
    return _DOUBLED.sub(r"\1", word)
