"""Stored commits: adding them, filling them in, and finding them again."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr
from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Select,
    bindparam,
    case,
    delete,
    func,
    or_,
    select,
    tuple_,
    update,
)

from bot.analysis.facts import Commit, FileChange, Identity, Kind, Link, Notes
from bot.store import signatures
from bot.store.database import among, execute_many, upsert, within
from bot.store.tables.history import STAGE_VERSIONS, commits, on_branch

encode = msgspec.msgpack.Encoder().encode
decode_files = msgspec.msgpack.Decoder(tuple[FileChange, ...]).decode
decode_link = msgspec.msgpack.Decoder(Link).decode
_decode_imports = msgspec.msgpack.Decoder(tuple[str, ...]).decode
_decode_notes = msgspec.msgpack.Decoder(Notes).decode

_NO_NOTES = Notes()
_KINDS: dict[str | None, Kind] = {kind.value: kind for kind in Kind}
_ROWS_AT_ONCE = 1000


class Selection(Struct, frozen=True):
    """Commits that meet every condition given. A span holds its start but not its end.

    Those off the default branch are selected only by their shas.
    """

    signature_ids: Collection[int] | None = None
    shas: Collection[str] | None = None
    authored: tuple[int | None, int | None] = (None, None)
    landed: tuple[int | None, int | None] = (None, None)
    only_reverts: bool = False


class StoredCommit(Struct, gc=False):
    commit: Commit
    signature_id: int
    landed_at: int
    named_pull: int | None
    named_title: str
    tied_pull: int | None
    is_filled: bool
    carried_by: str | None  # the integration merge that brought it


def add(connection: Connection, history_id: int, rows: Iterable[dict[str, Any]]) -> None:
    listed = [row | {"history_id": history_id} for row in rows]
    execute_many(connection, upsert(connection, commits).on_conflict_do_nothing().inline(), listed)


def remove(connection: Connection, history_id: int, shas: Collection[str]) -> set[int]:
    """Deletes commits, and returns the ids of their signatures."""
    removal = delete(commits).where(*_conditions(connection, history_id, Selection(shas=shas)))
    return set(connection.scalars(removal.returning(commits.c.signature_id)))


def remove_off_branch(
    connection: Connection, history_id: int, shas: Collection[str] | None = None
) -> set[int]:
    """Deletes these commits, or all, if they are off the branch. Returns their signatures' ids."""
    removal = delete(commits).filter_by(history_id=history_id)
    removal = removal.where(commits.c.is_off_branch.is_(True))
    if shas is not None:
        removal = removal.where(among(connection, commits.c.sha, shas))
    return set(connection.scalars(removal.returning(commits.c.signature_id)))


def fill_in(connection: Connection, history_id: int, values: Sequence[dict[str, Any]]) -> None:
    """Updates commits. Each entry holds a sha as `key`, and the same columns as the others."""
    theirs = commits.c.history_id == bindparam("history"), commits.c.sha == bindparam("key")
    rows = [row | {"history": history_id} for row in values]
    execute_many(connection, update(commits).where(*theirs), rows)


def mark(
    connection: Connection, history_id: int, shas: Collection[str], values: Mapping[str, object]
) -> None:
    """Sets the same values, such as an indexing stage's version, on each of these commits."""
    conditions = _conditions(connection, history_id, Selection(shas=shas))
    connection.execute(update(commits).where(*conditions).values(dict(values)))


def places(
    connection: Connection, history_id: int
) -> dict[str, tuple[str | None, int, str | None, bool]]:
    """Each commit's parent, landing time and merge, and whether that is an integration."""
    query = select(*commits.c["sha", "parent", "landed_at", "merged_by", "by_integration"])
    rows = connection.execute(query.where(on_branch(history_id)))
    return {sha: (parent, at, merge, carried) for sha, parent, at, merge, carried in rows}


def own_roots(connection: Connection, history_id: int) -> list[str]:
    """The first commits of the default branch, other than those of imported histories."""
    is_own_root = commits.c.parent.is_(None), ~commits.c.by_integration
    return list(
        connection.scalars(select(commits.c.sha).where(on_branch(history_id), *is_own_root))
    )


def waiting_for_objects(connection: Connection, history_id: int) -> dict[str, list[str]]:
    """By sha, the ids of the blobs that the clone lacked when the commit was read."""
    query = select(*commits.c["sha", "absent"]).filter_by(history_id=history_id)
    rows = connection.execute(query.where(commits.c.absent.is_not(None)))
    return {sha: absent.split() for sha, absent in rows}


