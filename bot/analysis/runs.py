"""Grouping one author's related commits into runs, each of which becomes a work item."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.analysis.changes import Change
from bot.analysis.facts import Kind, PullRequest
from bot.analysis.kinds.classify import classify
from bot.analysis.kinds.declared import kind_from_labels
from bot.analysis.kinds.novelty import other_work
from bot.analysis.prefixes import TICKET
from bot.analysis.subjects import Subject, parse, without_pull_number
from bot.analysis.words import action_of, has_topic, topic

_DAY = 86_400
_CLOSE = 7 * _DAY
_CLOSE_WITHOUT_A_TOPIC = 2 * _DAY
# These bounds keep the cost of a commit constant, however busy its author or large its diff.
_RECENT_RUNS = 12
_FILES_COMPARED = 200

_ISSUE_IN_BODY = re.compile(
    r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|follow[- ]?up (?:to|of|on|for)|part of|refs?)"
    r":? (?:#|https?://\S{1,140}/issues/)(\d{1,9})\b",
    re.I,
)
_ISSUE_IN_SUBJECT = re.compile(r"(?<![\w/])(?:#|gh-)(\d{1,9})\b")
_ABOUT_COLOUR = re.compile(r"^(?>.*?(?:colou?r|background|border)\b).* #(?:\d{3}){1,2}\b", re.I)
_TICKET = re.compile(rf"\[?({TICKET})\b")
# Files that unrelated changes have in common.
_HUBS = ("CHANGELOG", "CHANGES", "NEWS", "HISTORY", "__init__.py", "package.json", "CMakeLists")
_SUPPORTING = (Kind.TEST, Kind.DOCS)
_MUCH_LARGER = 4
_SMALL = 30  # lines
_MANY_COMMITS = 8  # Whoever adds these to another's pull request does the work that it names.
_RANK = {Kind.FEATURE: 2, Kind.FIX: 1}


class Run:
    """The commits of a pull request, or a lone commit, with whatever has since joined them."""

    __slots__ = (
        "_topic",
        "changes",
        "first",
        "kind",
        "last",
        "lead",
        "numbers",
        "paths",
        "subject",
    )

    def __init__(self, changes: list[Change]) -> None:
        self.changes = changes
        self.lead = _lead(changes)
        self.kind = self.lead.kind
        self.subject = _subject_of(self.lead)
        pull = self.lead.pull
        has_title = pull and (pull.title if len(changes) >= _MANY_COMMITS else pull.own_title)
        if pull and has_title and not self.lead.commit.is_reland:
            is_vague = not has_topic(self.subject.text)
            title = parse(pull.title, "", self.lead.conventions)
            if not (is_vague or len(changes) > 1):
                if _says_more(title, self.subject):
                    self.subject = replace(self.subject, text=title.text)
            else:
                self.kind = _kind_of_pull(pull, title, changes, is_vague) or self.kind
                if is_vague or has_topic(title.text):
                    self.subject = self.subject.retitled(title)
        self.first = changes[0].commit.authored_at
        self.last = changes[-1].commit.authored_at
        self.numbers = _numbers(changes)
        files = [file for change in changes for file in change.files[:_FILES_COMPARED]]
        self.paths = {file.path for file in files}
        self.paths.update([file.old_path for file in files if file.old_path])
        self._topic: frozenset[str] | None = None

    @property
    def topic(self) -> frozenset[str]:
        if self._topic is None:
            self._topic = topic(self.subject.text)
        return self._topic

    def absorb(self, later: "Run") -> None:
        outranked = _RANK.get(later.kind, 0) > _RANK.get(self.kind, 0)
        if outranked or (later.kind is self.kind and later.topic and self._only_prepares(later)):
            self.lead, self.kind = later.lead, later.kind
            self.subject, self._topic = later.subject, later.topic
        self.changes += later.changes
        self.last = max(self.last, later.last)
        self.paths |= later.paths

    def _only_prepares(self, later: "Run") -> bool:
        """As "Improve the tree for loops" does for a larger "Support loops"."""
        if not self.topic:
            return True
        if self.kind not in _RANK:  # A small tweak does not stand for the rewrite that followed it.
            return later.lead.lines > _MUCH_LARGER * self.lead.lines
        is_larger = later.lead.lines >= self.lead.lines and self.kind is Kind.FEATURE
        own, theirs = action_of(self.subject.text), action_of(later.subject.text)
        return is_larger and own in ("improve", "reshape", "move") and theirs in ("add", "offer")


class Runs:
    """One author's runs of one month. They are added oldest first."""

    def __init__(self) -> None:
        self._all: list[Run] = []
        self._recent: list[Run] = []
        self._by_number: dict[int | str, Run] = {}

    def __iter__(self) -> Iterator[Run]:
        return iter(self._all)

    def add(self, run: Run) -> None:
        home = self._origin(run)
        if home:
            home.absorb(run)
            if home in self._recent:
                self._recent.remove(home)
        else:
            home = run
            self._all.append(run)
        if home.kind is not Kind.REVERT:
            self._recent = [home, *self._recent[: _RECENT_RUNS - 1]]
            for number in run.numbers:
                self._by_number.setdefault(number, home)

    def continued_by(self, run: Run) -> Run | None:
        """The run that a run of the next month continues, unless joining would change its kind."""
        origin = self._origin(run)
        return origin if origin and _RANK.get(run.kind, 0) <= _RANK.get(origin.kind, 0) else None

    def _origin(self, run: Run) -> Run | None:
        if run.kind is Kind.REVERT:
            return None
        for number in run.numbers:
            if (earlier := self._by_number.get(number)) and not _only_shares_an_issue(earlier, run):
                return earlier
        for earlier in self._recent:
            if run.first - earlier.last <= _CLOSE and _follows(earlier, run):
                return earlier
        return None


