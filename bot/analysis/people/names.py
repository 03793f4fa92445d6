"""What a name can and cannot say about its owner."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from bot.analysis.people.letters import fold, spelled_out

_PLACEHOLDERS = """
    root, admin, administrator, user, username, ubuntu, unknown, none, nobody, anonymous, guest,
    dev, developer, git, github, test, name, me, owner, pi, vagrant, runner, contributor, author,
    your name, my name, user name, first last, firstname lastname, full name, test user, git user,
    ec2 user, ec2 default user, cloud user, debian, centos, docker, builder, codespace, vscode,
    default, system, default user, system administrator, no name, unknown user, unknown author,
    no author, local user, ubuntu user, build user, live session user, global
"""
_WEAK_NAMES = frozenset(name.strip() for name in _PLACEHOLDERS.split(","))
# Common ones that are long enough to pass for a handle.
_GIVEN = """
    aaron abhishek adam aditya adrian adrien ahmed alan albert alberto alec alejandro aleksandr
    aleksei aleksey alessandro alex alexander alexandre alexey alexis alice allen alvaro aman amanda
    amit anders andre andrea andreas andrei andres andrew andrey andrii andy angela ankit anna
    anthony antoine anton antonio arjun arnaud artem arthur artur ashish austin bartosz benjamin
    benoit bill bjorn blake boris brad bradley brandon brendan brent brett brian bruce bruno bryan
    caleb cameron carl carlos cedric chad charles charlie chris christian christoph christophe
    christopher claire clement cody colin connor cory craig cristian damian damien daniel daniele
    danilo danny darren dave david davide dean denis dennis derek diego dmitriy dmitry dominic
    dominik doug douglas drew dustin dylan eduardo edward egor elena emil emily emma emmanuel eric
    erik ethan etienne eugene evan evgeny fabian fabien fabio fatima federico felipe felix fernando
    filip florian francesco francisco francois frank fred frederik fredrik gabriel gary geoff georg
    george giovanni grace graham greg gregory guilherme guillaume gustavo hannah hannes hans harry
    hassan henrik henry hiroshi hugo ibrahim igor ilya isaac ivan jack jacob jake jakob jakub james
    jamie jared jason javier jean jeff jeffrey jennifer jens jeremy jeroen jerome jerry jesse
    jessica jimmy joao joel johan johannes john johnny jonas jonathan jordan jorge jose joseph josh
    joshua joyce juan julia julian julien justin kamil karen karl keith kenneth kevin kirill
    konstantin kris krzysztof kyle lars laura laurent leon leonardo liam logan lorenzo louis luca
    lucas luis lukas lukasz luke maarten maciej maksim manuel marc marcel marcelo marcin marco
    marcos marcus marek maria mario mark markus martin mateusz mathias mathieu matt matteo matthew
    matthias matthieu maxim maxime maximilian michael michal michel michelle miguel mikael mike
    mikhail mohamed mohammad mohammed moritz muhammad natalia nate nathan neil nicholas nick nico
    nicolas niels nikhil nikita niklas nikolay nils noah oleg oleksandr oliver olivier omar oscar
    owen pablo paolo pascal patrick paul paulo pavel pawel pedro pete peter petr phil philip philipp
    philippe phillip pierre piotr priya quentin rachel rafael rahul raphael raul rene ricardo
    richard rick robert roberto robin rodrigo roger rohan rohit roland romain roman ross ruben
    ruslan russell ryan samuel sarah sascha scott sean sebastian sebastien sergei sergey sergio seth
    shane shawn shubham simon slava sofia sophie spencer stanislav stefan stefano steffen stephan
    stephane stephen steve steven stuart sven takashi taylor theo thiago thomas tiago timo timothy
    tobias todd tomas tomasz tommy tony travis trevor tristan tyler vadim valentin victor viktor
    vincent vitaly vlad vladimir vladislav will william wojciech wouter xavier yann yuki yuri zach
    zachary
"""
_GIVEN_NAMES = frozenset(_GIVEN.split())
# Family names that their bearers write first or last, and that are seldom given names.
_FAMILY = """
    chen choi deng feng gao guo huang jiang kim li liang liu luo nguyen park sato suzuki tanaka
    tang tran wang wu xie xu zhang zhao zheng zhou zhu
