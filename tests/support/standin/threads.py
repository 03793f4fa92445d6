"""Issues, pull requests, reviews and comments."""

from dataclasses import dataclass, field

from tests.support.standin import shapes


@dataclass(eq=False)
class Comment:
    thread: "Thread" = field(repr=False)
    id: int
    user: object = field(repr=False)
    body: str
    created_at: float
    updated_at: float
    edits: list = field(default_factory=list)  # earlier bodies, which GitHub keeps on show
    reaction_records: dict = field(default_factory=dict)  # id: (user, content)

    @property
    def reactions(self):
        return [content for _, content in list(self.reaction_records.values())]

    def edit(self, body, *, by_api=False):
        self.edits.append(self.body)
        self.body, self.updated_at = body, self.thread.github.now
        return self.announce("edited", by_api, changes={"body": {"from": self.edits[-1]}})

    def delete(self, *, by_api=False):
        self.thread.comments.remove(self)
        return self.announce("deleted", by_api)

    def announce(self, action, by_api, **more):
        return self.thread.repository.emit(
            "issue_comment",
            action,
            sender=self.user if by_api or action == "created" else None,
            by_api=by_api,
            issue=shapes.issue(self.thread),
            comment=shapes.comment(self),
            **more,
        )


@dataclass(eq=False)
class Review:
    id: int
    user: object
    state: str
    submitted_at: float | None


class Thread:
    def __init__(self, repository, user, title, body, number=None):
        self.repository, self.github = repository, repository.github
        self.id = self.github.next_id()
        self.number = number or next(n for n in repository.numbers if n not in repository.threads)
        self.user, self.title, self.body = user, title, body
        self.created_at = self.updated_at = self.github.now
        self.closed_at = self.moved_to = None
        self.locked = self.deleted = False
        self.labels = []
        self.comments = []
        self.edits = []
        repository.threads[self.number] = self

    @property
    def state(self):
        return "closed" if self.closed_at else "open"

    @property
    def bot_comments(self):
        return [each for each in list(self.comments) if each.user is self.github.app.bot]

    def comment(self, user, body, *, by_api=False):
        now = self.updated_at = self.github.now
        comment = Comment(self, self.github.next_id(), user, body, now, now)
        self.comments.append(comment)
        comment.announce("created", by_api)
        return comment

    def lock(self, locked=True):
        self.locked = locked

    def close(self):
        self.closed_at = self.updated_at = self.github.now

    def delete(self):
        self.deleted, self.comments = True, []

    def transfer(self, repository):
        """The old number then redirects to the new."""
        self.moved_to = Thread(repository, self.user, self.title, self.body)
        self.moved_to.comments = self.comments
        for comment in self.comments:
            comment.thread = self.moved_to
        self.delete()
        return self.moved_to


class Pull(Thread):
    def __init__(self, repository, user, title, body, number, labels, base):
        self.base = base
        self.merged_at = self.merge_sha = None
        self.commit_count = 1
        self.reviews = []
        super().__init__(repository, user, title, body, number)
        self.labels = list(labels)

    def review(self, user, state="approved"):
        """A pending review is listed, but causes no event."""
        pending = state == "pending"
        review = Review(self.github.next_id(), user, state, None if pending else self.github.now)
        self.reviews.append(review)
        if not pending:
            self._announce_review("submitted", review)
        return review

    def label(self, name):
        self.labels.append(name)
        return self.announce("labeled", label=shapes.label(self.repository, name))

    def close(self):
        super().close()
        return self.announce("closed")

    def merge(self, *, commits=1, sha=None, by=None, push=True):
        """Call it once the source holds the result. `commits` is the pull request's own count."""
        self.commit_count, self.merge_sha = commits, sha or self.repository.tip(self.base)
        self.merged_at = self.closed_at = self.github.now
        event = self.announce("closed", by)
        if push:
            self.repository.push(self.base, sender=by)
        return event

    def announce(self, action, sender=None, **more):
        self.updated_at = self.github.now
        details = {"number": self.number, "pull_request": shapes.pull(self), **more}
        return self.repository.emit("pull_request", action, sender=sender, **details)

    def _announce_review(self, action, review):
        self.updated_at = self.github.now
        return self.repository.emit(
            "pull_request_review",
            action,
            sender=review.user,
            review={**shapes.review(self, review), "state": review.state},
            pull_request=shapes.listed_pull(self),
        )
