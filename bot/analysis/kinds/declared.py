"""Kinds that people stated themselves: prefixes, tags, labels and reverts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.analysis.facts import Kind

MAX_SUBJECT = 1000

# Each is compared in lower case, without spaces or punctuation.
_NAMES = {
    Kind.FIX: "fix fixes fixed bug bugs bugfix bugfixes hotfix defect regression",
    Kind.FEATURE: "feat fea feature features newfeature featurerequest enh enhancement "
    "enhancements featureenhancement",
    Kind.PERFORMANCE: "perf performance",
    Kind.REFACTOR: "refactor refactoring refactored refac ref cleanup cln codecleanup",
    Kind.TEST: "test tests testing tst unittest unittests",
    Kind.DOCS: "doc docs documentation readme",
    Kind.BUILD: "build bld ci cicd cibuild deps dependency dependencies",
    Kind.REVERT: "revert",
    Kind.CHORE: "chore chores style sty lint codestyle maint mnt maintenance release",
}
_KIND_OF_NAME = {name: kind for kind, names in _NAMES.items() for name in names.split()}

_GITMOJI = {
    Kind.FIX: "🐛 :bug: 🚑 :ambulance: 🩹 :adhesive_bandage:",
    Kind.FEATURE: "✨ :sparkles:",
    Kind.PERFORMANCE: "⚡ :zap:",
    Kind.REFACTOR: "♻ :recycle:",
    Kind.TEST: "✅ :white_check_mark: 🧪 :test_tube:",
    Kind.DOCS: "📝 :memo: 📚 :books:",
    Kind.BUILD: "👷 :construction_worker: 💚 :green_heart: ⬆ :arrow_up: 📌 :pushpin:",
    Kind.REVERT: "⏪ :rewind:",
    Kind.CHORE: "🔖 :bookmark:",
}
_KIND_OF_EMOJI = {mark: kind for kind, marks in _GITMOJI.items() for mark in marks.split()}

# One mark at the head of a subject. Those that name no kind, such as an area or a ticket,
# are stepped over.
_MARK = re.compile(
    r"""\s*(?:
        [\[【(](?P<tag>[^\]】)]{1,40})[\]】)]:?
      | (?P<emoji>:[a-z_]+:|[\u2190-\u2bff\U0001f300-\U0001faff])\ufe0f?
      | (?:[A-Z][A-Z0-9]+-|\#)\d+\b(?:\s?[:-])?
      | (?P<prefix>(?i:bug[ -]fix|new\ feature)|[A-Za-z]+(?:[/,+&]\ ?[A-Za-z]+)?)
        \ ?(?:\([^)]{0,60}\)|\[[^\]]{0,60}\])?!?\ ?[:：](?!:)
      | (?P<acronym>BUG|FIX|ENH|FEAT?|PERF|DOCS?|TST|BLD|MAINT|MNT|CLN|STY)\ (?![\#\d])
      | (?P<branch>(?i:feat|feature|fix|bugfix|hotfix|chore|refactor))/(?!\w+:)
    )""",
    re.VERBOSE,
)
_REVERT = re.compile(r"""\s*(?:revert(?:s|ed|ing)?(?![\w-])|back(?:ed)?\ ?out\b)""", re.I)
_QUOTED_REVERT = re.compile(r"""\s*(?:revert|back\ ?out):?\ ["“']""", re.I)
_REAPPLY = re.compile(r"""\s*re-?(?:apply|land):?\ ["“']""", re.I)
_CLOSING_QUOTE = re.compile(r"""["”'][^"”']*$""")
_REVERT_NOTE = re.compile(r"\s*This reverts commit [0-9a-f]{7}")
_LABEL_GROUP = re.compile(
    r"^\W*(?:type|kind|category|pr|pr[ -]type|changelog|[ct])\s*[:/_-]+\s*", re.I
)
_EMOJI_CODE = re.compile(r":[a-z_]+:")
_NOT_LETTERS = re.compile(r"[\W_]+")


def declared_kind(subject: str, body: str = "") -> Kind | None:
    kind, _ = split_declaration(subject)
    # Further down, the note is about one of several squashed commits.
    if kind is None and _REVERT_NOTE.match(body) and not _is_reapplied(subject):
        return Kind.REVERT
    return kind


@lru_cache(maxsize=1)  # callers ask for the kind, then for the rest
def split_declaration(subject: str) -> tuple[Kind | None, str]:
    """The kind that a subject declares, and the subject without the marks that declare it."""
    subject, reverts = unquote_reverts(subject[:MAX_SUBJECT])
    if reverts % 2:
        return Kind.REVERT, subject
    kinds: list[Kind] = []
    kept = ""
    position = 0
    while mark := _MARK.match(subject, position):
        position = mark.end()
        named = _kinds_of_mark(mark)
        kinds += named
        if not named:
            kept += mark[0]
        if mark.lastgroup not in ("tag", "emoji", None):
            break
    rest = subject[position:]
    if not kinds and _REVERT.match(rest):
        kinds.append(Kind.REVERT)
    return _strongest(kinds), (kept + rest).strip()


def kind_from_labels(labels: Iterable[str]) -> Kind | None:
    """The kind that a pull request's labels name; None if they name none, or disagree."""
    names = (_LABEL_GROUP.sub("", _EMOJI_CODE.sub("", label).strip()) for label in labels)
    kinds = {kind for name in names if (kind := _kind_of_name(name))}
    if Kind.REVERT in kinds:
        return Kind.REVERT
    # "tests" or "documentation" beside "bug" only says what else was touched.
    kinds = kinds & {Kind.FEATURE, Kind.FIX} or kinds
    return kinds.pop() if len(kinds) == 1 else None


def unquote_reverts(subject: str) -> tuple[str, int]:
    """The innermost subject, and how many reverts wrap it. Two bring the work back."""
    reverts = 0
    while True:
        if quoted := _QUOTED_REVERT.match(subject):
            reverts += 1
        elif quoted := _REAPPLY.match(subject):
            reverts += 2
        else:
            return subject, reverts
        subject = subject[quoted.end() :]
        if closing := _CLOSING_QUOTE.search(subject):
            subject = subject[: closing.start()]


def _is_reapplied(subject: str) -> bool:
    return unquote_reverts(subject[:MAX_SUBJECT])[1] > 0


def _kinds_of_mark(mark: re.Match[str]) -> list[Kind]:
    if mark.lastgroup is None:
        return []
    text = mark[mark.lastgroup]
    if text in _KIND_OF_EMOJI:
        return [_KIND_OF_EMOJI[text]]
    if mark.lastgroup == "emoji":
        return []
    kinds = [_kind_of_name(part) for part in re.split(r"[/,+&|]", text)]
    # In "test/parser:" the first word is a folder.
    return [kind for kind in kinds if kind] if all(kinds) else []


def _kind_of_name(name: str) -> Kind | None:
    return _KIND_OF_NAME.get(_NOT_LETTERS.sub("", name.lower()))


def _strongest(kinds: list[Kind]) -> Kind | None:
    for kind in kinds:
        if kind in (Kind.REVERT, Kind.FIX, Kind.FEATURE):
            return kind
    return kinds[0] if kinds else None
