"""What stands ahead of a subject's own words: kinds, scopes, tickets and hosts' boilerplate."""

import re
from functools import lru_cache

from bot.analysis.conventions import Conventions
from bot.analysis.facts import Kind
from bot.analysis.kinds.names import KIND_OF_EMOJI, kind_named
from bot.analysis.words import FILLER, action_of, has_topic, word_set

TICKET = (
    r"(?!(?i:UTF|SHA|ISO|RFC|CVE|CWE|PEP|GPT|OPT|AES|RSA|FP|INT|ESP|ARM|GPL|USB|TLS|HTTP|IEEE"
    r"|CIFAR)-)[A-Z]{2,10}-\d+"
)

_MOST_PREFIXES = 8
# A ticket alone, or after the word that a tracker or a host puts ahead of every one.
_REFERENCE = rf"(?:{TICKET}|(?:[\w./-]{{0,40}}#|gh-|bpo-)\d+)"
_TRACKED = (
    r"(?i:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|issue|bug|ticket|task)"
    rf"(?i: for| issue| bug)?:? ?{_REFERENCE}(?:, ?{_REFERENCE}){{0,5}}"
    r"|(?i:bug|issue|ticket|task|(?:merged? )?(?:pr|pull request)) [#!]?\d+"
)
# No sentence opens with one of these, so they are tags in any case and without a colon.
_ABBREVIATION = r"(?i:enh|fea|feat|tst|bld|maint|mnt|mtn|cln|chore|wip) (?=[A-Za-z])"
_PREFIX = re.compile(
    rf"(?P<tracker>(?:{_TRACKED})(?: ?(?:--?|[:：|–—])(?= |$)|[:：]|$)"
    rf"|[\[(](?:{_TRACKED}|{_REFERENCE})[\])]:?"
    rf"|{_REFERENCE}(?:, ?{_REFERENCE}){{0,5}}(?: ?(?:--?|[:：|–—]))?(?= |$)"
    rf"|{_REFERENCE}\|"
    r"|(?:fixup|squash|amend)!)"
    r"|[\[【](?P<tag>[^\[\]】]{1,48})[\]】] ?[:：-]?(?![\w-]*\()|[(（](?P<aside>[\w ]{1,20})[)）]:?"
    r"|(?P<emoji>:[a-z_0-9+]{1,30}:|[\u2190-\u2bff\U0001f000-\U0001faff])[\ufe0f\u200d]*"
    r"|(?P<bullet>[-*•] |1\. )"
    r"|(?P<branch>(?i:feat|feature|fix|bugfix|hotfix|chore|refactor))/(?!\w+:)(?:\d+[ -])?"
    r"|(?P<capitals>[A-Z]{2,8}(?:/[A-Z]{2,8})?) (?![#\d:(|–—-])"
    rf"|(?={_ABBREVIATION})(?P<abbreviation>\w+) "
)
_TRACKERS_WORD = re.compile(rf"[\[(]?(?:{_TRACKED})")
_LABEL = re.compile(
    r"(?P<label>[\w.`][\w./+&,`-]{0,59}+(?: [\w./+&,`-]{1,40}+){0,3}?)"
    r"[!！]?(?: ?[(（\[](?P<within>[^)）\]]{0,60})[)）\]](?:\([^)]{1,60}\))?[!！]?)?"
    r"(?: ?(?P<colon>(?<! ):(?![:/])|:(?![:/a-z])|：)| (?:--?|[–—|])(?= ))"
)
_MAY_HAVE_A_LABEL = re.compile(r"[:：]| [-–—|]")
# Most subjects, which need no closer look.
_PLAIN_START = re.compile(rf"(?!{_ABBREVIATION})[A-Z]?[a-z]+ (?!.*\d$)")
_VALUE = re.compile(r"(?:true|false|null|none|nil|\d+)\b|[\"'{]")
_LABEL_WORD = re.compile(r"[^\W_]+")
_SHORT_TAGS = re.compile(r"[A-Z]{2,3}(?:/[A-Z]{2,3})+")
_LIST = re.compile(r"[/,+&|]")
# Unlike CI or TEST, these never open an ordinary sentence.
_PLAINLY_TAGS = word_set(
    "BUG FIX ENH FEA FEAT PERF DOC DOCS TST BLD MAINT MNT MTN CLN STY CHORE WIP"
)
_BREAKING = word_set("breaking 💥 :boom:")
# Tags for a state of review or a sort of change that is no kind of ours.
_NEITHER_KIND_NOR_SCOPE = word_set(
    """wip draft rfc mrg nfc ez easy minor major nit misc trivial be breaking change changes skip no
    not cherry pick backport reland improvement improvements new other dev hackathon sprint patch pr
    task summary changelog automated follow up followup fixup issue n x"""
)
# These are the sentence's verb, as in "Release: 1.4" and "remove: the old flag".
_VERBS = word_set("add update remove delete improve deprecate release rename support")
_EVERYWHERE = word_set("core src lib main master all general app code")


