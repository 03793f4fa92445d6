"""Which work items belong to one project. Where that is in doubt, they stay apart.

A project is a feature with its follow-ups, or a run of changes on one theme. Each item is compared
with the one that it would join, so that no chain of small likenesses drifts into other work.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bot.analysis.facts import Kind
from bot.analysis.runs import is_much_larger
from bot.profile.projects.candidates import Candidate
from bot.profile.projects.names import migration_in, shared_name
from bot.profile.projects.terms import Strength, is_a_place_in, terms_of
from bot.profile.work_items import DELIVERED, RankedWorkItem

# The most days between an item and the nearest one of its project.
_DAYS_APART = {Strength.WORD: 30, Strength.NAME: 90, Strength.PHRASE: 90, Strength.SPECIFIC: 180}
_DAYS_BETWEEN_SIBLINGS, _DAYS_BETWEEN_MANY_SIBLINGS = 14, 45
_SHORTEST_RUN = 3  # of changes that share only a word
_FEW_FILES = 5  # a change to more is no part of such a run
# With more than these, the files or the word belong to the product rather than to one project.
_MOST_FOLLOWERS = 20
_FEW_FOLLOWERS = 6
_MOST_USES_OF_A_WORD = 10
_FEWEST_CHANGES_TO_A_HUB = 20
_REARRANGING = (Kind.REFACTOR, Kind.CHORE, Kind.BUILD)
# These bounds keep the cost of an item constant.
_ANCHORS_PER_TERM = 3
_BODY_READ = 2000
_CITED_IN_A_TITLE = re.compile(r"(?:\bPR #?|#)(\d{1,9})\b")
_FOLLOWS = re.compile(
    r"\b(?:follow(?:s|ing)?[- ]?up|continu\w+|builds? on|part of|introduced (?:in|by))"
    r"\b[^.\n#]{0,20}(?:#|\S{1,140}/(?:pull|issues)/)(\d{1,9})\b",
    re.I,
)


def group_items(
    ranked_items: Sequence[RankedWorkItem], earlier: Sequence[str]
) -> list[tuple[list[RankedWorkItem], int]]:
    """Each project's items, the main one first, and how many others build on its new files.

    `ranked_items` are of one repository and come heaviest first. `earlier` are the titles from
    before them, which show the words that were already in use.
    """
    items = [Candidate(ranked) for ranked in ranked_items]
    security = [item for item in items if item.ranked.is_security]
    for item in security[1:]:
        item.join(security[0])
    rest = [item for item in items if not item.ranked.is_security]
    namesakes = _namesakes(rest)
    rest = [item for item in rest if item not in namesakes and not item.is_for_a_tool]
    _discount_hubs(rest)
    _join_migrations(rest)
    _join_by_new_files(rest)
    _join_by_scope(rest)
    _join_by_topic(rest, earlier)
    _join_by_terms(rest, {term for title in earlier for term in terms_of(title)})
    _join_by_references(rest)
    for item, first in namesakes.items():
        item.join(first)
    followers = _followers(items)
    return [
        ([member.ranked for member in item.group], followers[item])
        for item in items
        if item.group[0] is item
    ]


def _namesakes(items: Sequence[Candidate]) -> dict[Candidate, Candidate]:
    """Each item that repeats another's title or pull request, and that other, which it follows."""
    firsts: dict[str | int, Candidate] = {}
    found: dict[Candidate, Candidate] = {}
    for item in items:
        own = item.ranked.work.lead.pull  # which is none where a release only carried the work
        if (pull := own and own.number) and firsts.setdefault(pull, item) is not item:
            found[item] = found.get(firsts[pull], firsts[pull])  # It was open for months.
            continue
        first = firsts.setdefault(item.title.casefold(), item)
        days = _DAYS_APART[Strength.SPECIFIC] if item.terms else _DAYS_BETWEEN_SIBLINGS
        is_close = abs(item.day - first.day) <= days and (item.terms or item.shares_a_file(first))
        if first is not item and is_close:
            found[item] = first
    return found


