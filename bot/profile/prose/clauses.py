"""Titles as clauses: "Add X and fix Y" becomes "added X and fixed Y".

A title that does not open with a verb that we know is quoted, never bent.
"""

import re

from msgspec import Struct

from bot.analysis.facts import Kind
from bot.analysis.words import topic, word_set
from bot.profile.prose import verbs
from bot.profile.prose.articles import with_article
from bot.profile.prose.openings import JOINT, ORDINARY, Opening, opening_of

# Only a simple one: "Don't copy X, and log Y" would change its meaning.
_NEGATED = re.compile(r"(?:Don['’]?t|Do not) ([a-z]+)( (?!.*(?:[,;]| and | or )).+)")
_OPEN_A_NOVELTY = {"new": "new", "ability": "the ability", "option": "an option", "basic": "basic"}
# "Error", "not" and "missing" are as often words of the cure: "Better error for a missing file".
_FAULT = re.compile(
    r"\b(?:cannot|broken|bugs?|crash(?:es)?|fails|failures?|incorrect|leaks?|race|regressions?"
    r"|typos?|wrong|off.by.one)\b",
    re.I,
)
_CURE = re.compile(
    r"\b(?:do(?:n['’]?t| not)|no (?:longer|more)|instead|against|for|on|when"
    r"|(?:prevent|avoid|handl|mitigat|detect|address)\w*)\b",
    re.I,
)
_BROUGHT_ABOUT = {Kind.FEATURE: "added code to", Kind.FIX: "made a fix to"}
_REFERS_BACK = re.compile(r"\b(?:it|its|them|their)\b")
_NOT_AN_OBJECT = word_set("of for in and to")
_ANY_LONGER = re.compile(r" any ?(?:more|longer)$")


class Clause(Struct, frozen=True, gc=False):
    verb: str  # in the past tense
    rest: str
    is_compound: bool = False  # has a second verb, so nothing else can share the first


def clause(title: str, kind: Kind, *, brief: bool = False) -> Clause:
    """If `brief`, a title that says several things gives only the one that fits its kind."""
    if (negated := _NEGATED.match(title)) and verbs.base_form(negated[1], "the") == negated[1]:
        return Clause("stopped", verbs.gerund(negated[1]) + _ANY_LONGER.sub("", negated[2]))
    opening = opening_of(title, kind)
    if opening is None or not opening.rest:
        return _of_a_noun_phrase(title, kind)
    if opening.rest.startswith(("and ", "& ", "+ ")):
        second = opening_of(opening.rest.partition(" ")[2])
        if second is None or not second.rest or opening.adverb:
            return _of_a_noun_phrase(title, kind)
        return Clause(f"{verbs.past(opening.verb)} and {_past(second).verb}", _past(second).rest)
    first_word = title.partition(" ")[0].lower()
    actions = _actions(opening, with_an_s=first_word in (f"{opening.verb}s", f"{opening.verb}es"))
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
    if action.text.startswith(("try to ", "check in ")):
        return False
    return verbs.is_behaviour(action.verb) or action.rest.startswith("between ")


def _past(action: Opening) -> Clause:
    if action.verb == "support" and not action.adverb:
        return Clause("added", f"support for {action.rest.removeprefix('for ')}")
    rest = action.rest.removeprefix("for ") if action.verb == "fix" else action.rest
    verb = f"{action.adverb} {verbs.past(action.verb)}".strip()
    return Clause(verb, with_article(action.verb, rest))


def _actions(opening: Opening, *, with_an_s: bool) -> list[tuple[str, Opening]]:
    """Each verb of a title with its own words, after the words that link it to the one before."""
    actions = [("", opening)]
    rest, start = opening.rest, 0
    for joint in () if rest.startswith(("“", '"')) else JOINT.finditer(rest):
        before = rest[start : joint.start()]
        following = _second_verb(before, rest[joint.end() :], with_an_s)
        if following and before:
            link, last = actions.pop()
            joining = joint[0].replace("&", "and").replace("+", "and")
            if joining == " and " or (joining in (", ", "; ") and not JOINT.search(following.rest)):
                joining = ", and "
            own = last.rest.removesuffix(rest[joint.start() :])
            actions += [(link, Opening(last.adverb, last.verb, own)), (joining, following)]
            start = joint.end()
    return actions


def _second_verb(before: str, after: str, with_an_s: bool) -> Opening | None:
    """`with_an_s` is for a title such as "Adds A and fixes B", where "fixes" is no plural."""
    found = opening_of(after)
    if found is None or not found.rest or before.count("(") > before.count(")"):
        return None
    word, following = after.lower().split()[:2]
    # "And rename to X" has a verb, and "and fix for X" a noun.
    takes_any = found.verb == "support" or (following in ("to", "in") and verbs.is_no_noun(word))
    if following in _NOT_AN_OBJECT and not takes_any:
        return None
    # In "a flag to add and remove X" the second verb belongs to "to", and in "a crash when
    # adding and removing X" to "when".
    earlier = before.lower().split()
    if word.endswith("ing") and any(other.endswith("ing") for other in earlier):
        return None
    if len(earlier) > 1 and earlier[-2] == "to" and verbs.base_form(earlier[-1], "the"):
        return None
    has_object = following in ("a", "an", "the", "it", "them", "its") or "_" in following
    sure = verbs.is_plainly_a_verb(word) or verbs.is_seldom_a_noun(word) or word == "cleanup"
    sure = sure or (with_an_s and word.endswith("s"))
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
        fault = _FAULT.search(title)
        is_the_fault = fault and not _CURE.search(title, 0, fault.start())
        return Clause("fixed" if is_the_fault else "contributed the fix", f"“{title}”")
    return Clause("contributed", f"“{title}”")
