"""The kind of a commit: what its author declared, else what its words and files suggest."""

import re
from collections.abc import Sequence
from math import exp

from bot.analysis.advisories import cites_an_advisory
from bot.analysis.facts import FileChange, Kind
from bot.analysis.integration import names_a_release
from bot.analysis.kinds.declared import kind_of_fragments
from bot.analysis.kinds.features import features_of
from bot.analysis.kinds.model import Weights, shipped_weights
from bot.analysis.kinds.novelty import no_repair, other_work, repaired_support
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.kinds.upkeep import upkeep_in
from bot.analysis.subjects import Subject, parse

# Stored kinds are worked out again when this changes. It is the rules' number, which goes up with
# any change in this package that can alter a kind, then the digest that training prints.
VERSION = "10-b3894038"

_FILES_READ = 200
# Too rare in the training data to outweigh a diff that is as large as a feature's.
_SPEED_UP = re.compile(r"(?:spe?ed ?up|faster|improved? (?:the )?performance)\b", re.I)
_MADE_PUBLIC = re.compile(
    r"(?:make|made|mark) .{1,60} (?:public|configurable)(?:$| in | for )", re.I
)
_ALSO_FIXES = re.compile(r"(?:\band|[,;&+]) fix(?:e[sd])? (?!.*\btests?\b)", re.I)
_EXPLAINING = re.compile(r"\b(?:doc|example|demo|tutorial|notebook|readme|comment|typo)", re.I)
_AMENDMENTS = ("fixup! ", "squash! ", "amend! ")
_HEADLINES = (Kind.FEATURE, Kind.FIX)
# A commit of nothing but such files leaves the product alone, whatever its message says.
_KINDS_OF_SUPPORT = {
    Role.DOCS: {Kind.DOCS},
    Role.NOTES: {Kind.DOCS, Kind.CHORE},
    Role.TEST: {Kind.TEST},
    Role.CI: {Kind.BUILD},
    Role.TRANSLATION: {Kind.CHORE},
}


def classify(
    subject: str, body: str, files: Sequence[FileChange], weights: Weights | None = None
) -> Kind:
    """Find a commit's kind, with Byline's own model unless `weights` is given."""
    if subject.startswith(_AMENDMENTS):
        return Kind.CHORE  # It is a part of the commit that it names.
    read = parse(subject, body)
    if read.kind is Kind.PERFORMANCE and files and all(f.path.startswith("perf/") for f in files):
        return Kind.TEST  # The prefix names the folder of the benchmarks.
    if read.kind not in (None, *_HEADLINES):
        return read.kind
    files = sample_of(files)
    if read.kind is Kind.FIX:
        return repaired_support(read, files) or Kind.FIX
    kind = read.kind or _suggested(read, body, files, weights)
    return (other_work(read, files) or kind) if kind is Kind.FEATURE else kind


def _suggested(
    read: Subject, body: str, files: Sequence[FileChange], weights: Weights | None
) -> Kind:
    subject = read.unmarked
    if read.closes_an_issue:
        # A tracker's "Fixed #12" says no more than "Fixes #12" in the body would.
        body = f"Fixes #1\n{body}"
    roles = {role_of(file.path) for file in files}
    possible = _kinds_allowed_by(roles)
    if len(possible) == 1:
        return possible.pop()
    if not possible and _SPEED_UP.match(subject):
        return Kind.PERFORMANCE
    if Role.CODE in roles and Role.NOTES in roles and (noted := kind_of_fragments(files)):
        return noted
    if not possible and _MADE_PUBLIC.match(read.text):
        return Kind.FEATURE
    # The model learnt from programs, where data is a sideline. In a chart or a playbook it is
    # the product, so the message alone decides.
    if roles == {Role.DATA} and any(file.added or file.deleted for file in files):
        files = ()
    if not subject and not files:
        return Kind.CHORE
    scores = (weights or shipped_weights()).scores(features_of(subject, body, files))
    if possible:
        return max(sorted(possible), key=scores.__getitem__)
    # Examples are often recipes that people run. Editing one is not writing documentation.
    may_be_docs = roles != {Role.EXAMPLE} or bool(_EXPLAINING.search(subject))
    kind = _likeliest(scores, may_be_docs)
    if kind is Kind.TEST and Role.CODE in roles and _ALSO_FIXES.search(read.text):
        return Kind.FIX
    if kind not in _HEADLINES:
        return kind
    if names_a_release(read.text):
        return Kind.CHORE
    if cites_an_advisory(body):
        return Kind.FIX  # A new limit or option is how many holes are closed.
    if kind is Kind.FIX and (tidying := no_repair(read, body, files)):
        return tidying
    return upkeep_in(read, files) or kind


def sample_of(files: Sequence[FileChange]) -> Sequence[FileChange]:
    """Pick files evenly from the whole list, since the first ones may all be in one folder."""
    return files[:: len(files) // _FILES_READ + 1]


def _kinds_allowed_by(roles: set[Role]) -> set[Kind]:
    """The kinds that the changed files allow; empty if they rule nothing out."""
    if not roles <= _KINDS_OF_SUPPORT.keys():
        return set()
    return {kind for role in roles for kind in _KINDS_OF_SUPPORT[role]}


def _likeliest(scores: dict[Kind, float], may_be_docs: bool) -> Kind:
    """Choose among feature, fix and other first, so that the many other kinds count together."""
    top = max(scores.values())
    odds = {kind: exp(score - top) for kind, score in scores.items()}
    headline = max(_HEADLINES, key=odds.__getitem__)
    others = {kind: chance for kind, chance in odds.items() if kind not in _HEADLINES}
    if odds[headline] > sum(others.values()):
        return headline
    if not may_be_docs:
        del others[Kind.DOCS]
    return max(others, key=others.__getitem__)
