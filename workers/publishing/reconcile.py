"""Makes one comment, issue or gist say what it should, whatever an earlier attempt got done.

Each write is recorded before it is sent, so that after a crash we know to look first.
"""

from contextlib import suppress
from typing import Any

from msgspec import structs
from sqlalchemy import Connection

from bot.github.errors import NotFoundError, RateLimitedError, RefusedError
from bot.jobs.jobs import Later, enqueue
from bot.privacy import access
from bot.store import disclosures, outputs, repositories
from bot.store.outputs import GISTS, Kind, Output, State
from workers.context import Context
from workers.publishing.places import Draft, Place, Posted

# A write whose reply never came may still land. After this long we look once more, and then rest.
DOUBT_SECONDS = 45

_NOTHING_THERE = dict.fromkeys(("remote_id", "url", "digest")) | {"measuring": False}
_SHOWN_AS_STATUS = (Kind.SETTINGS_ISSUE, Kind.MONTHLY, Kind.MONTHLY_GIST)


class Publication:
    """One run of publishing one output. Create it before rendering anything."""

    def __init__(self, ctx: Context, output: Output) -> None:
        self._ctx = ctx
        self.output = output
        with ctx.db.read() as connection:
            self._privacy = repositories.privacy_revision(connection, output.installation_id)

    def must_withdraw(self) -> bool:
        output = self.output
        if output.state is State.WITHDRAWING:
            return True
        home_id = None if output.kind in GISTS else output.repository_id
        audience = access.Audience(output.installation_id, home_id)
        with self._ctx.db.read() as connection:
            disclosed = disclosures.of_output(connection, output.key)
        web_url = self._ctx.settings.github_web_url
        return access.shows_too_much(self._ctx.db, audience, disclosed, web_url)

    def withdraw(self, place: Place) -> None:
        """Deletes it with its edit history, and lets `write` post it anew."""
        output = self.output
        if self._ctx.settings.dry_run:
            self._ctx.log.info("dry run: would delete", output=output.key, url=output.url)
            return
        if output.state is State.POSTED and not self._read(place):
            self.forget(State.DELETED)
            return
        if output.state in (State.UNPOSTED, State.DELETED):
            self.forget(output.state)
            return
        self.record(state=State.WITHDRAWING)
        remote_ids = {output.remote_id} if output.remote_id else set()
        if not remote_ids or output.doubt_until:
            with suppress(NotFoundError):
                remote_ids |= {posted.id for posted in place.find()}
        for remote_id in sorted(remote_ids):
            place.delete(remote_id)
        self._ctx.log.info("withdrew", output=output.key)
        self.forget(State.UNPOSTED, settled_asks=0)

    def write(self, place: Place, draft: Draft) -> None:
        """Raises NotFoundError if the thread is gone, and RefusedError if GitHub says no."""
        there = self._look(place)
        if there and there.digest == draft.digest:
            self._record_posted(there, draft, written=False)
        elif not there and not self.output.is_asked:
            return
        elif self._ctx.settings.dry_run:
            self._ctx.log.info(
                "dry run: would edit" if there else "dry run: would post",
                output=self.output.key,
                text=draft.body or dict(draft.files),
            )
        elif there:
            self._edit(place, there, draft)
        else:
            self._create(place, draft)

    def settle(self, connection: Connection, problem: str | None, *, waits: bool = False) -> None:
        """Nothing more is owed for what was asked before this run, unless it `waits` to post."""
        output, now = self.output, self._ctx.now()
        values: dict[str, Any] = {"problem": problem, "settled_revision": output.revision}
        if self._ctx.settings.dry_run:
            # Answers to commands and merges would come too late; the rest is done afterwards.
            values["rehearsed"] = output.state is State.POSTED or output.kind in _SHOWN_AS_STATUS
            waits = output.kind in _SHOWN_AS_STATUS
        else:
            values["rehearsed"] = False
        if not waits:
            values["settled_asks"] = output.asks
        if output.doubt_until and output.doubt_until > now:
            enqueue(connection, outputs.job_of(output), delay=output.doubt_until - now)
        else:
            values["doubt_until"] = None
        outputs.record(connection, output.key, **values)
        if output.kind in _SHOWN_AS_STATUS and output.repository_id:
            _update_status(connection, output.repository_id)

    def record(self, **values: Any) -> None:
        with self._ctx.db.write() as connection:
            self._record(connection, **values)

    def forget(self, state: State, **values: Any) -> None:
        """Records that GitHub holds nothing of it."""
        output = self.output
        with self._ctx.db.write() as connection:
            if state is State.DELETED and not output.is_asked and output.kind not in GISTS:
                home = repositories.get(connection, output.repository_id or 0)
                if home and not home.has_issues:
                    # It may only be out of sight, and come back with all that it said.
                    raise NotFoundError("It cannot be reached while issues are turned off.")
            self._record(connection, state=state, **_NOTHING_THERE, **values)
            if not self.output.moving:  # Else the gist that it replaces still holds them.
                disclosures.clear(connection, self.output.key)

    def _look(self, place: Place) -> Posted | None:
        output = self.output
        if output.state is not State.POSTED:
            return self._only_one(place) if output.is_asked else None
        if output.remote_id and output.digest and not (output.is_asked or output.doubt_until):
            return Posted(output.remote_id, output.url or "", output.digest)
        there = None
        if output.doubt_until:
            with suppress(NotFoundError):
                there = self._only_one(place)
        if not (there := there or self._read(place)):
            self.forget(State.DELETED)
            return self._only_one(place) if output.is_asked else None
        return there

    def _read(self, place: Place) -> Posted | None:
        try:
            return place.read(self.output.remote_id or "")
        except NotFoundError:
            return None

    def _only_one(self, place: Place) -> Posted | None:
        """Of twins the earlier stays, unless it is a straggler that says something older."""
        found = place.find()
        current = [posted for posted in found if posted.digest == self.output.digest]
        kept = next(iter(current or found), None)
        for twin in found:
            if twin is not kept and not self._ctx.settings.dry_run:
                place.delete(twin.id)
        return kept

    def _create(self, place: Place, draft: Draft) -> None:
        before = self.output
        in_doubt = before.state is State.POSTING
        intent_at = before.intent_at or int(self._ctx.now())
        self._record_intent(draft, in_doubt, state=State.POSTING, intent_at=intent_at)
        try:
            posted = place.create(draft)
        except (NotFoundError, RateLimitedError, RefusedError):
            if not in_doubt:
                self.forget(before.state)
            raise
        self._record_posted(posted, draft, written=True)
        if in_doubt and (kept := self._only_one(place)) and kept.id != posted.id:
            self._record_posted(kept, draft, written=False)

    def _edit(self, place: Place, there: Posted, draft: Draft) -> None:
        in_doubt = self.output.state is State.POSTED and self.output.digest is None
        self._record_intent(draft, in_doubt, state=State.POSTED, remote_id=there.id, url=there.url)
        try:
            place.update(there.id, draft)
        except NotFoundError:
            self.forget(State.DELETED)
            if self.output.is_asked:
                self._create(place, draft)
            return
        except (RateLimitedError, RefusedError):
            self.record(digest=there.digest)
            raise
        self._record_posted(there, draft, written=True)

    def _record_intent(self, draft: Draft, in_doubt: bool, **values: Any) -> None:
        if in_doubt:
            values["doubt_until"] = int(self._ctx.now()) + DOUBT_SECONDS
        with self._ctx.db.write() as connection:
            self._record_disclosures(connection, draft)
            self._record(connection, digest=None, **values)

    def _record_posted(self, posted: Posted, draft: Draft, *, written: bool) -> None:
        with self._ctx.db.write() as connection:
            if not written:
                self._record_disclosures(connection, draft)
            elif self.output.repository_id:
                now = int(self._ctx.now())
                repositories.change(connection, self.output.repository_id, posted_at=now)
            self._record(
                connection,
                state=State.POSTED,
                remote_id=posted.id,
                url=posted.url,
                digest=draft.digest,
                measuring=draft.measuring,
                slug=draft.slug or self.output.slug,
            )
        if written:
            self._ctx.log.info("published", output=self.output.key)

    def _record_disclosures(self, connection: Connection, draft: Draft) -> None:
        """Whoever hides next either finds these rows, or has made this check fail."""
        output = self.output
        if self._privacy != repositories.privacy_revision(
            connection, output.installation_id, hold=True
        ):
            raise Later(0, "What it may show changed while it was being written.")
        disclosures.add(connection, output.key, draft.disclosures)

    def _record(self, connection: Connection, **values: Any) -> None:
        outputs.record(connection, self.output.key, **values)
        self.output = structs.replace(self.output, **values)


def _update_status(connection: Connection, repository_id: int) -> None:
    found = outputs.find(connection, *_SHOWN_AS_STATUS, repository_id=repository_id)
    latest = max((output.month or "" for output in found), default="")
    problems = [each.problem for each in found if each.problem and each.month in (None, latest)]
    status = " ".join(dict.fromkeys(problems)) or None
    repositories.change(connection, repository_id, problem=status)