def _discount_hubs(items: Sequence[Candidate]) -> None:
    """Where most work is done in one file, sharing that file says little."""
    uses = Counter(path for item in items for path in item.paths)
    least = max(_FEWEST_CHANGES_TO_A_HUB, len(items) / 2)
    if hubs := {path for path, times in uses.items() if times > least}:
        for item in items:
            item.telling_paths = item.paths - hubs


def _join_by_scope(items: Sequence[Candidate]) -> None:
    """Smaller work under a scope joins the feature that began that part of the product."""
    holders: defaultdict[str, list[Candidate]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.time):
        for scope in sorted(item.scopes):
            holders[scope].append(item)
    for scope, (origin, *later) in holders.items():
        if origin.is_news and len(later) <= _MOST_FOLLOWERS and origin.founds(scope):
            later = [
                item
                for item in later
                if item.is_alone and item.lines < origin.lines and item.paths & origin.created
            ]
            for item in _close_in_time(origin, later, _DAYS_APART[Strength.SPECIFIC]):
                item.join(origin)


def _join_migrations(items: Sequence[Candidate]) -> None:
    """A move to another language or library, made piece by piece, is one project."""
    steps: defaultdict[str, list[Candidate]] = defaultdict(list)
    for item in items:
        if item.kind is not Kind.FIX and (name := migration_in(item.ranked.subject)):
            steps[name.casefold()].append(item)
    for anchor, *others in steps.values():
        run = _close_in_time(anchor, others, _DAYS_BETWEEN_MANY_SIBLINGS)
        stated = [n for n in (anchor, *run) if migration_in(n.ranked.subject, or_named=False)]
        for item in run if len(stated) >= _SHORTEST_RUN else ():
            item.join(anchor)


def _join_by_topic(items: Sequence[Candidate], earlier: Sequence[str]) -> None:
    """A burst of work under a new label that names no file, such as "Streaming:", is one."""
    holders: defaultdict[str, list[Candidate]] = defaultdict(list)
    for item in items:
        if len(item.scopes) == 1:
            holders[min(item.scopes)].append(item)
    in_use = " ".join(earlier).lower()
    for scope, those in holders.items():
        if not _SHORTEST_RUN <= len(those) <= _MOST_FOLLOWERS or not terms_of(f"add {scope}"):
            continue
        anchor = next((item for item in those if item.kind in DELIVERED), None)
        if not anchor or anchor.group[0] is not anchor or scope in in_use:
            continue
        burst = _close_in_time(anchor, those, _DAYS_BETWEEN_SIBLINGS)
        # A label that returns after a pause, or is a file's name, is a part of the product.
        if len(burst) < len(those) or any(item.works_on(scope) for item in those):
            continue
        run = [n for n in those if n.is_alone and n is not anchor and n.shares_a_file(anchor)]
        for item in run if len(run) + 1 >= _SHORTEST_RUN else ():
            item.join(anchor)


def _join_by_new_files(items: Sequence[Candidate]) -> None:
    """Smaller work on the files that an item created joins that item."""
    creators = {path: item for item in reversed(items) for path in item.created}
    followers: defaultdict[Candidate, list[Candidate]] = defaultdict(list)
    for item in items:
        origins = Counter(creators[path] for path in item.paths if path in creators)
        for origin, shared in origins.most_common(1):
            # A change such as "Fix lint" is about every file that it touches equally little.
            is_upkeep = item.kind in (Kind.CHORE, Kind.BUILD) or not item.terms
            if is_upkeep and item.terms.keys().isdisjoint(origin.terms):
                continue
            mends_it = item.kind in (Kind.FIX, Kind.PERFORMANCE) and item.paths <= origin.created
            mends_it &= len(origin.created) <= 2
            is_in_its_place = origin.is_named_in_its_files and item.kind is not Kind.DOCS
            if not (mends_it or is_in_its_place or origin.is_about(item)):
                continue
            if 3 * shared >= 2 * len(item.paths) and item.lines < origin.lines:
                followers[origin].append(item)
    for origin, later in followers.items():
        # Files that were only moved, or in which all later work is done, are the product itself.
        is_the_product = len(later) > _MOST_FOLLOWERS or origin.kind in _REARRANGING
        is_the_product |= origin.is_the_beginning
        if not is_the_product and origin.ranked.is_telling:
            later = [item for item in later if item.is_alone and item.time >= origin.time]
            if len(later) > _FEW_FOLLOWERS:  # so busy a place also sees other work
                later = [item for item in later if origin.is_about(item)]
            for item in _close_in_time(origin, later, _DAYS_APART[Strength.NAME]):
                item.join(origin)


