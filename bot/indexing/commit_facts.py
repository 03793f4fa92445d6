"""Reads a batch of commits' files, kinds, notes and imports. It needs git only, so that it can run
in a child process."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from bot.analysis import imports as import_rules
from bot.analysis.facts import FileChange, Hunk, Kind
from bot.analysis.files.content import TOOL_WRITTEN
from bot.analysis.files.rules import built_in_rule
from bot.analysis.kinds.classify import classify
from bot.analysis.kinds.edits import files_to_read, kind_of_edit
from bot.analysis.kinds.roles import Role, role_of
from bot.git.diffs import SWEEPING_FILES, read_diffs, read_paths
from bot.git.log import read_commits
from bot.git.objects import Git
from bot.git.patches import read_changed_lines, read_hunks
from bot.indexing import notes

# The stages, each named after the column that holds its version.
FILES, KIND, NOTES, IMPORTS, TOUCHES = (
    f"{stage}_version" for stage in ("files", "kind", "notes", "imports", "touches")
)
FOR_A_SUMMARY = frozenset((FILES, KIND, NOTES))
FOR_THE_NETWORK = frozenset((TOUCHES,))
# A commit this large imports or vendors code; its patch says nothing of its author's skills.
MOST_LINES_SCANNED = 20_000
_HEADLINES = (Kind.FEATURE, Kind.FIX)

Files = tuple[FileChange, ...]

_encode = msgspec.msgpack.Encoder().encode
_decode_files = msgspec.msgpack.Decoder(Files).decode


class Unread(Struct, gc=False):
    """A commit that lacks some stages, with what is stored of it."""

    sha: str
    lacking: frozenset[str]
    subject: str = ""
    body: str = ""
    files: bytes | None = None


class Facts(Struct, gc=False):
    """What was read of a commit."""

    sha: str
    stages: frozenset[str]
    columns: dict[str, Any]  # as they are stored, without the stages' versions
    paths: Sequence[str] = ()  # for the network; none for a sweeping commit


def read_new(git: Git, shas: Sequence[str], stages: frozenset[str]) -> list[Facts]:
    """As `read_facts`, for commits that may not be stored yet."""
    if stages == FOR_THE_NETWORK:
        return read_facts(git, [Unread(sha, stages) for sha in shas])
    found = read_commits(git, shas)
    return read_facts(git, [Unread(each.sha, stages, each.subject, each.body) for each in found])


def read_facts(git: Git, commits: Sequence[Unread]) -> list[Facts]:
    """Reads the stages that each commit lacks. New files bring a new kind, and that new notes."""

    def lacking(stage: str) -> list[str]:
        return [commit.sha for commit in commits if stage in commit.lacking]

    columns: dict[str, dict[str, Any]] = {commit.sha: {} for commit in commits}
    files = {each.sha: _decode_files(each.files) if each.files else () for each in commits}
    for sha, diff in read_diffs(git, lacking(FILES)).items():
        files[sha] = diff.files
        absent = None if diff.absent is None else " ".join(diff.absent)
        columns[sha] |= {"files": _encode(diff.files), "absent": absent}

    unjudged = [each for each in commits if each.lacking & FOR_A_SUMMARY]
    kinds = {each.sha: classify(each.subject, each.body, files[each.sha]) for each in unjudged}
    kinds |= _by_their_lines(git, {sha: files[sha] for sha in kinds if kinds[sha] in _HEADLINES})
    described = [(each.sha, each.subject, kinds[each.sha], files[each.sha]) for each in unjudged]
    noted = notes.read_notes(git, described)
    for sha, _, kind, _ in described:
        columns[sha] |= {"kind": kind.value, "notes": _encode(noted[sha]) if sha in noted else None}

    for sha, names in _imports(git, {sha: files[sha] for sha in lacking(IMPORTS)}).items():
        columns[sha]["imports"] = _encode(sorted(names))

    touching = lacking(TOUCHES)
    paths = read_paths(git, [sha for sha in touching if not files[sha]])
    paths |= {sha: _paths_of(files[sha]) for sha in touching if files[sha]}
    return [Facts(c.sha, c.lacking, columns[c.sha], paths.get(c.sha, ())) for c in commits]


def _by_their_lines(git: Git, files: Mapping[str, Files]) -> dict[str, Kind]:
    """The kinds of those supposed features and fixes that turn out to change no behaviour."""
    sources = {sha: files_to_read(files[sha]) for sha in files}
    wanted = [(sha, file.path) for sha in sources for file in sources[sha]]
    hunks: defaultdict[str, list[Hunk]] = defaultdict(list)
    for sha, hunk in read_hunks(git, wanted):
        hunks[sha].append(hunk)
    return {sha: kind for sha in hunks if (kind := kind_of_edit(sources[sha], hunks[sha]))}


def _paths_of(files: Files) -> list[str]:
    """The same paths as `read_paths` gives, without asking git again."""
    paths = [path for file in files for path in (file.path, file.old_path) if path]
    return paths if len(paths) <= SWEEPING_FILES else []


def _imports(git: Git, files: Mapping[str, Files]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {sha: set() for sha in files}
    scanned = [sha for sha in files if _is_worth_scanning(files[sha])]
    by_tools = {
        (sha, file.path) for sha in scanned for file in files[sha] if file.content in TOOL_WRITTEN
    }
    moved: defaultdict[str, set[str]] = defaultdict(set)
    for sha, hunk in read_changed_lines(git, scanned, _is_scanned):
        if (sha, hunk.path) not in by_tools:
            mark = import_rules.IN_A_TEST * (role_of(hunk.path) is Role.TEST)
            added = import_rules.libraries_in(hunk.path, hunk.new)
            found[sha] |= {mark + name for name in added}
            # An import that is only moved, sorted or reformatted shows no use of the library.
            removed = import_rules.libraries_in(hunk.path, hunk.old) if hunk.old else ()
            moved[sha] |= {mark + name for name in removed}
    return {sha: names - moved[sha] for sha, names in found.items()}


def _is_worth_scanning(files: Files) -> bool:
    if sum(file.added + file.deleted for file in files) > MOST_LINES_SCANNED:
        return False
    return any(file.added and _is_scanned(file.path) for file in files)


def _is_scanned(path: str) -> bool:
    # Stored facts may not depend on the repository's settings, so only the fixed rules apply.
    return import_rules.is_scanned(path) and built_in_rule(path, {}) is None