"""
_FAMILY_FIRST = frozenset(_FAMILY.split())
# With two of these, as in "Martin Thomas", the other order is somebody else.
_ALSO_GIVEN = "kelly lee lewis morgan"
_EITHER_NAME = _GIVEN_NAMES | _FAMILY_FIRST | frozenset(_ALSO_GIVEN.split())
_GENERATIONS = frozenset(("jr", "sr", "ii", "iii", "junior", "senior"))
# Names, and parts of names, that in a commit's title are more likely to be ordinary words.
_COMMON = """
    ada ai al alpha amber an apple april archer arm arrow art ash august baker ball bank banks bar
    base bash bean bell ben best bill bin bird bishop black block blue bond book booth box branch
    bridge bright brook brown buck bull burn bush butler call can cap card carter case cash chain
    chance chase check chip church clay cliff close cloud co code cook core cross crystal da daily
    dale dart das dash dawn day de dean del della den der dev di do doc dot down dr drew du duke
    early east eden edge el elder english faith fast field fields fish fix flag flash flint flower
    ford forest fox frank free french front frost gate gates gene german glass go gold golden good
    grace grant gray green grey guard guy hall hand hard harmony hash he head heap hero hill hold
    home hook hope house hunt hunter ii iii in io iris ivy jack jade jan java jet job jobs joy jr
    julia july jun june just keen key keys king knight la lake lam lane large last law le lead leaf
    lee less light line link list little lock log long lord love low ma mac main major man map mar
    march mark marks marsh marshal marshall mason master mat max may meta miles mill min mini minor
    mint mode moon more much name near net new next nice night no noble node north nova oh ok old on
    open or os pace pack page pan park parker pass pat patch path pay peak pearl penny pick pike pin
    ping pipe plant pool pop port porter post power price prince profile pull ram ran random ray
    read ready real red reed rest rice rich ring rise river rob robin rock rod root rose round row
    ruby run rush rust sage salt sand save seal search see set sharp shell short sign silver sky
    small smart snow so son song south spark speed spring sr stack stage star start state steel step
    still stock stone store storm story stream street strong sum summer sun swift tab tag tan team
    test the ting to tool top tower trace train tree true turner ui uri urban van victor von wait
    walk walker wall ward ware watch water wave way web weeks well wells west white wild will win
    wind wing winter wise wolf wood woods word work worth yang yellow yield you young zero
