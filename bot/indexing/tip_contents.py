"""What the content of the files at the tip says. Small edits, which are not read, go by it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from bot.analysis.files.rules import UNREAD
from bot.decoding import decode_bytes
from bot.git.contents import Reading, judge_blobs, reading_of
from bot.git.diffs import PATH_BYTES
from bot.git.objects import Git, split_fields

# By each verdict of `judge_content`, its paths with NUL between them. A page opens the stored rules
# for every request, and one long string decodes far faster than thousands of short ones.
Contents = dict[str, str]

_PLAIN_FILE = b"100"


def read_contents(git: Git, tip: str) -> Contents:
    listing = split_fields(git.stream("ls-tree", "-r", "-z", tip), PATH_BYTES)
    entries = (entry.partition(b"\t") for entry in listing if entry.startswith(_PLAIN_FILE))
    files = {decode_bytes(path): about.split()[2].decode() for about, _, path in entries}
    return _packed(_judge(git, files))


def update_contents(git: Git, tip: str, earlier_tip: str, earlier: Contents) -> Contents:
    """The same as `read_contents`, reading only what has changed or could not be read."""
    verdicts = {path: verdict for verdict, paths in earlier.items() for path in paths.split("\0")}
    files = {path: f"{tip}:{path}" for path, verdict in verdicts.items() if verdict == UNREAD}
    changes = git.stream("diff-tree", "-r", "-z", earlier_tip, tip, "--")
    fields = split_fields(changes, PATH_BYTES)
    for header, path in zip(fields, map(decode_bytes, fields), strict=False):
        _, mode, _, blob, _ = header.split()
        verdicts.pop(path, None)
        files.pop(path, None)
        if mode.startswith(_PLAIN_FILE):
            files[path] = blob.decode()
    return _packed(verdicts | _judge(git, files))


def _judge(git: Git, files: Mapping[str, str]) -> dict[str, str]:
    return {
        path: UNREAD if verdict is None else verdict
        for path, _, verdict in judge_blobs(git, _worth_reading(files))
    }


def _worth_reading(files: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for path, blob in files.items():
        if reading_of(path) is Reading.AT_TIMES:
            yield path, blob


def _packed(verdicts: Mapping[str, str]) -> Contents:
    paths = defaultdict(list)
    for path in sorted(verdicts):
        paths[verdicts[path]].append(path)
    return {verdict: "\0".join(paths[verdict]) for verdict in sorted(paths) if verdict}
