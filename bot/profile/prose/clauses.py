"""Titles as clauses: "Add X and fix Y" becomes "added X and fixed Y".

A title that does not open with a verb that we know is quoted, never bent.
"""

import re

from msgspec import Struct

from bot.analysis.facts import Kind
from bot.analysis.subjects import topic
from bot.profile.prose import verbs
from bot.profile.prose.articles import with_article
from bot.profile.prose.openings import ORDINARY, Opening, opening_of

# Only a simple one: "Don't copy X, and log Y" would change its meaning.
_NEGATED = re.compile(r"(?:Don['’]?t|Do not) ([a-z]+)( (?!.*(?:[,;]| and | or )).+)")
_OPEN_A_NOVELTY = {"new": "new", "ability": "the ability", "option": "an option", "basic": "basic"}
_FAULT = re.compile(
    r"\b(?:not|no longer|\w+n['’]t|cannot|broken|bugs?|crash\w*|errors?|fail\w*|incorrect\w*"
    r"|issues?|leak\w*|missing|race|regressions?|typos?|wrong|being)\b",
    re.I,
)
_BROUGHT_ABOUT = {Kind.FEATURE: "added code to", Kind.FIX: "made a fix to"}
_REFERS_BACK = re.compile(r"\b(?:it|its|them|their)\b")
_JOINT = re.compile(r",? (?:and|&|\+|then|but) |[,;] ")


class Clause(Struct, frozen=True, gc=False):
    verb: str  # in the past tense
    rest: str
    is_compound: bool = False  # has a second verb, so nothing else can share the first


def clause(title: str, kind: Kind, *, brief: bool = False) -> Clause:
    """If `brief`, a title that says several things gives only the one that fits its kind."""
    if (negated := _NEGATED.match(title)) and verbs.base_form(negated[1], "the") == negated[1]:
        return Clause("stopped", verbs.gerund(negated[1]) + negated[2])
    opening = opening_of(title, kind)
    if opening is None or not opening.rest:
        return _of_a_noun_phrase(title, kind)
    if opening.rest.startswith("and "):
        second = opening_of(opening.rest[4:])
        if second is None or not second.rest or opening.adverb:
            return _of_a_noun_phrase(title, kind)
        return Clause(f"{verbs.past(opening.verb)} and {_past(second).verb}", _past(second).rest)
    actions = _actions(opening)
    if brief and len(actions) > 1:
        fitting = [one for _, one in actions if (one.verb == "fix") == (kind is Kind.FIX)]
        telling = [one for one in (*fitting, opening) if len(topic(one.rest)) > 1]
        if telling and telling[0] is not opening and not _REFERS_BACK.search(telling[0].rest):
            actions = [("", telling[0])]
    first = actions[0][1]
    if _is_behaviour(first):
        whole = first if len(actions) == 1 else opening
        return Clause(_BROUGHT_ABOUT.get(kind, "made a change to"), whole.text)
    said = _past(first)
    more = "".join(f"{link}{_past(one).verb} {_past(one).rest}" for link, one in actions[1:])
    return Clause(said.verb, said.rest + more, is_compound=bool(more))


def _is_behaviour(action: Opening) -> bool:
    """A title such as "Show a warning" is what the program now does, not what its author did."""
    if action.verb == "get" and re.search(r"\b(?:rid|ready|working)\b", action.rest):
        return False
    return verbs.is_behaviour(action.verb) or action.rest.startswith("between ")


def _past(action: Opening) -> Clause:
    if action.verb == "support" and not action.adverb:
        return Clause("added", f"support for {action.rest.removeprefix('for ')}")
    rest = action.rest.removeprefix("for ") if action.verb == "fix" else action.rest
    verb = f"{action.adverb} {verbs.past(action.verb)}".strip()
    return Clause(verb, with_article(action.verb, rest))


def _actions(opening: Opening) -> list[tuple[str, Opening]]:
    """Each verb of a title with its own words, after the words that link it to the one before."""
    actions = [("", opening)]
    rest, start = opening.rest, 0
    for joint in () if rest.startswith(("“", '"')) else _JOINT.finditer(rest):
        before = rest[start : joint.start()]
        following = _second_verb(before, rest[joint.end() :])
        if following and before:
            link, last = actions.pop()
            joining = joint[0].replace("&", "and").replace("+", "and")
            if joining == " and " or (
                joining in (", ", "; ") and not _JOINT.search(following.rest)
            ):
                joining = ", and "
            own = last.rest.removesuffix(rest[joint.start() :])
            actions += [(link, Opening(last.adverb, last.verb, own)), (joining, following)]
            start = joint.end()
    return actions


def _second_verb(before: str, after: str) -> Opening | None:
    found = opening_of(after)
    if found is None or not found.rest or before.count("(") > before.count(")"):
        return None
    word, following = after.lower().split()[:2]
    if following in ("of", "for", "in", "and", "to") and found.verb != "support":
        return None
    # In "a flag to add and remove X" the second verb belongs to "to", and in "a crash when
    # adding and removing X" to "when".
    earlier = before.lower().split()
    if word.endswith("ing") and any(other.endswith("ing") for other in earlier):
        return None
    if len(earlier) > 1 and earlier[-2] == "to" and verbs.base_form(earlier[-1], "the"):
        return None
    has_object = following in ("a", "an", "the", "it", "them", "its")
    sure = verbs.is_plainly_a_verb(word) or verbs.is_seldom_a_noun(word)
    return found if has_object or sure or found.adverb or after[0].isupper() else None


def _of_a_noun_phrase(title: str, kind: Kind) -> Clause:
    head, _, last = title.rpartition(" ")
    first, _, tail = title.partition(" ")
    if kind is Kind.FEATURE and tail and first.lower() in _OPEN_A_NOVELTY:
        rest = f"{_OPEN_A_NOVELTY[first.lower()]} {tail}"
        return Clause("added", with_article("add", rest))
    brief = 0 < len(head.split()) <= 4 and head.isascii() and not re.search("[:,]", head)
    if kind is Kind.FEATURE and brief and last.lower() == "support":
        return Clause("added", f"{first.lower()} {tail}" if first.lower() in ORDINARY else title)
    if kind is Kind.FIX and "fix" not in title.lower():
        is_the_fault = _FAULT.search(title) and not re.match("Do(?:n| not)", title)
        return Clause("fixed" if is_the_fault else "contributed the fix", f"“{title}”")
    return Clause("contributed", f"“{title}”")