"""
_COMMON_WORDS = frozenset(_COMMON.split()) | _WEAK_NAMES
_SHORTEST_HANDLE = 5
_WORD = re.compile(r"[^\W_]+")
_LETTERS = re.compile(r"[^\W\d_]{4,}")
# "O'Brien" is one word, and so is the "Mira" of "Mira's".
_WRITTEN_WORD = re.compile(r"(?:\b[ODod]['’](?=\w{3}))?(?:[^\W_]|[\u0300-\u036f])+")
_HAN_OR_HANGUL = re.compile(r"[\u3400-\u9fff\uac00-\ud7af]{3,}")
# An employer, a nickname or a second script, as in "Nora Quist (Lumen)".
_ASIDE = re.compile(r" [(\[][^()\[\]]{1,60}[)\]]$")
_TOOL_SUFFIX = re.compile(r" \(aider\)$")


def tidy(name: str) -> str:
    if name.startswith("=?"):  # as `git format-patch` writes it, and people copy it to a trailer
        from email import policy  # slow to load, and seldom needed

        name = str(policy.default.header_factory("comments", name))
    return _TOOL_SUFFIX.sub("", " ".join(name.split())).strip("\"'“”")


def words_of(name: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    return _WORD.findall(fold(name).replace("'", "").replace("’", ""))


def first_name(name: str) -> str:
    return next(iter(words_of(name)), "")


def is_weak_name(name: str) -> bool:
    words = " ".join(words_of(name))
    return not words or words in _WEAK_NAMES


def is_common(word: str) -> bool:
    """Whether strangers share it, as a name or as an ordinary word."""
    return word in _EITHER_NAME or word in _COMMON_WORDS


@lru_cache(maxsize=1 << 14)  # most rules ask it of every name
def full_name_key(name: str) -> str | None:
    """The same for each spelling of a full name. None for a first name, initials or a handle."""
    if is_weak_name(name):
        return None
    if _HAN_OR_HANGUL.fullmatch(name):
        return name
    if name.count(",") == 1:
        name = " ".join(reversed(name.split(",")))
    words = words_of(name)
    if " " not in name.strip() or sum(len(word) > 1 for word in words) < 2:
        return None
    if len(words) == 2 and words[0] in _FAMILY_FIRST and words[1] not in _FAMILY_FIRST:
        words.reverse()
    return " ".join(words)


def without_aside(name: str) -> str:
    return _ASIDE.sub("", name)


def in_any_order(name: str) -> str | None:
    """The same for a full name with the family name first or last, or `ü` typed as `ue`."""
    words = (full_name_key(spelled_out(name)) or "").split()
    return " ".join(words if _EITHER_NAME.issuperset(words) else sorted(words)) or None


def is_variant(one: str, other: str) -> bool:
    """Whether one name lengthens the other, or abbreviates it as `nquist` does `Nora Quist`.

    It is too weak a likeness to join strangers by, but enough for two signers of one commit.
    """
    ours, theirs = full_name_key(one), full_name_key(other)
    if ours and theirs:
        short, long = sorted((ours.split(), theirs.split()), key=len)
        extra = set(long) - set(short)
        is_part = set(short) < set(long) and extra.isdisjoint(_GENERATIONS)
        return is_part and short[0] == long[0]
    full, short_name = (ours, other) if ours else (theirs, one)
    return bool(full) and squeezed(short_name).rstrip("0123456789") in abbreviations(full or "")


def telling_words(name: str) -> set[str]:
    """The words of a name that few others have, or its only word."""
    words = set() if is_weak_name(name) else set(_LETTERS.findall(fold(name)))
    return (words if len(words) == 1 else words - _EITHER_NAME) - _COMMON_WORDS


def is_in_handle(word: str, handle: str) -> bool:
    """As `quist` is in `nquist_eng`. A short word has to stand by itself."""
    parts = _LETTERS.findall(fold(handle))
    return word in "".join(parts) if len(word) >= _SHORTEST_HANDLE else word in parts


def is_shortened(one: str, other: str) -> bool:
    """Whether two full names differ only as `Chris Quist` and `Christine Quist` do."""
    (ours, *rest), (theirs, *others) = words_of(one), words_of(other)
    short, long = sorted((ours, theirs), key=len)
    return rest == others and 2 < len(short) < len(long) - 1 and long.startswith(short)


def abbreviations(full_name: str) -> set[str]:
    words = full_name.split()
    first, last = words[0], words[-1]
    initials = "".join(word[0] for word in words[:-1])
    forms = (first + last, last + first, first[0] + last, last + first[0], first + last[0])
    return {form for form in (*forms, initials + last) if len(form) > 3}


def is_handle(name: str, mailbox: str) -> bool:
    """Whether one word is a chosen nickname, and not a first name that strangers share."""
    word = squeezed(name)
    if " " in name or len(word) < _SHORTEST_HANDLE or is_weak_name(name) or word in _GIVEN_NAMES:
        return False
    return not (name.isalpha() and name.istitle()) or squeezed(mailbox) == word


def name_parts(names: Iterable[str]) -> set[str]:
    """The words of full names, and one-word names and logins, that could stand for the person."""
    parts: set[str] = set()
    for name in names:
        words = words_of(name.lstrip("@").partition("@")[0])
        if len(words) == 1 or full_name_key(name):
            parts.update(word for word in words if len(word) > 1 and not word.isdigit())
    return parts - _COMMON_WORDS


def possible_name_parts(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each word of a text that may be part of a name, with its spelling as `name_parts` has it.

    A short one has to be written as a name or as a branch's owner: `Jo` and `jo/fix`, but not `JO`.
    """
    for found in _WRITTEN_WORD.finditer(text):
        word = found[0]
        if (
            len(word) > 3
            or word.istitle()
            or not word.isascii()
            or text.startswith("/", found.end())
        ):
            yield found, squeezed(word)


def squeezed(name: str) -> str:
    """Letters and digits alone, so that `Mira-Okafor` meets `miraokafor`."""
    return "".join(words_of(name))
