import hashlib
import subprocess
import sys
from collections.abc import Sequence

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.classify import VERSION, classify
from bot.analysis.kinds.features import features_of
from bot.analysis.kinds.model import WEIGHTS_FILE, Weights, shipped_weights

SMALL = [FileChange("src/upload.py", 4, 2)]
NEW_MODULE = [FileChange("src/export.py", 240, 0, "A"), FileChange("tests/test_export.py", 90, 0)]


def touching(*paths):
    return [FileChange(path, 5, 1) for path in paths]


@pytest.mark.parametrize(
    ("subject", "files", "kind"),
    [
        ("Fix crash on empty input", SMALL, Kind.FIX),
        ("Prevent double submit", SMALL, Kind.FIX),
        ("Fix the order of columns", [], Kind.FIX),
        ("修复登录崩溃", SMALL, Kind.FIX),
        ("Add an option to skip hidden files", SMALL, Kind.FEATURE),
        ("Support gzip responses", [], Kind.FEATURE),
        ("Spreadsheet export", NEW_MODULE, Kind.FEATURE),
        ("Rename the upload helper", SMALL, Kind.REFACTOR),
        ("Make the retry delay public", SMALL, Kind.FEATURE),
        ("Add a check for empty names", SMALL, Kind.FIX),
        ("Fix issues raised in code review", SMALL, Kind.CHORE),
        ("Add tests for uploads and fix a bug", [*SMALL, NEW_MODULE[1]], Kind.FIX),
        ("Speed up the export", NEW_MODULE, Kind.PERFORMANCE),
        ("Fix typo in a docstring", SMALL, Kind.DOCS),
        ("Bump requests to 2.32", touching("requirements.txt"), Kind.BUILD),
        ("Release 1.2.0", touching("CHANGELOG.md", "src/version.py"), Kind.CHORE),
        ("Fix the wrong port", touching("chart/values.yaml"), Kind.FIX),
        ("", [], Kind.CHORE),
    ],
)
def test_natural_wording(subject, files, kind):
    assert classify(subject, "", files) == kind


@pytest.mark.parametrize(
    ("paths", "kind"),
    [
        (["docs/export.md", "README.md"], Kind.DOCS),
        (["tests/test_export.py"], Kind.TEST),
        ([".github/workflows/ci.yml"], Kind.BUILD),
        (["po/de.po"], Kind.CHORE),
    ],
)
@pytest.mark.parametrize("subject", ["Add support for export", "Fix crash in export"])
def test_work_that_leaves_the_product_alone_is_no_feature_or_fix(subject, paths, kind):
    assert classify(subject, "", touching(*paths)) == kind


def test_among_supporting_files_the_message_chooses():
    files = touching("tests/test_export.py", ".github/workflows/ci.yml")
    assert classify("Fix the flaky export test", "", files) == Kind.TEST
    assert classify("Fix the release workflow", "", files) == Kind.BUILD


def test_editing_an_example_is_documentation_only_if_the_subject_says_so():
    files = [FileChange("examples/vision/train.py", 1, 1)]
    assert classify("Update the mean and the deviation", "", files) != Kind.DOCS
    assert classify("Update the vision example", "", files) == Kind.DOCS


def test_a_declaration_beats_the_words():
    assert classify("fix: add support for export", "", NEW_MODULE) == Kind.FIX


@pytest.mark.parametrize(
    ("fragments", "kind"),
    [
        (["newsfragments/12.bugfix.rst"], Kind.FIX),
        (["changelog.d/12.bugfix.md", "changelog.d/13.doc.md"], Kind.FIX),
        (["news/12.removal.rst"], Kind.CHORE),
        (["changes/12.misc.rst"], Kind.REFACTOR),
        (["changes/12.other.rst"], Kind.FEATURE),
    ],
)
def test_a_news_fragment_names_the_kind(fragments, kind):
    files = [*NEW_MODULE, *(FileChange(path, 1, 0, "A") for path in fragments)]
    assert classify("Add support for export", "", files) == kind


@pytest.mark.parametrize(
    ("subject", "paths", "kind"),
    [
        ("fix(docs): move the charter", ["Charter.md", "README.md"], Kind.DOCS),
        ("fix(deps): lumen@^2.2.0", ["package.json", "History.md"], Kind.BUILD),
        ("fix(ci): update the actions", [".github/workflows/ci.yml"], Kind.BUILD),
        ("fix(test): remove a duplicate word", ["test/export.js"], Kind.TEST),
        ("fix: move a test", ["test/export.js"], Kind.TEST),
        ("fix: a dead link", ["README.md", "docs/export.md"], Kind.DOCS),
        ("feat: add a banner", ["docs/.vitepress/theme/Banner.vue"], Kind.DOCS),
        ("feat: list more tools", ["packages/docs/tools.tsx"], Kind.DOCS),
        ("feat: add the release key", ["release.asc"], Kind.CHORE),
        ("fix: upgrade rope from 4.1 to 4.2", ["pom.xml"], Kind.BUILD),
        ("fix: export the types", ["package.json"], Kind.FIX),
        ("feat: add a dry run", ["scripts/release.sh"], Kind.BUILD),
        ("fix: the greeting", ["prompts/greeting.md"], Kind.FIX),
        ("fix(build): keep source maps", ["src/build.ts"], Kind.FIX),
        ("fix(chart): use the right port", ["chart/values.yaml"], Kind.FIX),
    ],
)
def test_a_fix_of_the_docs_tests_or_build_is_no_bug_fix_unless_it_changes_code(
    subject, paths, kind
):
    assert classify(subject, "", touching(*paths)) == kind


