"""Seeded properties of what reads commit messages and mailmaps."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.facts import Commit, Identity
from bot.analysis.messages import pull_named_by, signature_of, split_message
from bot.analysis.people.mailmap import Mailmap

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

words = st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=12)
identities = st.builds(Identity, words, words.map("{}@lumen.example".format))


def commit_saying(message):
    return Commit(
        "a" * 40, None, Identity("Jo Doe", "jo@lumen.example"), 0, 0, *split_message(message)
    )


@seeded
@given(st.lists(identities, unique=True), st.text(), st.sampled_from([str.upper, str.lower]))
def test_trailers_are_found_among_any_text(named, noise, case):
    trailers = "".join(f"{case('Co-authored-by')}: {who.name} <{who.email}>\n" for who in named)
    commit = commit_saying(f"Add a part (#12)\n\n{noise}\n{trailers}{noise}\n{trailers}")
    assert signature_of(commit).coauthors == tuple(named)
    assert pull_named_by(commit) == 12


@seeded
@given(st.text(), identities, identities)
def test_a_mailmap_entry_holds_among_any_text(noise, proper, old):
    mailmap = Mailmap(f"{noise}\n{proper.name} <{proper.email}> <{old.email}>\n")
    assert mailmap.proper(old) == (proper.name, proper.email)


def test_only_a_wrapped_sentence_continues_the_subject():
    assert split_message("Show an error\nadd a changelog\n") == ("Show an error", "add a changelog")
    long = "Show an error when the parser meets a second document in the same"
    assert split_message(f"{long}\nfile\n\nWhy.") == (f"{long} file", "Why.")


def test_a_subject_that_breaks_off_goes_on_with_a_name():
    start = "Make every method that reads a chart treat a missing depth as equal to"
    assert split_message(f"{start}\nDepth.UNKNOWN") == (f"{start} Depth.UNKNOWN", "")
    assert split_message(f"{start}\n\nDepth is optional") == (start, "Depth is optional")
