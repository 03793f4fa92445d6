"""The listing that `byline people` prints."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.analysis.people.resolve import Member, Spelling
from bot.profile.sanitize import printable
from bot.profile.wording import count

_HOW_TO_CORRECT = (
    "To correct a merge, add a line to .mailmap, or to `aliases` or `keep_apart` in "
    ".github/byline.yml.\nTo correct who is automation, use `bots` or `not_bots` there.\n"
)


class Entry(Struct, frozen=True):
    member: Member
    commits: int
    coauthored: int
    landed: int  # for people, who are credited with them


def people_lines(entries: Sequence[Entry]) -> Iterator[str]:
    ordered = sorted(
        entries,
        key=lambda e: (-e.commits - e.landed, -e.coauthored, e.member.person.name.casefold()),
    )
    people = [entry for entry in ordered if not entry.member.person.is_automation]
    automation = [entry for entry in ordered if entry.member.person.is_automation]
    identities = sum(len(entry.member.spellings) for entry in entries)
    yield (
        f"{count(identities, 'identity', 'identities')}: {count(len(people), 'person', 'people')}"
        f" and {count(len(automation), 'kind')} of automation.\n"
    )
    for title, group in (("People", people), ("Automation", automation)):
        if group:
            yield f"\n{title}\n"
        for entry in group:
            yield f"\n{_heading(entry)}\n"
            yield from map(_spelling_line, entry.member.spellings)
    yield f"\n{_HOW_TO_CORRECT}"


def _heading(entry: Entry) -> str:
    person = entry.member.person
    figures = [count(entry.commits, "commit")]
    if entry.coauthored:
        figures.append(f"{entry.coauthored:,} co-authored")
    if entry.landed:
        figures.append(f"{entry.landed:,} landed for people")
    if person.is_hidden:
        figures.append("hidden")
    login = f" (@{person.login})" if person.login and not person.is_automation else ""
    return printable(f"{person.name}{login}: {', '.join(figures)}")


def _spelling_line(spelling: Spelling) -> str:
    identity = spelling.identity
    address = f" <{identity.email}>" if identity.email else ""
    reason = f"  ({spelling.reason})" if spelling.reason else ""
    return f"  {'+' if reason else ' '} {printable(identity.name + address)}{reason}\n"
