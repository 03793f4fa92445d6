"""Who is who under the server's rules, and what a hidden person's mask takes out."""

import random
from itertools import permutations

import pytest

from bot.analysis.facts import Account, Identity
from bot.analysis.messages import Signature
from bot.analysis.people.aliases import Policy, Records, Sighting, digest_of
from bot.analysis.people.directory import People
from bot.analysis.people.resolve import resolve
from bot.profile.hidden import Mask
from bot.profile.sanitize import public
from tests.support.mischief import random_commit

ACCOUNTS = {1: Account(1, "mallory"), 2: Account(2, "kit"), 3: Account(3, "newcomer")}
MALLORY, KIT = "1+mallory@users.noreply.github.com", "2+kit@users.noreply.github.com"
VERA, SAM = "Vera Ek <vera@home.example>", "Sam Reyes <sam@laptop.example>"
SERVER = Policy(doubts_trailers=True)


def identity(text):
    return Identity(*text.removesuffix(">").split(" <"))


def people_of(commits, policy=SERVER, hidden=()):
    """A commit is its author and a list of co-authors."""
    sightings = tuple(
        Sighting(at, Signature(identity(author), tuple(map(identity, others))), first_seen=at)
        for at, (author, others) in enumerate(commits)
    )
    records = Records(sightings, accounts=ACCOUNTS, hidden=frozenset(hidden), policy=policy)
    return People(resolve(records), policy.hidden_accounts)


@pytest.mark.parametrize(
    "trailers",
    [
        [f"Vera Ek <{MALLORY}>"],
        ["Mallory Mint <vera@home.example>"],
        [VERA, f"Vera Ek <{MALLORY}>"],
        [f"Vera <{MALLORY}>", "Vera <vera@home.example>"],
        [f"veraek <{MALLORY}>"],
    ],
)
@pytest.mark.parametrize(
    "writer", [f"Mallory Mint <{MALLORY}>", f"Kit Marlow <{KIT}>", "lander[bot] <bot@x.example>"]
)
def test_a_third_persons_trailer_gives_no_commits_to_an_account(writer, trailers):
    people = people_of([(VERA, []), (f"Mallory Mint <{MALLORY}>", []), (writer, trailers)])
    assert people.credited(0)[0].account_id is None


def test_ones_own_trailer_joins_by_name():
    people = people_of([(VERA, []), (VERA, [f"Vera Ek <{KIT}>"]), (f"Vera Ek <{KIT}>", [])])
    kit = people.by_account(2)
    assert [people.credited(key)[0] for key in range(3)] == [kit] * 3
    assert [people.joined_by_name(key) for key in range(3)] == [(kit,), (kit,), ()]


@pytest.mark.parametrize("seed", range(20))
def test_no_commits_of_others_uncover_what_a_hide_covers(seed):
    chance = random.Random(seed)
    policy = Policy(True, frozenset({3}), frozenset({(digest_of(identity(SAM)), 3)}))
    commits = [(SAM, [])]
    for _ in range(25):
        commits.append(random_commit(chance, [MALLORY, KIT, "vera@home.example"]))
        people = people_of(commits, policy)
        assert people.credited(0)[0].is_hidden
        assert not [p for p in people.everyone if "Reyes" in p.name and not p.is_hidden]
        authors = (identity(author) for author, _ in commits[1:])
        assert not [each for each in authors if people.of(each).is_hidden]


def test_a_hide_holds_for_a_name_that_looks_like_a_machines():
    signer = "Build Agent <sam@laptop.example>"
    policy = Policy(True, frozenset({3}), frozenset({(digest_of(identity(signer)), 3)}))
    assert people_of([(signer, [])], policy).credited(0)[0].is_hidden


def test_a_page_address_outlives_the_joining_of_two_spellings():
    reversed_name = "Ek Vera <ek@work.example>"
    slug = people_of([(reversed_name, [])]).contributors[0].slug
    people = people_of([(VERA, []), (reversed_name, [])])
    assert [people.by_slug(slug)] == list(people.contributors)
    assert people.contributors[0].slug != slug


