"""Which kinds and counts are sure enough for our own sentences to state them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from bot.analysis.changes import Person
from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.classify import sample_of
from bot.analysis.kinds.declared import kind_from_labels
from bot.analysis.kinds.evidence import SHOWING_A_FEATURE, bears_out, grown_roles, tells_of_a_fault
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.people.names import is_weak_name
from bot.analysis.words import action_of, topic
from bot.analysis.work_items import WorkItem
from bot.profile.inputs import Activity
from bot.profile.model import Contributor
from bot.profile.totals import Tally

_ITEMS_PER_DOUBT = 4
_FEW = 8
_COMPANY = re.compile(r" (?:Inc|Ltd|Limited|LLC|GmbH|Corp|Corporation|Team)\.?$")
_PAIR = re.compile(r" (?:and|&|\+) ")


def is_sure(work: WorkItem) -> bool:
    """Whether a label, or its words and files, bear out that it is a feature or a fix."""
    if _is_labelled(work):
        return True
    lead = work.lead.commit
    return bears_out(work.kind, work.subject, "\n".join((*lead.changelog, lead.body)), _files(work))


def are_counts_sure(items: Sequence[WorkItem]) -> bool:
    """Whether few enough of the features, and of the fixes, are in doubt.

    In a small count a reader sees each error, so there the authors have to have stated the kinds.
    """
    features = [work for work in items if work.kind is Kind.FEATURE]
    fixes = [work for work in items if work.kind is Kind.FIX]
    pulls = [(w.lead.repository.name, w.lead.pull.number) for w in items if w.lead.pull]
    split = len(pulls) - len(set(pulls))  # A pull request that lay idle is two items.
    missed = sum(map(_may_be_news, items))
    return (
        missed <= (len(features) + len(fixes)) // _FEW
        and _are_sure(features, split + _steps(features))
        and _are_sure(fixes, 0)
    )


def are_totals_sure(tally: Tally) -> bool:
    """Whether a lead may repeat the totals: their authors must have stated nearly all kinds."""
    items = tally.items
    # Work that began earlier is counted there, though it may be most of what was done here.
    begun = {change.sha for work in items for change in work.changes}
    own = [change for change in tally.authored if not change.author.is_automation]
    if _ITEMS_PER_DOUBT * sum(change.sha not in begun for change in own) > len(own):
        return False
    counted = [work for work in items if work.kind in (Kind.FEATURE, Kind.FIX)]
    guessed = sum(not (work.subject.kind is work.kind or _is_stated(work)) for work in counted)
    guessed += sum(map(_may_be_a_fix, items))
    return guessed <= len(counted) // _FEW and are_counts_sure(items)


def is_headcount_sure(contributors: Sequence[Contributor], activity: Activity) -> bool:
    """Whether each of them is a person, and none may be another of them under a second name."""
    slugs = {one.person.slug for one in contributors}
    return not any(
        _may_be_nobody(one) or slugs & activity.lookalikes.get(one.person.slug, frozenset())
        for one in contributors
    )


def of_doubtful_standing(contributors: Sequence[Contributor], activity: Activity) -> set[Person]:
    """Those who seem new, or back after a break, but may have been here under another name."""
    slugs = {one.person.slug for one in contributors}

    def was_here(slug: str, one: Contributor) -> bool:
        seen = activity.last_seen.get(slug)
        if slug in slugs or seen is None:
            return slug in slugs
        return one.standing == "first_time" or seen > activity.last_seen[one.person.slug]

    return {
        one.person
        for one in contributors
        if one.standing != "regular"
        if _may_be_nobody(one)
        or any(was_here(slug, one) for slug in activity.lookalikes.get(one.person.slug, ()))
    }


def _may_be_nobody(one: Contributor) -> bool:
    person = one.person
    # Many of those whom only a trailer names are that commit's own author.
    if one.standing == "first_time" and not (one.totals.commits or person.login):
        return True
    name = person.name
    return bool(_COMPANY.search(name) or _PAIR.search(name)) or is_weak_name(name)


def _is_labelled(work: WorkItem) -> bool:
    pull = work.lead.pull
    return bool(pull and pull.labels and kind_from_labels(pull.labels) is work.kind)


def _is_stated(work: WorkItem) -> bool:
    """Whether its author says what it is, by a label, a prefix or the plainest words."""
    subject = work.subject
    if _is_labelled(work):
        return True
    if work.kind is Kind.FIX:
        # Many write "fix:" for any small change, so the prefix needs a new test beside it.
        is_tested = subject.kind is Kind.FIX and Role.TEST in grown_roles(_files(work))
        told = (subject.text, *work.lead.commit.changelog[:1])
        return is_tested or any(map(tells_of_a_fault, told))
    if subject.kind is Kind.FEATURE:
        return True
    # What users can call comes with a public definition, a test or documentation.
    is_public = any(change.commit.definitions for change in work.changes)
    is_shown = is_public or not grown_roles(_files(work)).isdisjoint(SHOWING_A_FEATURE)
    return action_of(subject.text) == "add" and is_shown


def _files(work: WorkItem) -> list[FileChange]:
    return [file for change in work.changes for file in sample_of(change.files)]


def _may_be_news(work: WorkItem) -> bool:
    """Whether work that was guessed to be upkeep changes code, and adds a test or an entry."""
    if work.kind in (Kind.FEATURE, Kind.FIX, Kind.PERFORMANCE, Kind.REVERT) or work.subject.kind:
        return False
    if len(work.lead.commit.changelog) == 1 and work.kind in (Kind.BUILD, Kind.TEST):
        return True  # such as a broken package, or a helper for users' tests
    grown = grown_roles(_files(work))
    return Role.CODE in grown and not grown.isdisjoint((Role.TEST, Role.NOTES))


def _may_be_a_fix(work: WorkItem) -> bool:
    """Whether work that is counted as no fix changes code, and says that it fixes something."""
    says_so = work.kind is not Kind.FIX and action_of(work.subject.text) == "fix"
    return says_so and any(role_of(file.path) is Role.CODE for file in _files(work))


def _steps(features: Sequence[WorkItem]) -> int:
    """Without pull requests, one person's features of one day on one topic may be steps of one."""
    words: defaultdict[tuple[str, date], set[str]] = defaultdict(set)
    steps = 0
    for work in features:
        if not work.lead.pull:
            own, earlier = topic(work.subject.text), words[work.lead.author.slug, work.lead.day]
            steps += not earlier.isdisjoint(own)
            earlier |= own
    return steps


def _are_sure(items: Sequence[WorkItem], doubts: int) -> bool:
    most = len(items) // _ITEMS_PER_DOUBT
    for work in items:
        if doubts > most:
            break
        doubts += not (is_sure(work) and (len(items) >= _FEW or _is_stated(work)))
    return doubts <= most
