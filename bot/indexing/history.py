"""A stored history with its rules applied. It needs the database only, never git."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Self

import msgspec

from bot import clock
from bot.analysis.changes import Change, Person, Repository
from bot.analysis.claims import commit_key, keys_of, new_file_keys
from bot.analysis.conventions import SUBJECTS_LEARNED_FROM, Conventions
from bot.analysis.counting import count, without_repeats
from bot.analysis.facts import Commit
from bot.analysis.files.bulk import bulk_folders
from bot.analysis.files.rules import FileRules
from bot.analysis.holding import Releases, on_separate_histories
from bot.analysis.messages import MOST_NAMED, names_too_many, signature_of
from bot.analysis.people.aliases import Policy
from bot.analysis.people.directory import People
from bot.analysis.period import ALL_TIME, Period, day_of, month_of
from bot.analysis.reverts import with_linked_kind, without_backports
from bot.errors import BylineError
from bot.indexing.narrowing import WHOLE, Narrowing
from bot.indexing.pull_requests import PullRequests
from bot.indexing.roster import load_people, version_of
from bot.indexing.tip_rules import TipRules
from bot.profile import wording
from bot.profile.hidden import Mask
from bot.store import commits, histories, links, releases, signatures
from bot.store.commits import Selection
from bot.store.database import Database
from bot.store.histories import HistoryState

_NO_POLICY = Policy()
_QUARTER_HOUR = 900  # every zone's offset is a multiple of it


class NotIndexedError(BylineError):
    pass


class RepositoryHistory:
    def __init__(
        self,
        db: Database,
        state: HistoryState,
        repository: Repository,
        policy: Policy,
        also_hidden: frozenset[int | str],
        tied_only: bool = False,
    ) -> None:
        self.db = db
        self.history_id = state.id
        self.repository = repository
        self.tip = state.tip
        self._state = state
        self.policy = policy
        self._also_hidden = also_hidden
        self._tied_only = tied_only
        self._rules = msgspec.json.decode(state.rules or b"{}", type=TipRules)
        self.config = self._rules.config
        self.config_error = self._rules.config_error
        self.ignored_revs = frozenset(self._rules.ignored_revs)
        self._unread: set[str] = set()
        self.narrowing = WHOLE

    @classmethod
    def open(
        cls,
        db: Database,
        history_id: int,
        repository: Repository,
        policy: Policy = _NO_POLICY,
        also_hidden: frozenset[int | str] = frozenset(),
    ) -> Self:
        """`also_hidden` holds account ids, slugs and names that are hidden for this reader."""
        with db.read() as connection:
            state = histories.get(connection, history_id)
        if state is None or state.rules is None:
            raise NotIndexedError(f"The history of {repository.name} has not been read yet.")
        return cls(db, state, repository, policy, also_hidden)

    def narrowed(self, narrowing: Narrowing) -> Self:
        """A view that selects only a range or some paths. Asked by sha, it knows every commit."""
        if narrowing == self.narrowing:
            return self
        view = copy(self)
        view.narrowing = narrowing
        return view

    def without_name_joins(self, person: Person) -> Self:
        """A view in which people have only the work that GitHub or the settings tie to them."""
        people = self.people
        if not any(person in people.joined_by_name(key) for key in people.signatures_of(person)):
            return self
        return type(self)(
            self.db, self._state, self.repository, self.policy, self._also_hidden, tied_only=True
        ).narrowed(self.narrowing)

    def hiding(self, slugs: Iterable[str]) -> Self:
        """A view in which these people are hidden too."""
        shown = {slug for slug in slugs if (p := self.people.by_slug(slug)) and not p.is_hidden}
        if not shown:
            return self
        hidden = self._also_hidden | shown
        return type(self)(self.db, self._state, self.repository, self.policy, hidden)

    @property
    def is_partial(self) -> bool:
        return bool(self._state.shallow) or not self._state.in_step

    @property
    def version(self) -> str:
        """Changes with anything that could change an output, facts filled in just now too."""
        with self.db.read() as connection:
            now = histories.get(connection, self.history_id) or self._state
        opened = self._state
        state = (now.revision, now.in_step, opened.tip, opened.people_revision, self.repository)
        people = version_of(self.policy), sorted(map(str, self._also_hidden)), self._tied_only
        return hashlib.sha1(repr((state, people)).encode()).hexdigest()

    @cached_property
    def people(self) -> People:
        return load_people(
            self.db, self._state, self._rules, self.policy, self._also_hidden, self._tied_only
        )

    @cached_property
    def files(self) -> FileRules:
        rules = self._rules
        return FileRules(
            self.config.exclude,
            rules.attributes,
            rules.header_language,
            contents=rules.contents,
            ignored_revs=self.ignored_revs,
            subtrees=rules.subtrees,
        )

    @cached_property
    def conventions(self) -> Conventions:
        with self.db.read() as connection:
            subjects = histories.sample_subjects(connection, self.history_id, SUBJECTS_LEARNED_FROM)
        return Conventions(subjects, self.config.areas)

    @cached_property
    def releases(self) -> Releases:
        with self.db.read() as connection:
            ordered = releases.load(connection, self.history_id)
            # In a shallow clone, every branch that was cut seems a history of its own.
            foreign = set() if self._state.shallow else on_separate_histories(ordered)
            if not foreign:
                return Releases(ordered)
            roots = commits.own_roots(connection, self.history_id)
            firsts = releases.claims_on(connection, self.history_id, list(map(commit_key, roots)))
        is_own = any(ordered[at].sha in foreign for at in firsts.values() if at < len(ordered))
        return Releases(ordered, () if is_own else foreign)

    def changes(self, person: Person | None = None, period: Period = ALL_TIME) -> list[Change]:
        """Those credited to the person, or to anyone; oldest first."""
        found = self.select(self.selection(person, period))
        return found if person is None else [c for c in found if c.author.slug == person.slug]

    def changes_by_sha(self, shas: Collection[str]) -> list[Change]:
        return self._counted(Selection(shas=list(shas)))

    def changes_of_pull(self, number: int) -> list[Change]:
        with self.db.read() as connection:
            shas = commits.of_pull(connection, self.history_id, number)
        return self.changes_by_sha(shas)

    def select(self, selection: Selection) -> list[Change]:
        return without_repeats(without_backports(self._counted(selection, self.narrowing)))

    def reverts_of(self, changes: Iterable[Change]) -> list[Change]:
        """Anyone's reverts, at any date, among which are all that stand against these changes."""
        shas = {change.sha for change in changes}
        with self.db.read() as connection:
            linked = links.load(connection, self.history_id)
        standing = [sha for sha, link in linked.items() if not shas.isdisjoint(link.keeps_undone)]
        return self.select(Selection(shas=standing, only_reverts=True))

    def selection(self, person: Person | None, period: Period) -> Selection:
        """The commits in the period that the person, or anyone, wrote or co-wrote."""
        ids = None if person is None else self.people.signatures_of(person)
        authored = period.epoch_range(self.config.zone)
        return self.narrowing.selection(Selection(signature_ids=ids, authored=authored))

    def late_selection(self, period: Period) -> Selection:
        start, end = period.epoch_range(self.config.zone)
        return Selection(authored=(None, start), landed=(start, end))

    def needs(self, person: Person | None, period: Period) -> list[Selection]:
        """Every commit whose files a profile of the person, or a summary, will look at."""
        if person is not None:
            return [self.selection(person, period.widened(1))]
        late = [self.late_selection(period)] if period.month else []
        return [self.selection(None, period.with_before.widened(1)), *late]

    def month_at(self, epoch: int) -> str:
        return month_of(day_of(epoch, self.config.zone))

    def this_month(self) -> str:
        return self.month_at(int(clock.now()))

    def months(self) -> list[str]:
        with self.db.read() as connection:
            times = commits.author_times(connection, self.history_id, _QUARTER_HOUR)
        return sorted({self.month_at(time) for time in times})

    def last_seen(self, among: Selection) -> dict[str, date]:
        """By slug, the day of each contributor's latest commit among these."""
        with self.db.read() as connection:
            latest = commits.latest_by_signature(connection, self.history_id, among)
        days: dict[str, date] = {}
        for key, time in sorted(latest.items(), key=lambda entry: entry[1]):
            if credited := self.people.credited(key):
                for person in (credited[0], *credited[1]):
                    days[person.slug] = day_of(time, self.config.zone)
        return days

    def affected(self, concerned: Iterable[Commit]) -> tuple[set[Person], set[str]]:
        """Whose figures, and which months, these added or removed commits bear on."""
        people: set[Person | None] = set()
        months = set()
        for commit in concerned:
            signature = signature_of(commit)
            months.add(self.month_at(commit.authored_at))
            if credited := self.people.credited(signatures.id_of(signature)):
                people.update((credited[0], *credited[1]))
            else:
                people.update(map(self.people.of, (signature.author, *signature.coauthors)))
                people.add(self.people.by_login(signature.landed_for or ""))
        return {person for person in people if person and not person.is_automation}, months

    @property
    def warnings(self) -> tuple[str, ...]:
        found = []
        if self._state.shallow:
            found.append(
                "History is partial: this is a shallow clone, so older commits are missing and "
                "the oldest have no line counts. Run `git fetch --unshallow` in it."
            )
        if not self._state.in_step:
            found.append("History is partial: it is still being read.")
        return (*found, *self._rules.warnings)

    def warnings_for(
        self, changes: Sequence[Change], person: Person | None = None
    ) -> tuple[str, ...]:
        """The history's warnings, and those that a summary's or a person's changes call for."""
        found = list(self.warnings)
        if unread := sum(change.sha in self._unread for change in changes):
            found.append(
                f"History is partial: the lines of {wording.count(unread, 'commit')} "
                "are still being read."
            )
        unknown = [change for change in changes if not change.commit.lines_known]
        if unknown:
            found.append(
                f"The lines of {_listed(unknown)} are unknown in "
                "whole or in part, as this copy of the repository lacks files that they need. "
                "Line totals are a lower bound; a full clone has the rest."
            )
        if misdated := [change for change in changes if change.commit.is_misdated]:
            found.append(
                f"The author date of {_listed(misdated)} cannot be right, "
                "so the commit date is used instead."
            )
        if crowded := [change for change in changes if names_too_many(change.commit)]:
            found.append(
                f"Only the first {MOST_NAMED} co-authors are credited in {_listed(crowded)}."
            )
        # The command line does not ask GitHub, so there it would be said of nearly everybody.
        by_name = [change for change in changes if person in change.joined_by_name]
        if by_name and self.policy.doubts_trailers:
            found.append(
                f"Joined by name alone: {_listed(by_name)}, whose author has a matching name "
                "but an address that neither GitHub nor the repository ties to this person."
            )
        if bulk := bulk_folders(changes):
            share, folders = bulk
            folders = list(map(Mask(self.people.everyone, (), {}).text, folders))
            where = f", mostly in {wording.series(folders)}" if folders else ""
            found.append(
                f"Bulk additions dominate the line counts: {wording.percent(100 * share)} of "
                f"added lines came as masses of new or newly filled files{where}. "
                "If those are generated or data, list them under `exclude` in .github/byline.yml."
            )
        return tuple(found)

    def _counted(self, selection: Selection, narrowing: Narrowing = WHOLE) -> list[Change]:
        stored = narrowing.load(self.db, self._state, selection)
        people, files, zone = self.people, self.files, self.config.zone
        with self.db.read() as connection:
            pulls = PullRequests(connection, self.history_id, stored, people, self.repository)
        stored.sort(key=lambda row: (row.commit.authored_at, row.landed_at, row.commit.sha))
        released = self._releases_of([row.commit for row in stored])
        changes = []
        stored.reverse()
        while stored:
            row = stored.pop()  # so that its memory serves the change
            (self._unread.discard if row.is_filled else self._unread.add)(row.commit.sha)
            if credited := people.credited(row.signature_id):
                pull = pulls.of(row, credited[0])
                tag = released.pop(row.commit.sha, None)
                commit = narrowing.trimmed(row.commit)
                change = count(
                    commit, credited, pull, self.repository, files, zone, self.conventions, tag
                )
                if by_name := people.joined_by_name(row.signature_id):
                    change = msgspec.structs.replace(change, joined_by_name=by_name)
                is_linked = commit.link and not narrowing.is_new_here(commit)
                changes.append(with_linked_kind(change) if is_linked else change)
        return changes

    def _releases_of(self, found: Sequence[Commit]) -> dict[str, str | None]:
        """By sha, the tag of each commit that a release holds."""
        if not found or not self.releases.ordered:
            return {}
        keys, files = list(map(keys_of, found)), list(map(new_file_keys, found))
        with self.db.read() as connection:
            claims = releases.claims_on(connection, self.history_id, list(chain(*keys, *files)))
        firsts = (
            min((claims[key] for key in each if key in claims), default=None) for each in keys
        )
        return {
            commit.sha: self.releases.holding(commit, first, list(map(claims.get, its_files)))
            for commit, first, its_files in zip(found, firsts, files, strict=True)
            if first is not None
        }


def _listed(changes: Sequence[Change]) -> str:
    """How many commits they are, with the first few that may be shown."""
    shown = [change.sha[:7] for change in changes if not change.author.is_hidden][:3]
    listed = f" ({', '.join(shown)}{', …' * (len(shown) < len(changes))})" * bool(shown)
    return wording.count(len(changes), "commit") + listed
