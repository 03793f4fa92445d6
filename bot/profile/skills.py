"""A person's skills, each with the commits that show it."""

from collections import defaultdict
from collections.abc import Sequence

from bot.analysis.changes import Change
from bot.analysis.kinds.roles import is_docs_site
from bot.analysis.skills.evidence import evidence_in, signs_needed
from bot.analysis.skills.vocabulary import vocabulary
from bot.profile.model import Skill
from bot.profile.spans import Ref
from bot.profile.work_items import ref_of

_EVIDENCE_KEPT = 12
_MOST_OF_A_CATEGORY = 15
# A language is a skill with a twentieth of someone's lines, or with this many.
_ENOUGH_LINES = 100
_FEWEST_LINES = 5  # A corrected word shows no knowledge of a second language.
# Of one commit, so that a copied library does not outweigh years of their own work.
_MOST_LINES = 1000
# The vocabulary has these as Docker, Jupyter and Protocol Buffers.
_TOOLS_FILES = ("Dockerfile", "Jupyter Notebook", "Protocol Buffer")


def skills_of(changes: Sequence[Change], *, kept: int = _EVIDENCE_KEPT) -> tuple[Skill, ...]:
    """Languages, then libraries, then fields; within each, the distinctive ones first."""
    shown = [change for change in changes if not change.author.is_hidden]
    skills = _languages(shown)
    taken = {skill.name.casefold() for skill in skills}
    found = [one for one in evidence_in(shown) if one.skill.casefold() not in taken]
    for category in ("library", "field"):
        own = [one for one in found if vocabulary().categories[one.skill] == category]
        skills += [
            Skill(one.skill, category, _refs(one.changes, kept), len(one.changes))
            for one in own[:_MOST_OF_A_CATEGORY]
        ]
    return tuple(skills)


def _languages(changes: Sequence[Change]) -> list[Skill]:
    written: defaultdict[str, list[tuple[int, Change]]] = defaultdict(list)
    for change in changes:
        # Deleting a file takes no knowledge of its language, nor does changing its line endings.
        is_respelled = change.lines_added == change.lines_deleted > _ENOUGH_LINES
        # A documentation site's pages are most often written by a tool.
        site = sum(f.added + f.deleted for f in change.files if _is_a_page(f.path))
        if 10 * change.lines_added > change.lines > 2 * site and not is_respelled:
            for language, lines in change.languages:
                written[language].append((lines, change))
    sums = {
        language: sum(min(lines, _MOST_LINES) for lines, _ in found)
        for language, found in written.items()
    }
    total = sum(sums.values())
    skills = []
    for language in sorted(sums, key=lambda name: (-sums[name], name))[:_MOST_OF_A_CATEGORY]:
        largest = [change for _, change in sorted(written[language], key=lambda one: -one[0])]
        practised = sums[language] >= _ENOUGH_LINES and len(largest) >= signs_needed(len(changes))
        is_a_share = 20 * sums[language] >= total and sums[language] >= _FEWEST_LINES
        if (practised or is_a_share or 2 * sums[language] > total) and language not in _TOOLS_FILES:
            skills.append(Skill(language, "language", _refs(largest), len(largest)))
    return skills


def _is_a_page(path: str) -> bool:
    return path.endswith(".html") and is_docs_site(path)


def _refs(changes: Sequence[Change], kept: int = _EVIDENCE_KEPT) -> tuple[Ref, ...]:
    return tuple(map(ref_of, changes[:kept]))
