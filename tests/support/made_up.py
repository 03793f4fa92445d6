"""Invented people and changes, for the pure functions that need no repository."""

import hashlib
from datetime import UTC, datetime
from itertools import count

from msgspec.structs import force_setattr

from bot.analysis.changes import Change, Person, Repository, ReviewedPull
from bot.analysis.facts import Commit, FileChange, Identity, Kind, PullRequest
from bot.analysis.period import Period
from bot.analysis.references import reference_in
from bot.analysis.reverts import Entry, find_links
from bot.profile.build import build_profile
from bot.profile.inputs import Activity, Contribution
from bot.profile.summary import build_summary

ORCHARD = Repository("acme/orchard", "https://github.com/acme/orchard")
MIRA = Person("mira", "Mira Okafor", "mira", 1)
TOMAS = Person("tomas", "Tomas Lind", "tomas", 2)
YUKI = Person("yuki", "Yuki Arai", "yuki", 3)
HIDDEN = Person("quietone", "Quinn Harlow", "quietone", 4, is_hidden=True)
ROBOT = Person("tidy-bot", "tidy[bot]", is_automation=True)

_LANGUAGES = {"py": "Python", "ts": "TypeScript", "tsx": "TypeScript", "sh": "Shell", "go": "Go"}
_serial = count()


def change(
    subject,
    kind=Kind.FEATURE,
    files=("parser/core.py",),
    *,
    on="2025-03-10",
    by=MIRA,
    body="",
    pull=None,
    lines=20,
    imports=(),
    coauthors=(),
    repository=ORCHARD,
):
    """A path that starts with "+" is a new file. Changes of one day follow in the order made."""
    serial = next(_serial)
    day = datetime.fromisoformat(on).replace(tzinfo=UTC)
    when = int(day.timestamp()) + serial % 80_000
    changed = tuple(
        FileChange(path.lstrip("+"), lines, 0, "A" if path[0] == "+" else "M") for path in files
    )
    suffixes = [file.path.rpartition(".")[2] for file in changed]
    languages = [_LANGUAGES[suffix] for suffix in suffixes if suffix in _LANGUAGES]
    commit = Commit(
        sha=hashlib.sha1(str(serial).encode()).hexdigest(),
        parent="0" * 40,
        author=Identity(by.name, f"{by.slug}@example.org"),
        authored_at=when,
        committed_at=when,
        subject=subject,
        body=body,
        files=changed,
        kind=kind,
        imports=tuple(imports),
    )
    return Change(
        commit=commit,
        repository=repository,
        author=by,
        day=day.date(),
        kind=kind,
        files=changed,
        lines_added=lines * len(changed),
        languages=tuple((name, lines * languages.count(name)) for name in dict.fromkeys(languages)),
        coauthors=tuple(coauthors),
        pull=PullRequest(pull) if isinstance(pull, int) else pull,
    )


def review(reviewer, author, number, on="2025-03-12"):
    day = datetime.fromisoformat(on).date()
    return ReviewedPull(ORCHARD, PullRequest(number), reviewer, author, day)


def link(*changes):
    """Links the reverts and relands among these changes, as indexing would."""
    entries = [
        Entry(
            *(c.sha, None, c.commit.subject, *[c.commit.authored_at] * 3),
            pull=c.pull and c.pull.number,
            reference=reference_in(c.commit.subject, c.commit.body),
        )
        for c in changes
    ]
    links = find_links(entries)
    for each in changes:
        force_setattr(each.commit, "link", links.get(each.sha))


def profile_of(*changes, person=MIRA, **more):
    link(*changes, *more.get("reverts", ()))
    return build_profile([Contribution(ORCHARD, person, authored=changes, **more)], Period())


def summary_of(*changes, month="2025-03", **more):
    link(*changes, *more.get("reverts", ()))
    period = Period.of_month(month) if month else Period()
    return build_summary(Activity(ORCHARD, period, changes=changes, **more))
