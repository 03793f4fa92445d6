import pytest

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.declared import declared_kind, kind_from_changelog, kind_from_labels
from bot.analysis.subjects import parse


def split_declaration(subject):
    return parse(subject).kind, parse(subject).unmarked


@pytest.mark.parametrize(
    ("subject", "kind", "rest"),
    [
        ("feat: add export", Kind.FEATURE, "add export"),
        ("fix(parser)!: keep blank lines", Kind.FIX, "keep blank lines"),
        ("Fix : keep blank lines", Kind.FIX, "keep blank lines"),
        ("test: fix the flaky upload", Kind.TEST, "fix the flaky upload"),
        ("ci: add a nightly job", Kind.BUILD, "add a nightly job"),
        ("perf: skip a copy", Kind.PERFORMANCE, "skip a copy"),
        ("[Bug Fix] Keep blank lines", Kind.FIX, "Keep blank lines"),
        ("[Feature Enhancement] Export", Kind.FEATURE, "Export"),
        ("【Bugfix】Keep blank lines", Kind.FIX, "Keep blank lines"),
        ("[gpu][docs] Explain streams", Kind.DOCS, "[gpu] Explain streams"),
        ("[CI][Bugfix] Keep the cache", Kind.FIX, "Keep the cache"),
        ("[editor] Bug Fix: keep the caret", Kind.FIX, "[editor] keep the caret"),
        ("LUM-12 feat: export", Kind.FEATURE, "LUM-12 export"),
        ("BUG: keep blank lines", Kind.FIX, "keep blank lines"),
        ("ENH Add export", Kind.FEATURE, "Add export"),
        ("TST/ENH: add export", Kind.FEATURE, "add export"),
        ("Feature/csv export (#12)", Kind.FEATURE, "csv export"),
        ("🐛 Keep blank lines", Kind.FIX, "Keep blank lines"),
        ("♻️ Split the parser", Kind.REFACTOR, "Split the parser"),
        (":sparkles: Export", Kind.FEATURE, "Export"),
    ],
)
def test_a_mark_declares_the_kind_and_comes_off_the_subject(subject, kind, rest):
    assert split_declaration(subject) == (kind, rest)


@pytest.mark.parametrize(
    "subject",
    [
        "",
        "Fix the parser",
        "Fixtures: add a second user",
        "net/http: keep blank lines",
        "test/parser: share the grammar",
        "[New Sample] Add a model",
        "BUG-123 Add export",
        "Test::Runner accepts tags",
        "Revertible migrations",
        "🎃 Add export",
        "Explain what fix: means",
    ],
)
def test_areas_tickets_and_plain_words_declare_nothing(subject):
    assert split_declaration(subject) == (None, subject)


@pytest.mark.parametrize(
    ("subject", "body", "kind"),
    [
        ('Revert "feat: add export" (#13)', "", Kind.REVERT),
        ('Back out "Add export"', "", Kind.REVERT),
        ("[gpu] Revert the new stream pool", "", Kind.REVERT),
        ("revert: add export", "", Kind.REVERT),
        ("Undo the export", "This reverts commit 0123abcd.", Kind.REVERT),
        ('Revert "Revert "feat: add export""', "This reverts commit 0123abcd.", Kind.FEATURE),
        ('Reapply "Add export"', "This reverts commit 0123abcd.", None),
        ('Revert "Reapply "Add export""', "", Kind.REVERT),
        ("Add export (#12)", '* Revert "Try tabs"\n\nThis reverts commit 0123abcd.', None),
    ],
)
def test_reverts(subject, body, kind):
    assert declared_kind(subject, body) == kind


def test_reapplied_work_gets_its_own_subject_back():
    assert split_declaration('Revert "Revert "Add export"" (#14)') == (None, "Add export")


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        ([], None),
        (["bug"], Kind.FIX),
        (["Type: Bug 🐛", "priority: high"], Kind.FIX),
        (["kind/feature"], Kind.FEATURE),
        (["C-enhancement"], Kind.FEATURE),
        ([":books: documentation"], Kind.DOCS),
        (["dependencies", "python"], Kind.BUILD),
        (["documentation", "enhancement", "tests"], Kind.FEATURE),
        (["bug", "revert"], Kind.REVERT),
        (["bug", "enhancement"], None),
        (["documentation", "tests"], None),
        (["not a bug", "needs tests", "module: ci", "area/docs", "debug"], None),
    ],
)
def test_labels(labels, kind):
    assert kind_from_labels(labels) == kind


@pytest.mark.parametrize("entry", ["[#12] Fix the tides", "[#12](https://example.org/12): Fix it"])
def test_an_entry_may_open_with_its_number(entry):
    assert kind_from_changelog([entry], [FileChange("tides.py", 9, 2)]) is Kind.FIX
