"""The one path from a scope to a report, for the command line, comments, gists and pages."""

from msgspec.structs import replace

from bot.narrator.narrate import NO_NARRATOR, Narrator, narrate_profile, narrate_summary
from bot.profile.build import build_profile
from bot.profile.listings import CommitList, ListedReview, list_commits, list_reviews
from bot.profile.model import Profile, Summary
from bot.profile.summary import build_summary
from bot.reports.gathering import gather_activity, gather_contributions
from bot.reports.scope import Scope


def load_profile(
    scope: Scope,
    narrator: Narrator = NO_NARRATOR,
    *,
    rated: Scope | None = None,
    with_baseline: bool = True,
) -> Profile:
    """`rated` is the part of the scope that quality metrics may be shown for."""
    profile = scope.cached(
        "profile", Profile, lambda: build_profile(gather_contributions(scope), scope.period)
    )
    if rated and rated.repositories:
        from bot.reports.quality import load_quality  # slow to import, and often not needed

        profile = replace(profile, quality=load_quality(rated, with_baseline=with_baseline))
    return narrate_profile(profile, scope.repositories, narrator)


def load_summary(scope: Scope, narrator: Narrator = NO_NARRATOR) -> Summary:
    summary = scope.cached("summary", Summary, lambda: build_summary(gather_activity(scope)))
    return narrate_summary(summary, scope.repositories, narrator)


def load_commits(scope: Scope) -> CommitList:
    """The commits behind a summary's totals."""
    return list_commits(gather_activity(scope))


def load_reviews(scope: Scope) -> list[ListedReview]:
    """The reviews that a profile's person gave and received, newest first."""
    found = []
    for history, work in zip(scope.repositories, gather_contributions(scope), strict=True):
        hidden = [each for each in history.people.everyone if each.is_hidden]
        pulls = {c.pull.number for each in hidden for c in history.changes(each) if c.pull}
        found += list_reviews(work, hidden, pulls)
    return sorted(found, key=lambda review: (review.day, review.number or 0), reverse=True)