def _join_by_terms(items: Sequence[Candidate], in_use: set[str]) -> None:
    holders: defaultdict[str, list[Candidate]] = defaultdict(list)
    strengths: dict[str, Strength] = {}
    for item in items:
        for term, strength in item.terms.items():
            holders[term].append(item)
            strengths[term] = max(strength, strengths.get(term, strength))
    shared = [term for term, those in holders.items() if len(those) > 1]
    shared.sort(key=lambda term: (-strengths[term], -len(holders[term]), term))
    for term in shared:
        if term not in in_use:
            _join_follow_ups(holders[term], term, strengths[term])
    for term in shared:
        _join_runs(holders[term], term, strengths[term])


def _join_follow_ups(items: list[Candidate], term: str, strength: Strength) -> None:
    """Later work joins the feature that first used the term."""
    origin = min(items, key=lambda item: (item.day, not item.is_news, item.time))
    is_frequent = strength is Strength.WORD and len(items) > _MOST_USES_OF_A_WORD
    if origin.kind not in DELIVERED or origin.works_on(term) or is_frequent:
        return
    if origin.group[0] is not origin or is_a_place_in(origin.ranked.subject, term):
        return
    is_its_subject = strength is Strength.SPECIFIC or origin.keywords <= 2
    later = [n for n in items if n.is_alone and n.weight < origin.weight]
    # A word that other features use is a topic, unless the first one was about little else.
    if not is_its_subject and any(item.is_news for item in later):
        return
    related = [item for item in later if _follows(item, origin, strength)]
    for item in _close_in_time(origin, related, _DAYS_APART[strength]):
        item.join(origin)


def _follows(item: Candidate, origin: Candidate, strength: Strength) -> bool:
    is_about_it = item.kind in (Kind.TEST, Kind.DOCS) and not item.changes_code
    if strength is Strength.SPECIFIC and is_about_it:
        return True
    if item.changes_code and is_much_larger(item.lines, origin.lines):
        return False
    if strength is Strength.WORD:
        # One word in common does not make a tidying, or another feature, part of this one.
        is_its_own = item.kind in _REARRANGING or (
            item.kind in DELIVERED and len(item.terms.keys() - origin.terms.keys()) > 1
        )
        return origin.is_news and item.is_mostly_in(origin.paths) and not is_its_own
    return item.is_mostly_in(origin.paths) if item.is_news else item.shares_a_file(origin)


def _join_runs(items: list[Candidate], term: str, strength: Strength) -> None:
    """Changes on one theme join the weightiest of them."""
    for anchor in [item for item in items if item.group[0] is item][:_ANCHORS_PER_TERM]:
        if anchor.group[0] is not anchor:
            continue
        others = [item for item in items if item.is_alone and item is not anchor]
        if anchor.kind not in DELIVERED:  # or a repair would hide a feature
            others = [item for item in others if item.kind is not Kind.FEATURE]
        if anchor.kind is Kind.DOCS:  # or it would hide a change to the product
            others = [item for item in others if item.kind is Kind.DOCS or not item.changes_code]
        is_broad = anchor.works_on(term, or_folder=anchor.is_news)
        if strength < Strength.PHRASE:
            is_broad |= len(items) > _MOST_USES_OF_A_WORD or len(anchor.paths) > _FEW_FILES
        run = [] if is_broad else _theme(anchor, others, strength)
        for item in run or _siblings(anchor, others, strength):
            item.join(anchor)


