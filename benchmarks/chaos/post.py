"""A postal service that repeats, delays and loses what it carries."""

import time
from collections import Counter

# The rest arrive once, in order. GitHub lists a lost delivery as failed, and no vanished one.
FATES = {"repeated": 0.10, "delayed": 0.20, "lost": 0.05, "vanished": 0.02}
LONGEST_DELAY = 30  # in events


class Post:
    def __init__(self, github, dice):
        self.github, self.dice = github, dice
        self.fates = Counter()
        self.slowest_answer = 0.0
        self.unanswered = 0  # in a row
        self._delayed = []
        github.hold()

    @property
    def events(self):
        return self.fates.total()

    def carry(self):
        """Takes the events that have happened since the last call."""
        while self.github.held:
            event = self.github.held.pop(0)
            if event.payload["sender"]["type"] == "Bot":  # The echo of our own comments.
                self._send(event)
                continue
            weights = [*FATES.values(), 1 - sum(FATES.values())]
            [fate] = self.dice.choices([*FATES, "in order"], weights)
            self.fates[fate] += 1
            if fate in ("repeated", "delayed"):
                self._delayed.append((self.events + self.dice.randrange(LONGEST_DELAY), event))
            if fate in ("repeated", "in order"):
                self._send(event)
            elif fate == "lost":
                self.github.send(event, lose=True)
        self._send_delayed(until=self.events)

    def finish(self):
        self._send_delayed(until=float("inf"))
        for event in self.github.release():
            self._send(event)

    def _send_delayed(self, until):
        due = [event for turn, event in self._delayed if turn <= until]
        self._delayed = [(turn, event) for turn, event in self._delayed if turn > until]
        for event in due:
            self._send(event)

    def _send(self, event):
        began = time.monotonic()
        if self.github.send(event).succeeded:
            self.slowest_answer = max(self.slowest_answer, time.monotonic() - began)
            self.unanswered = 0
        else:
            self.unanswered += 1
