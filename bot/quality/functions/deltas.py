"""How commits changed the functions of their files. Each blob is parsed once."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor

from bot.analysis.facts import FileChange
from bot.git.objects import Git, as_lines
from bot.quality.functions.maintainability import NO_VOLUMES, Volumes, difference, ending_of
from bot.quality.functions.parsers import Parsers
from bot.quality.measurement_cache import Deltas, Measurements
from bot.quality.scores import Skip

MOST_BYTES = 500_000
_BLOBS_IN_MEMORY = 200
_BYTES_WORTH_A_PROCESS = 100_000  # less is parsed sooner than a second parser starts


def measure_deltas(
    git: Git,
    commits: Mapping[str, Sequence[FileChange]],
    blobs: Measurements[Volumes | Skip],
    parsers: Parsers,
    pool: Executor,
) -> dict[str, Deltas]:
    """For each commit's files, the change in lines of low-risk and high-risk functions."""
    sides = {(sha, file): _sides(sha, file) for sha, files in commits.items() for file in files}
    oids = _blob_ids(git, {spec for pair in sides.values() for spec in pair if spec})
    # The same bytes parse differently under another ending.
    keys = {
        (spec, file): f"{oids[spec]}.{ending_of(file.path)}"
        for (_, file), pair in sides.items()
        for spec in pair
        if spec in oids
    }
    known = blobs.read(set(keys.values()))
    for parsed in _parse(git, sorted(set(keys.values()) - known.keys()), parsers, pool):
        blobs.save(parsed)
        known |= parsed

    def volumes(spec: str | None, file: FileChange) -> Volumes | Skip:
        if spec is None:
            return NO_VOLUMES
        return known[keys[spec, file]] if spec in oids else Skip.ABSENT

    deltas: dict[str, Deltas] = {sha: {} for sha in commits}
    for (sha, file), (old, new) in sides.items():
        before, after = volumes(old, file), volumes(new, file)
        if isinstance(before, Skip):
            deltas[sha][file.path] = before
        else:
            deltas[sha][file.path] = after if isinstance(after, Skip) else difference(before, after)
    return deltas


def _sides(sha: str, file: FileChange) -> tuple[str | None, str | None]:
    return (
        None if file.status == "A" else f"{sha}^:{file.old_path or file.path}",
        None if file.status == "D" else f"{sha}:{file.path}",
    )


def _blob_ids(git: Git, specs: set[str]) -> dict[str, str]:
    wanted = [spec for spec in specs if "\n" not in spec]
    answers = git.run("cat-file", "--batch-check=%(objectname)", input=as_lines(wanted))
    found = zip(wanted, answers.decode(errors="replace").split("\n"), strict=False)
    return {spec: oid for spec, oid in found if oid.isalnum() and oid not in git.absent}


def _parse(
    git: Git, keys: list[str], parsers: Parsers, pool: Executor
) -> Iterator[dict[str, Volumes | Skip]]:
    for start in range(0, len(keys), _BLOBS_IN_MEMORY):
        batch = {key: key.partition(".") for key in keys[start : start + _BLOBS_IN_MEMORY]}
        contents = dict(git.read_blobs((oid for oid, _, _ in batch.values()), MOST_BYTES))
        readable = [
            (key, ending, content)
            for key, (oid, _, ending) in batch.items()
            if (content := contents[oid]) is not None
        ]
        readable.sort(key=lambda blob: -len(blob[2]))  # so that no core ends up waiting for one
        parsed: dict[str, Volumes | Skip] = dict.fromkeys(batch, Skip.UNREADABLE)
        if readable:
            names, endings, codes = zip(*readable, strict=True)
            is_much = sum(map(len, codes)) > _BYTES_WORTH_A_PROCESS
            volumes = (pool.map if is_much else map)(parsers.volumes, endings, codes)
            parsed.update(zip(names, volumes, strict=True))
        yield parsed