def test_fixes_made_along_the_way_do_not_make_a_squashed_feature_a_fix():
    body = "\n\n".join(["* fix bug", "* fix crash", "* fix tests", "* fix"] * 5)
    assert classify("Add export (#12)", body, NEW_MODULE) == Kind.FEATURE


class EndlessFiles(Sequence):
    def __len__(self):
        return 10**9

    def __getitem__(self, index):
        assert isinstance(index, slice), "the files were walked one by one"
        numbers = range(len(self))[index]
        assert len(numbers) <= 200
        return [FileChange(f"src/part_{number}.py", 30, 0, "A") for number in numbers]


def test_only_a_sample_of_a_huge_commit_is_read():
    assert classify("Add the models", "", EndlessFiles()) == Kind.FEATURE


@pytest.mark.parametrize("filler", ["word ", "[", "<!--", "a:", "\n", "`", 'Revert "', "A - "])
def test_only_the_start_of_a_huge_message_is_read(filler):
    def kind_and_features(length):
        text = filler * length
        return classify(text, text, SMALL), features_of("Export", text, SMALL)

    assert kind_and_features(1_000_000) == kind_and_features(5000)


@settings(max_examples=100, deadline=None)
@given(
    st.text(),
    st.text(),
    st.lists(st.builds(FileChange, st.text(), st.integers(0), st.integers(0)), max_size=3),
)
def test_any_commit_gets_a_kind(subject, body, files):
    assert classify(subject, body, files) in Kind


def test_scores_are_sums_of_signed_weights_times_their_strength():
    rows = {"add": bytes([10, 256 - 4]), "crash": bytes([256 - 2, 6])}
    weights = Weights.decode(Weights((Kind.FEATURE, Kind.FIX), 0.5, {"words": rows}).encode())
    scores = weights.scores({"words": (0.25, ["add", "crash", "unknown"])})
    assert scores == {Kind.FEATURE: 1.0, Kind.FIX: 0.25}


def test_the_shipped_weights_are_small_and_match_the_version_and_the_features():
    content = WEIGHTS_FILE.read_bytes()
    assert len(content) < 2_000_000
    assert VERSION.endswith(hashlib.sha256(content).hexdigest()[:8])
    groups = shipped_weights().groups
    for group, (_, names) in features_of("fix crash", "Fixes #7", SMALL).items():
        assert groups[group].keys() & set(names), group


def test_weights_load_on_first_need_and_without_numpy():
    script = """
import sys
from bot.analysis.kinds.classify import classify, shipped_weights
classify("fix: crash", "", [])
print(shipped_weights.cache_info().currsize, classify("Fix crash", "", []), "numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0 fix False\n"


def test_work_that_answers_an_advisory_is_a_fix():
    assert classify("Add a limit on message size", "For CVE-2025-1234.", NEW_MODULE) == Kind.FIX


@pytest.mark.parametrize(
    ("subject", "path"),
    [
        ("fixup! Fix the tide tables", "tides.py"),
        ("Add a rule on tabs", "src/conf/checkstyle/checkstyle.xml"),
        ("Fix the broken menu", "src/site/site.xml"),
        ("feat: allow rope 5", "package.json"),
        ("Print the configure log", "ext/tides/extconf.rb"),
        ("Add a second licence", "LICENSE-APACHE"),
    ],
)
def test_an_amendment_a_linter_s_rule_or_a_site_is_no_news(subject, path):
    assert classify(subject, "", [FileChange(path, 12, 0)]) not in (Kind.FEATURE, Kind.FIX)


@pytest.mark.parametrize(
    ("subject", "kind"),
    [
        ("fix: faster parsing of tides", Kind.PERFORMANCE),
        ("fix: migrate to the 2024 edition", Kind.REFACTOR),
        ("fix: simplify the loop that hangs", Kind.FIX),
    ],
)
def test_a_declared_fix_that_names_other_work_is_that_work(subject, kind):
    assert classify(subject, "", [FileChange("tides.py", 12, 4)]) is kind


def test_enabling_a_linter_s_rule_is_no_feature_though_it_changes_code():
    files = [FileChange(".php_cs", 1, 0), FileChange("src/Tides.php", 40, 30)]
    assert classify("feat: enable the ordered_imports fixer", "", files) is Kind.CHORE


@pytest.mark.parametrize(("path", "kind"), [("perf/a.rs", Kind.TEST), ("a.rs", Kind.PERFORMANCE)])
def test_perf_may_be_the_name_of_a_folder(path, kind):
    assert classify("perf: share the options", "", [FileChange(path, 9, 9)]) is kind
