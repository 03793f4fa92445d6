"""The commits or reviews behind each number of a page, by the key that its link carries."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from bot.analysis.facts import Kind
from bot.analysis.period import month_of
from bot.profile.listings import CommitList, ListedReview
from bot.profile.model import CommitLine, Profile
from bot.profile.sanitize import public
from bot.profile.wording import count, day_name, month_name

_ITEM_KINDS = {Kind.FEATURE: ("features", "feature"), Kind.FIX: ("bugs", "bug fix")}
_EXCLUDED = "Commits with excluded lines"


class Selection(Struct, frozen=True):
    title: str
    commits: tuple[CommitLine, ...]


NO_COMMITS = Selection("Commits", ())


def selections(profile: Profile) -> dict[str, Selection]:
    """A profile's lists of commits by key: "all", and every other key that has a commit."""
    titles = {"all": "All commits"}
    shas: defaultdict[str, set[str]] = defaultdict(set)

    def add(key: str, title: str, *found: str) -> None:
        titles[key] = title
        shas[key].update(found)

    for line in profile.commits:
        for key, title in _keys_of(line):
            add(key, title, line.ref.sha)
    for month in profile.months:
        for item in month.items:
            if item.kind in _ITEM_KINDS:
                key, noun = _ITEM_KINDS[item.kind]
                in_all, in_month = (
                    count(getattr(each.totals, key), noun) for each in (profile, month)
                )
                found = [ref.sha for ref in item.commits]
                add(key, in_all, *found)
                add(f"{key}:{month.month}", f"{in_month} in {month_name(month.month)}", *found)
    for skill in profile.skills:
        found = [ref.sha for ref in skill.evidence]
        part = f": the strongest of {skill.commits:,} commits" if skill.commits > len(found) else ""
        add(f"skill:{skill.name}", f"Evidence of {skill.name}{part}", *found)
    for name, metric in profile.quality.metrics.items() if profile.quality else ():
        found = [ref.sha for ref in metric.commits]
        add(f"quality:{name}", f"The sample behind “{metric.label}”", *found)

    position = {line.ref.sha: index for index, line in enumerate(profile.commits)}
    chosen = {"all": Selection(titles["all"], profile.commits)}
    for key, members in shas.items():
        if indexes := sorted(position[sha] for sha in members if sha in position):
            chosen[key] = Selection(titles[key], tuple(profile.commits[i] for i in indexes))
    return chosen


def repository_selection(listed: CommitList, key: str) -> Selection:
    """The list of a repository's commits that a key names."""
    what, _, name = key.partition(":")
    every = listed.commits
    kinds = {each: (kind, noun) for kind, (each, noun) in _ITEM_KINDS.items()}
    if key == "all":
        title, found = "All commits", list(every)
    elif key in kinds:
        kind, noun = kinds[key]
        title = count(getattr(listed.totals, key), noun)
        found = [each for each in every if each.part_of is kind]
    elif key == "excluded":
        title, found = _EXCLUDED, [each for each in every if each.line.lines_excluded]
    elif what == "language":
        title, found = f"Commits in {name}", [each for each in every if name in each.line.languages]
    elif what == "automation":
        bots = (each for each in every if each.author.is_automation)
        title, found = f"Commits by {name}", [b for b in bots if public(b.author.name) == name]
    else:
        return NO_COMMITS
    # A title repeats the key, which anyone can put in a link.
    return Selection(title, tuple(each.line for each in found)) if found else NO_COMMITS


def review_selection(reviews: Sequence[ListedReview], key: str) -> tuple[str, list[ListedReview]]:
    """The title, and the reviews: all that they gave, a month's, or those to or from someone."""
    what, _, name = key.partition(":")
    found = [review for review in reviews if review.is_given == (what != "from")]
    if key == "given":
        return "Reviews given", found
    if what == "given" and (found := [each for each in found if month_of(each.day) == name]):
        return f"Reviews given in {month_name(name)}", found
    if what in ("to", "from"):
        found = [each for each in found if each.other and each.other.slug == name]
        if found and (other := found[0].other):
            return f"Reviews {'given' if what == 'to' else 'received'} {what} {other.name}", found
    return "Reviews", []


def _keys_of(line: CommitLine) -> list[tuple[str, str]]:
    day, repository = line.day.isoformat(), line.ref.repository
    month = month_name(day)
    role, commits = (
        ("coauthored", "Co-authored commits") if line.coauthored else ("commits", "Commits")
    )
    keys = [
        (role, commits),
        (f"{role}:{day[:7]}", f"{commits} in {month}"),
        (f"all:{day[:7]}", f"All commits in {month}"),
        (f"all:{day}", f"All commits on {day_name(line.day)}"),
    ]
    if line.coauthored:
        return keys
    keys.append((f"repository:{repository}", f"Commits to {repository}"))
    keys += [(f"language:{name}", f"Commits in {name}") for name in line.languages]
    if line.ref.pull:
        keys.append(("pulls", "Commits that came with a pull request"))
    if line.lines_excluded:
        keys.append(("excluded", _EXCLUDED))
    return keys