def _theme(anchor: Candidate, items: list[Candidate], strength: Strength) -> list[Candidate]:
    """Changes in one place that a phrase names, or one person's repairs that share a word."""
    if strength >= Strength.PHRASE:
        if strength is Strength.PHRASE:
            items = [] if anchor.is_news else [item for item in items if not item.is_news]
        near = [item for item in items if item.shares_a_file(anchor)]
        run = _close_in_time(anchor, near, _DAYS_APART[strength])
        titles = [item.title for item in (*anchor.group, *run)]
        is_fixes = anchor.kind not in DELIVERED
        return run if run and (is_fixes or shared_name(titles)) else []
    if anchor.kind in DELIVERED:
        return []
    items = [n for n in items if n.kind not in DELIVERED and len(n.paths) <= _FEW_FILES]
    items = [item for item in items if item.author == anchor.author]
    own = anchor.telling_paths
    paths = own.union(*(item.telling_paths for item in items if item.paths & own))
    near = [item for item in items if item.is_mostly_in(paths)]
    run = _close_in_time(anchor, near, _DAYS_APART[Strength.PHRASE])
    return run if len(run) + 1 >= _SHORTEST_RUN else []


def _siblings(anchor: Candidate, items: list[Candidate], strength: Strength) -> list[Candidate]:
    """The same thing done several times over, as the titles' wording shows."""
    alike = [item for item in items if item.is_worded_like(anchor)]
    if anchor.kind in DELIVERED:  # What was mended before a feature is no part of it.
        alike = [item for item in alike if item.kind in DELIVERED or item.time >= anchor.time]
    if strength > Strength.WORD and not anchor.is_news:
        run = _close_in_time(anchor, alike, _DAYS_BETWEEN_MANY_SIBLINGS)
        if len(run) >= _SHORTEST_RUN:
            return run
    if strength is Strength.WORD and anchor.kind is Kind.FEATURE and anchor.ranked.ref.pull:
        alike = [item for item in alike if item.kind is not Kind.FEATURE]  # Each is its own news.
    near = [item for item in alike if item.shares_a_file(anchor) and not item.stands_beside(anchor)]
    return _close_in_time(anchor, near, _DAYS_BETWEEN_SIBLINGS)


def _close_in_time(anchor: Candidate, items: Iterable[Candidate], days: int) -> list[Candidate]:
    """Those that no gap of more than `days` parts from the anchor."""
    kept = []
    first = last = anchor.day
    for item in sorted(items, key=lambda item: abs(item.day - anchor.day)):
        if first - days <= item.day <= last + days:
            kept.append(item)
            first, last = min(first, item.day), max(last, item.day)
    return kept


def _join_by_references(items: Sequence[Candidate]) -> None:
    """An item joins the pull request that it says it follows, or others of the same issue."""
    by_number = {ref.pull: item for item in items for ref in item.ranked.item.commits if ref.pull}
    for item in items:
        commit = item.ranked.changes[0].commit
        body = commit.body[:_BODY_READ]
        numbers = _FOLLOWS.findall(body) if "#" in body or "/pull/" in body else []
        numbers += _CITED_IN_A_TITLE.findall(item.ranked.subject)
        for number in numbers if item.is_alone else ():
            origin = by_number.setdefault(int(number), item)
            is_soon = 0 <= item.day - origin.day <= _DAYS_APART[Strength.NAME]
            # An issue may track many pieces of work.
            is_one_piece = origin.ranked.ref.pull == int(number) or item.is_about(origin)
            if is_soon and origin is not item and item.shares_a_file(origin) and is_one_piece:
                item.join(origin)
                break


def _followers(items: Sequence[Candidate]) -> Counter[Candidate]:
    creators = {path: item for item in items for path in item.created}
    return Counter(
        origin.group[0]
        for item in items
        for origin in {creators[path] for path in item.paths if path in creators}
        if origin.group is not item.group and origin.day <= item.day
    )