def behind(
    connection: Connection, history_id: int, selection: Selection, versions: Mapping[str, int]
) -> dict[str, frozenset[str]]:
    """The commits that lack one of these stages' versions, newest first, with those they lack."""
    columns = [commits.c[stage] for stage in versions]
    ids = _outdated_ids(connection, history_id, selection, versions)
    query = select(commits.c.landed_at, commits.c.id, commits.c.sha, *columns)
    rows = sorted(connection.execute(query.where(commits.c.id.in_(ids))), key=_newest_first)
    lacking = {
        stored: frozenset(
            stage for stage, have in zip(versions, stored, strict=True) if have != versions[stage]
        )
        for stored in {row[3:] for row in rows}
    }
    return {row[2]: lacking[row[3:]] for row in rows}


def _outdated_ids(
    connection: Connection, history_id: int, selection: Selection, versions: Mapping[str, int]
) -> Select[int] | CompoundSelect[int]:
    ids = select(commits.c.id).where(*_conditions(connection, history_id, selection))
    if selection != Selection() or versions.keys() != set(STAGE_VERSIONS):
        return ids.where(or_(*(commits.c[stage] != each for stage, each in versions.items())))
    # Each push asks this of the whole history. The index has the current commits in one run, so
    # only what lies on either side is read. With < and >, SQLite would walk through that run.
    stored = tuple_(*commits.c[STAGE_VERSIONS])
    *rest, last = (versions[stage] for stage in STAGE_VERSIONS)
    return ids.where(stored <= (*rest, last - 1)).union_all(ids.where(stored >= (*rest, last + 1)))


def load(
    connection: Connection, history_id: int, selection: Selection, *, with_files: bool = True
) -> Iterator[StoredCommit]:
    """Yields the selected commits, in no particular order."""
    if selection.shas is not None and not selection.shas:
        return
    conditions = _conditions(connection, history_id, selection)
    used = set(connection.scalars(select(commits.c.signature_id).where(*conditions)))
    if not used:
        return
    authors = {key: s.author for key, s in signatures.by_id(connection, history_id, used).items()}
    nobody = Identity("", "")
    query = select(
        *commits.c[
            "sha", "parent", "signature_id", "authored_at", "committed_at", "subject", "body"
        ],
        *commits.c["files", "absent", "kind", "imports", "notes"],
        *commits.c["landed_at", "named_pull", "named_title", "tied_pull"],
        *commits.c["link", "is_misdated"],
        case((commits.c.by_integration, commits.c.merged_by)),
    ).where(*conditions)
    rows = connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))
    # A long history repeats its paths, and each sha is another's parent. One copy of each will do.
    shared = dict[Any, Any]().setdefault
    for (
        sha,
        parent,
        key,
        authored,
        committed,
        subject,
        body,
        *rest,
        link,
        misdated,
        carried_by,
    ) in rows:
        files, absent, kind, imports, notes, landed_at, named_pull, named_title, tied_pull = rest
        is_filled = kind is not None
        if not with_files:
            files = absent = kind = imports = notes = None
        noted = _decode_notes(notes) if notes else _NO_NOTES
        sha, parent, author = shared(sha, sha), shared(parent, parent), authors.get(key, nobody)
        commit = Commit(
            *(sha, parent, author, authored, committed, subject, body),
            files=decode_files(files) if files else (),
            lines_known=absent is None,
            kind=_KINDS.get(kind, Kind.REVERT if selection.only_reverts else Kind.CHORE),
            imports=_decode_imports(imports) if imports else (),
            changelog=noted.changelog,
            definitions=noted.definitions,
            link=decode_link(link) if link else None,
            is_misdated=misdated,
        )
        for file in commit.files:
            force_setattr(file, "path", shared(file.path, file.path))
        yield StoredCommit(
            commit, key, landed_at, named_pull, named_title, tied_pull, is_filled, carried_by
        )


def messages(
    connection: Connection, history_id: int, shas: Collection[str]
) -> Sequence[tuple[str, str, str, bytes | None]]:
    """Each commit's sha, subject, body and encoded files."""
    query = select(commits.c.sha, commits.c.subject, commits.c.body, commits.c.files)
    conditions = _conditions(connection, history_id, Selection(shas=shas))
    return connection.execute(query.where(*conditions)).all()