def test_many_names_on_one_address_are_strangers():
    words = [f"{a}{b}{c}" for a in "bcdfg" for b in "aeiou" for c in "klmnp"]
    commits = [(f"X{word} Y{word} <all@x.example>", []) for word in words]
    assert len(people_of(commits).contributors) == len(words)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("apply Mira's review notes", "apply someone's review notes"),
        ("add Okafor to the credits", "add someone to the credits"),
        ("from mira/zebra-branch", "from someone/zebra-branch"),
        ("thank Mi\u00adra Okafor,\nand MÍRA", "thank someone,\nand someone"),
        (
            "use O’Brien’s fix from jo/fix, as Jo did",
            "use someone’s fix from someone/fix, as someone did",
        ),
        ("Mark it as done; Page will load", None),  # common words
        ("thank Doe", None),  # also another contributor's name
        ("admiral miracle, JO and jo", None),
    ],
)
def test_parts_of_a_hidden_name_are_masked(text, masked):
    hidden = ["Mira Okafor", "Mark Page", "Jo Doe", "Sean O'Brien"]
    commits = [(f"{name} <a{at}@x.example>", []) for at, name in enumerate([*hidden, "Al Doe"])]
    people = people_of(commits, hidden=map(str.casefold, hidden))
    assert Mask(people.everyone, (), {}).text(text) == (masked or text)


@pytest.mark.parametrize("invisible", "\u00ad\u200c\u200d\u200e\u2060\u034f\ufe0f\U000e0041")
def test_an_invisible_character_does_not_keep_an_address_whole(invisible):
    address = "jo@lumen.example"
    for at in range(1, len(address)):
        assert public(f"Ask {address[:at]}{invisible}{address[at:]} now") == "Ask jo@… now"
    assert public(f"a{invisible}b @jo") == f"a{invisible}b @jo"


@pytest.mark.parametrize(
    ("names", "people"),
    [(("Jo Doe", "Ann Doe", "Ann Roe"), 1), (("Jo Doe", "Ann Roe", "Vera Ek"), 3)],
)
def test_whether_an_address_is_shared_does_not_depend_on_the_order_of_its_names(names, people):
    for order in permutations(names):
        commits = [(f"{name} <contact@harbor.example>", []) for name in order]
        assert len(people_of(commits).everyone) == people + len(ACCOUNTS), order


def test_a_former_name_is_replaced_though_only_a_trailer_ties_it_to_the_new_address():
    old, new = "Jo Doe <jo@lumen.example>", "Ann Doe <contact@harbor.example>"
    commits = [(SAM, ["Jo Doe <contact@harbor.example>"]), (old, []), (old, [SAM]), (new, [])]
    assert people_of(commits, Policy()).of(identity(old)).name == "Ann Doe"
    # On a server, a third person's trailer renames nobody.
    assert people_of(commits).of(identity(old)).name == "Jo Doe"


@pytest.mark.parametrize(
    ("victim", "claimant"),
    [
        ("Vera Ek <newcomer@home.example>", None),
        ("Vera Ek <mallory@home.example>", f"zubb <{MALLORY}>"),
        ("Vera Ek <quillon@home.example>", f"quillon <{MALLORY}>"),
        ("Tamsin Ek <t@home.example>", "Tamsin <9+tamsine@users.noreply.github.com>"),
    ],
)
def test_an_account_gains_no_stranger_through_a_mailbox(victim, claimant):
    people = people_of([(victim, []), *([(claimant, [])] if claimant else [])])
    assert people.credited(0)[0].account_id is None


def test_a_trailer_does_not_part_those_whom_a_handle_joins():
    own = [("T Roe <7+quillonxyz@users.noreply.github.com>", []), ("Quillonxyz <t@a.example>", [])]
    people = people_of([*own, (VERA, ["Quillonxyz Bear <z@z.example>"])], hidden=["@quillonxyz"])
    assert people.credited(1)[0].is_hidden
