"""The people and the pull request that a commit message names."""

import re

from msgspec import Struct

from bot.analysis.facts import Commit, Identity, PullRequest

MOST_NAMED = 500
LONGEST_DESCRIPTION = 2000

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_WRAPPED_LINE = 60
_LONGEST_JOINED = 300
_UNFINISHED = tuple(f" {word}" for word in ("a", "an", "the", "and", "or", "of", "to", "for", "in"))
_COAUTHOR = re.compile(
    r"^[ \t*-]{0,8}(?:co[- ]?(?:author(?:ed[- ]by|s)?|(?:developed|written|created)[- ]by)"
    r"|also-by|(?:paired|pair-programmed)-with)[ \t]{0,8}:[ \t]*"
    r"(?:([^<>\n]{0,256})(?:\n[ \t]{1,8})?<([^<>\n]{0,256})>"
    r"|([^<>@\n]{0,256}) ([\w.+-]{1,64}@[\w.-]{1,190})$)",
    re.IGNORECASE | re.MULTILINE,
)
# How a merge bot says whose pull request it lands: "ghstack PR number: URL by @login".
_LANDED_FOR = re.compile(
    r"^[\w -]{0,30}\b(?:PR|pull request)\b[\w -]{0,20}:\s+https?://\S{1,200}/pull/\d+\s+by\s+"
    r"@([A-Za-z0-9][\w-]{0,38})(?![\w\[-])",
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)
_NUMBER = "([1-9][0-9]{0,8})"
_SQUASHED = re.compile(rf"\(#{_NUMBER}\)\.?$")
_RESOLVED = re.compile(
    rf"^(?:Pull[ -]Request(?: resolved)?|PR-URL): *\S{{1,200}}/pull/{_NUMBER}\b", re.MULTILINE
)
_MERGED = re.compile(rf"(?:Merge pull request|Merge PR|Auto merge of|Rollup merge of) #{_NUMBER}\b")
_CATCH_UP = re.compile(
    r"Merge (?:remote[- ]\w* ?)?branch '(?:(?:origin|upstream)/)?(?:main|master|trunk)'"
)


class Signature(Struct, frozen=True, array_like=True, gc=False):
    """Everyone on a commit, as it spells them."""

    author: Identity
    coauthors: tuple[Identity, ...] = ()
    landed_for: str | None = None  # a login


def split_message(message: str) -> tuple[str, str]:
    """The subject and the body. Git would glue all of a first paragraph into the subject; here
    only a sentence that was wrapped goes on."""
    subject, _, body = message.strip().partition("\n")
    line = subject
    while len(line) >= _WRAPPED_LINE and _goes_on(line, body):
        line, _, body = body.partition("\n")
        subject = f"{subject.rstrip()} {line}"
        if len(subject) >= _LONGEST_JOINED:
            break
    return subject.rstrip(), body.strip()


def _goes_on(line: str, rest: str) -> bool:
    is_unfinished = line.endswith(_UNFINISHED) and rest[:1].isalnum()
    return is_unfinished or (rest[:1].islower() and not line.endswith((".", ")")))


def stored_description(text: str) -> str:
    """The start of a pull request's description, in whole paragraphs and without its comments."""
    text = _COMMENT.sub("", text.replace("\r\n", "\n")).strip()
    return (
        text
        if len(text) <= LONGEST_DESCRIPTION
        else text[:LONGEST_DESCRIPTION].rpartition("\n\n")[0]
    )


def signature_of(commit: Commit) -> Signature:
    body = commit.body
    coauthors: dict[Identity, None] = {}
    if "<" in body or "@" in body:
        for found in _COAUTHOR.findall(body)[:MOST_NAMED]:
            name, email = found[:2] if any(found[:2]) else found[2:]  # some forget the brackets
            if name.strip() or email.strip():
                coauthors[Identity(name.strip().strip('"'), email.strip())] = None
    landed_for = _LANDED_FOR.search(body) if "@" in body and "/pull/" in body else None
    return Signature(commit.author, tuple(coauthors), landed_for[1] if landed_for else None)


def names_too_many(commit: Commit) -> bool:
    """Whether it has more co-authors than `signature_of` reads."""
    body = commit.body
    return body.count("\n") >= MOST_NAMED and len(_COAUTHOR.findall(body)) > MOST_NAMED


def pull_of_merge(merge: Commit) -> PullRequest | None:
    """GitHub starts a merge's body with the title, or ends its subject with the number."""
    number = pull_named_by(merge)
    if number is None:
        return None
    is_titled_below = _MERGED.match(merge.subject)
    title = merge.body.partition("\n")[0] if is_titled_below else _SQUASHED.sub("", merge.subject)
    return PullRequest(number, " ".join(title[:_LONGEST_JOINED].split()))


def is_catch_up(merge: Commit) -> bool:
    return bool(_CATCH_UP.match(merge.subject))


def pull_named_by(commit: Commit) -> int | None:
    found = _SQUASHED.search(commit.subject) or _MERGED.match(commit.subject)
    if not found and "/pull/" in commit.body:
        found = _RESOLVED.search(commit.body)
    return int(found[1]) if found else None