class Prefixes:
    """Reads a subject's prefixes. `rest` is what follows them."""

    __slots__ = ("closes_an_issue", "is_breaking", "kinds", "rest", "scopes", "unmarked", "verb")

    def __init__(self, subject: str, conventions: Conventions) -> None:
        self.kinds: list[Kind] = []
        self.scopes: list[str] = []
        self.verb = ""
        self.is_breaking = self.closes_an_issue = False
        self.rest = subject
        kept = ""
        for _ in range(_MOST_PREFIXES):
            if _PLAIN_START.match(self.rest) and not _MAY_HAVE_A_LABEL.search(self.rest):
                break
            declared = len(self.kinds)
            end = self._read_mark(conventions) or self._read_label(conventions)
            if not end:
                break
            prefix, self.rest = self.rest[:end], self.rest[end:].lstrip()
            if len(self.kinds) == declared and not _TRACKERS_WORD.match(prefix):
                kept += f"{prefix.rstrip()} "
        self.unmarked = kept + self.rest if self.rest or self.kinds else subject

    @property
    def kind(self) -> Kind | None:
        """In "[CI][Bugfix]", the first tag only says where."""
        for kind in self.kinds:
            if kind in (Kind.REVERT, Kind.FIX, Kind.FEATURE):
                return kind
        return self.kinds[0] if self.kinds else None

    def _read_mark(self, conventions: Conventions) -> int:
        mark = _PREFIX.match(self.rest)
        if not mark or not mark.lastgroup:
            return 0
        form, name = mark.lastgroup, mark[mark.lastgroup]
        if form == "tracker":
            self.closes_an_issue |= name.lstrip("[(")[:3].lower() == "fix"
        elif form == "emoji":
            self.kinds += [KIND_OF_EMOJI[name]] if name in KIND_OF_EMOJI else []
            self.is_breaking |= name in _BREAKING
        elif form == "tag":
            # "[Hackathon 9th No.8]" and "[2/N]" number a series.
            if not self._read_tag(name, conventions) and not _is_a_tag(name.split(" ")[0]):
                self._add_scope(name, conventions)
        elif form == "aside" and mark[0].endswith(":"):
            if not self._read_tag(name, conventions):
                self._add_scope(name, conventions)
        elif form != "bullet":
            may_be_a_tag = form != "capitals" or _is_ahead_of_a_sentence(mark, conventions)
            if not (may_be_a_tag and self._read_tag(name, conventions)):
                return 0
        return mark.end()

    def _read_label(self, conventions: Conventions) -> int:
        found = _LABEL.match(self.rest) if _MAY_HAVE_A_LABEL.search(self.rest) else None
        if not found:
            return 0
        label, within, following = found["label"], found["within"], self.rest[found.end() :]
        if label.count("`") % 2:
            return 0  # The colon is in code, as in "Change `:mode`".
        declared = len(self.kinds)
        if self._read_tag(label, conventions):
            if any(kind in (Kind.TEST, Kind.DOCS, Kind.BUILD) for kind in self.kinds[:declared]):
                del self.kinds[declared:]  # "docs: fix: a link" mends no product
            if within and not _is_a_tag(within) and not re.fullmatch(_REFERENCE, within):
                self._add_scope(within, conventions)
        elif following[:1] not in (" ", "") and found["colon"] == ":":
            return 0
        elif within is None and _is_a_scope(label, found, following.lstrip(), conventions):
            self._add_scope(label, conventions)
        else:
            return 0
        self.is_breaking |= "!" in found[0] or "！" in found[0]
        return found.end()

    def _read_tag(self, name: str, conventions: Conventions) -> bool:
        """Whether a name tells the sort of change, rather than its place."""
        kinds = _kinds_in(name)
        if not kinds and (learned := conventions.tags.get(name)):
            kinds = (learned,)
        lowered = name.lower()
        if not (kinds or name in conventions.tags or lowered in _VERBS or _is_a_tag(name)):
            return False
        self.kinds += kinds
        self.is_breaking |= lowered.removeprefix("bc-").startswith("breaking")
        if lowered in _VERBS:
            self.verb = name.capitalize()
        return True

    def _add_scope(self, name: str, conventions: Conventions) -> None:
        name = name.replace("`", "").strip()
        if _tells(name):
            self.scopes.append(conventions.scopes.get(name.lower(), name))


@lru_cache(maxsize=1024)
def _kinds_in(name: str) -> tuple[Kind, ...]:
    """As in "TST/ENH" and "RFC, feat". In "test/parser" the first word is a folder."""
    if whole := kind_named(name):
        return (whole,)
    parts = [part for part in _LIST.split(name) if not _is_a_tag(part)]
    kinds = tuple(filter(None, map(kind_named, parts)))
    # Short capitals that are listed with a plain tag are tags too: "INF/DOC".
    are_tags = bool(_SHORT_TAGS.fullmatch(name)) and not _PLAINLY_TAGS.isdisjoint(parts)
    return kinds if are_tags or len(kinds) == len(parts) else ()


@lru_cache(maxsize=1024)
def _is_a_tag(name: str) -> bool:
    words = _LABEL_WORD.findall(name.lower())
    if words[:1] in (["skip"], ["no"]) and words[1:] == ["ci"]:
        return True
    return all(w in _NEITHER_KIND_NOR_SCOPE or w.removeprefix("v").isdigit() for w in words)


@lru_cache(maxsize=1024)
def _tells(scope: str) -> bool:
    return bool(has_topic(scope) or kind_named(scope)) and scope.lower() not in _EVERYWHERE


def _is_ahead_of_a_sentence(mark: re.Match[str], conventions: Conventions) -> bool:
    """True of "CI Run on Windows", and not of "CI runs twice"."""
    if mark["capitals"].partition("/")[0] in _PLAINLY_TAGS:
        return True
    following = mark.string[mark.end() :].partition(" ")[0]
    is_learned = mark["capitals"] in conventions.tags
    return following.istitle() or (is_learned and action_of(following) is not None)


def _is_a_scope(label: str, found: re.Match[str], following: str, conventions: Conventions) -> bool:
    """A label that the repository often uses, or else a short name before a colon."""
    if label.lower() in conventions.scopes:
        return True
    if not found["colon"] or not following or _VALUE.match(following):
        return False
    first, *others = label.lower().split()
    if not others or first.endswith(","):
        return True
    return len(others) == 1 and FILLER.isdisjoint((first, *others)) and not action_of(first)