def outlines(
    connection: Connection, history_id: int, shas: Collection[str]
) -> list[tuple[str, str, Kind, tuple[FileChange, ...]]]:
    """Each commit's sha, subject, kind and files, where those have been read."""
    query = select(*commits.c["sha", "subject", "kind", "files"]).where(
        commits.c.files.is_not(None)
    )
    rows = connection.execute(
        query.where(*_conditions(connection, history_id, Selection(shas=shas)))
    )
    return [(sha, subject, _KINDS[kind], decode_files(files)) for sha, subject, kind, files in rows]


def signatures_of(connection: Connection, history_id: int, shas: Collection[str]) -> dict[str, int]:
    conditions = _conditions(connection, history_id, Selection(shas=shas))
    rows = connection.execute(select(*commits.c["sha", "signature_id"]).where(*conditions))
    return dict(rows.all())


def of_pull(connection: Connection, history_id: int, number: int) -> list[str]:
    query = select(commits.c.sha).where(on_branch(history_id))
    named = query.filter_by(named_pull=number).where(commits.c.tied_pull.is_(None))
    return list(connection.scalars(query.filter_by(tied_pull=number).union(named)))


def first_signatures(
    connection: Connection, history_id: int, numbers: Collection[int]
) -> dict[int, list[int]]:
    """For each of these pull requests, the signatures of its earliest commits."""
    if not numbers:
        return {}
    tied, named = (
        select(column, commits.c.authored_at, commits.c.signature_id).where(
            on_branch(history_id), column.is_not(None), among(connection, column, numbers)
        )
        for column in commits.c["tied_pull", "named_pull"]
    )
    rows = connection.execute(tied.union_all(named.where(commits.c.tied_pull.is_(None))))
    began: dict[int, int] = {}
    found: dict[int, list[int]] = {}
    for number, authored_at, signature_id in sorted(map(tuple, rows)):
        if began.setdefault(number, authored_at) == authored_at:
            found.setdefault(number, []).append(signature_id)
    return found


def latest_by_signature(
    connection: Connection, history_id: int, selection: Selection
) -> dict[int, int]:
    """For each signature's id, the latest author time among the selected commits."""
    query = (
        select(commits.c.signature_id, func.max(commits.c.authored_at))
        .where(*_conditions(connection, history_id, selection))
        .group_by(commits.c.signature_id)
    )
    return dict(connection.execute(query).all())


def count_by_signature(connection: Connection, history_id: int) -> dict[int, int]:
    query = select(commits.c.signature_id, func.count()).where(on_branch(history_id))
    return dict(connection.execute(query.group_by(commits.c.signature_id)).all())


def author_times(connection: Connection, history_id: int, rounded_to: int) -> list[int]:
    """The distinct author times, each rounded down to a multiple of `rounded_to` seconds."""
    step = commits.c.authored_at // rounded_to
    query = select(step).where(on_branch(history_id)).distinct()
    return [steps * rounded_to for steps in connection.scalars(query)]


def count_read(connection: Connection, history_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """For each history, how many commits have had their changes read, and how many there are."""
    done = func.count(case((commits.c.files_version > 0, 1)))
    query = select(commits.c.history_id, done, func.count()).group_by(commits.c.history_id)
    off = select(commits.c.id).where(commits.c.is_off_branch.is_(True)).correlate(None)
    query = query.where(commits.c.history_id.in_(history_ids), commits.c.id.not_in(off))
    rows = connection.execute(query)
    return {history_id: (read, total) for history_id, read, total in rows}


def _newest_first(row: Sequence[Any]) -> tuple[int, int]:
    return -row[0], row[1]


def _conditions(
    connection: Connection, history_id: int, selection: Selection
) -> list[ColumnElement[bool]]:
    is_by_sha = selection.shas is not None
    conditions = [commits.c.history_id == history_id if is_by_sha else on_branch(history_id)]
    if selection.signature_ids is not None:
        conditions.append(among(connection, commits.c.signature_id, selection.signature_ids))
    if selection.shas is not None:
        conditions.append(among(connection, commits.c.sha, selection.shas))
    if selection.only_reverts:
        conditions.append(commits.c.is_revert.is_(True))
    conditions += within(commits.c.authored_at, *selection.authored)
    conditions += within(commits.c.landed_at, *selection.landed)
    return conditions