def runs_of_pulls(changes: Sequence[Change]) -> list[Run]:
    pulls: defaultdict[int | str, list[Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: change.commit.authored_at):
        pulls[change.pull.number if change.pull else change.sha].append(change)
    return [Run(members) for members in pulls.values()]


def _subject_of(change: Change) -> Subject:
    return parse(change.commit.subject, change.commit.body, change.conventions)


def _says_more(title: Subject, own: Subject) -> bool:
    """Whether a pull request's title is a new sentence for its one commit, and no shorter."""
    new, old = topic(title.text), topic(own.text)
    is_whole = bool(action_of(title.text)) and not (title.text.endswith("…") or own.is_quoted)
    return is_whole and len(new - old) > 1 and len(new) >= len(old) - 1


def _kind_of_pull(
    pull: PullRequest, title: Subject, changes: list[Change], is_vague: bool
) -> Kind | None:
    """The kind that a pull request's title declares, or suggests more plainly than its commits."""
    if labelled := kind_from_labels(pull.labels):
        return labelled
    if title.kind is Kind.FIX and any(map(_declares_a_feature, changes)):
        return Kind.FEATURE  # Its title is only that of its first commit.
    # A fix often begins with a failing test, which is then its largest commit.
    is_read = is_vague or action_of(title.text) == "fix"
    if title.kind is not Kind.FEATURE and (title.kind or not is_read):
        return title.kind
    files = [file for change in changes for file in change.commit.files]
    if title.kind is Kind.FEATURE:
        return other_work(title, files) or title.kind
    return classify(pull.title, "", files)


def _declares_a_feature(change: Change) -> bool:
    return change.kind is Kind.FEATURE and _subject_of(change).kind is Kind.FEATURE


def _follows(earlier: Run, later: Run) -> bool:
    supports = later.kind in _SUPPORTING and earlier.kind in _RANK
    if earlier.paths.isdisjoint(later.paths):
        # Tests and docs live in files of their own, so they must name the work instead.
        return supports and _names(later.topic, earlier.topic)
    shared = [path for path in earlier.paths & later.paths if not _is_hub(path)]
    if earlier.subject.text.lower() == later.subject.text.lower() and later.topic:
        return True
    if not shared:
        return False
    mostly_shared = 2 * len(shared) >= len(later.paths)
    if not later.topic:
        if _ISSUE_IN_SUBJECT.search(without_pull_number(later.lead.commit.subject)):
            return False  # "Fix #12" is about that issue, which the earlier work did not name.
        # "Fix" or "address comments" says nothing, unless it was worth a pull request of its own.
        close = later.first - earlier.last <= _CLOSE_WITHOUT_A_TOPIC
        same_size = later.kind is not Kind.FEATURE or not later.lead.pull
        is_a_touch = supports or not earlier.topic or not _outgrows(later, earlier)
        return close and mostly_shared and same_size and is_a_touch and _may_finish(earlier, later)
    common = earlier.topic & later.topic
    if len(common) > 1 and common in (earlier.topic, later.topic):
        if later.kind is not Kind.FEATURE:
            return _may_finish(earlier, later)
        # "Add ReorderInputs to the graph passes" builds on "Add graph passes", but is its own.
        return earlier.kind is not Kind.FIX and len(later.topic - common) < 2
    if later.kind is Kind.FEATURE or not common or (_adds(later) and not supports):
        return False
    # One word in common does not make another pull request a part of this one, unless it mends it.
    is_its_own = later.lead.pull and earlier.lead.pull and later.kind is not Kind.FIX
    if is_its_own and not _names(common, later.topic):
        return False
    if earlier.kind is Kind.FEATURE and later.kind not in (Kind.BUILD, Kind.CHORE):
        mends_it = later.kind is Kind.FIX or supports
        builds_on_it = supports or not _outgrows(later, earlier)
        return (builds_on_it and _touches_new_files(earlier, shared)) or (
            mends_it and mostly_shared and _names(common, later.topic)
        )
    return supports and 3 * len(common) >= len(later.topic)


def is_much_larger(lines: int, than: int) -> bool:
    """Whether a change is too large to be a mere follow-up of another."""
    return lines > 3 * than + _SMALL


def _outgrows(later: Run, earlier: Run) -> bool:
    return is_much_larger(later.lead.lines, earlier.lead.lines)


def _only_shares_an_issue(earlier: Run, later: Run) -> bool:
    """One issue may track many pieces of work, which their titles or scopes then tell apart."""
    first, second = earlier.lead.pull, later.lead.pull
    if first and second and first.number == second.number:
        return False
    if first and second and first.number not in later.numbers and later.kind not in _SUPPORTING:
        own, others = earlier.topic, later.topic
        if 3 * len(own & others) < min(len(own), len(others)):
            return True
    scopes = {earlier.subject.scope, later.subject.scope}
    return earlier.kind is later.kind is Kind.FEATURE and len(scopes) == 2 and all(scopes)


def _adds(run: Run) -> bool:
    """After "Add the CSV format", "Add the XML format" is a sibling, whatever its kind."""
    return run.kind is not Kind.FIX and run.subject.text[:3].lower() == "add"


def _may_finish(earlier: Run, later: Run) -> bool:
    return _RANK.get(later.kind, 0) <= _RANK.get(earlier.kind, 0)


def _names(some: frozenset[str], others: frozenset[str]) -> bool:
    """Whether two topics have most of their words in common."""
    common = len(some & others)
    return common > 0 and 2 * common >= max(len(some), len(others))


def _touches_new_files(feature: Run, paths: list[str]) -> bool:
    files = feature.lead.files[:_FILES_COMPARED]
    return not {file.path for file in files if file.status == "A"}.isdisjoint(paths)


def _is_hub(path: str) -> bool:
    return path.rpartition("/")[2].startswith(_HUBS)


def _lead(changes: list[Change]) -> Change:
    """What a pull request is for: its feature, else its fix, else its largest commit."""
    if len(changes) == 1:
        return changes[0]
    total = sum(change.lines for change in changes)

    def standing(change: Change) -> tuple[bool, int, int]:
        says_something = bool(topic(_subject_of(change).text))
        # A small repair late in a pull request mends that pull request, not the project.
        opens_it = change is changes[0] and not (change.pull and change.pull.is_begun_by_another)
        counts = (20 if opens_it or _declares_a_feature(change) else 5) * change.lines >= total
        return says_something, _RANK.get(change.kind, 0) if counts else 0, change.lines

    return max(changes, key=standing)


def _numbers(changes: list[Change]) -> list[int | str]:
    """The pull requests and issues that these commits belong to; GitHub numbers both as one."""
    numbers: list[int | str] = []
    for change in changes:
        commit = change.commit
        if change.pull:
            numbers.append(change.pull.number)
        subject = without_pull_number(commit.subject)
        if ("#" in subject or "gh-" in subject) and not _ABOUT_COLOUR.search(subject):
            numbers += map(int, _ISSUE_IN_SUBJECT.findall(subject))
        if ticket := _TICKET.match(subject):
            numbers.append(ticket[1])
        if "/issues/" in commit.body:
            numbers += map(int, _ISSUE_IN_BODY.findall(commit.body))
            continue
        at = commit.body.find(" #")
        while at >= 0:
            if issue := _ISSUE_IN_BODY.search(commit.body, max(at - 16, 0), at + 12):
                numbers.append(int(issue[1]))
            at = commit.body.find(" #", at + 2)
    return numbers
