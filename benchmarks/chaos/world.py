"""Invented people who push, open and merge pull requests, review, and give commands."""

from dataclasses import dataclass

from tests.support.repos import Repo, lines
from tests.support.standin.accounts import User
from tests.support.standin.threads import Comment

OWNERS = ("lumen", "harbor", "quarry")
NAMES = ("Mira Okafor", "Jo Doe", "Ann Talbot", "Ravi Senn", "Ilse Brandt", "Tomo Ueda")
SUBJECTS = ("feat: add the {}", "fix: stop a crash in the {}", "docs: explain the {}")
THINGS = ("parser", "index", "router", "cache", "exporter")
COMMANDS = {"/profile": 55, "/profile me": 30, "/profile gist": 12, "/profile summary": 3}


@dataclass(frozen=True)
class Person:
    account: User
    signature: str


class World:
    def __init__(self, github, folder, dice, repositories):
        self.github, self.dice = github, dice
        self.people = [self._person(name) for name in NAMES]
        self.sources = {}
        self.commands: list[Comment] = []
        self._may_rewrite = set()
        for number in range(repositories):
            source = Repo(folder / f"source{number}")
            for person in self.people:
                self._commit(source, person, days_ago=35)
            owner = OWNERS[number // 2 % len(OWNERS)]
            hub = github.repository(f"{owner}/part{number}", source, private=number % 4 == 3)
            for person in self.people:
                hub.grant(person.account, "write")
            self.sources[hub] = source

    def install(self):
        for owner in dict.fromkeys(hub.owner for hub in self.sources):
            self.github.install(*(hub for hub in self.sources if hub.owner is owner))

    def act(self):
        actions = {self._push: 25, self._rewrite: 3, self._merge: 30, self._talk: 15, self._ask: 27}
        self._weighted(actions)(self.dice.choice(list(self.sources)), self.dice.choice(self.people))

    def _weighted(self, weights):
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def _push(self, hub, person):
        self._commit(self.sources[hub], person, days_ago=self.dice.choice([0, 0, 0, 35]))
        self._may_rewrite.add(hub)
        hub.push(sender=person.account)

    def _rewrite(self, hub, person):
        if hub in self._may_rewrite:
            self.sources[hub].git("reset", "-q", "--hard", "HEAD~")
        self._push(hub, person)

    def _merge(self, hub, person):
        pull = hub.open_pull(person.account, self._subject())
        pull.review(self.dice.choice([each for each in self.people if each != person]).account)
        self._commit(self.sources[hub], person, f"{pull.title} (#{pull.number})")
        self._may_rewrite.discard(hub)
        pull.merge()

    def _talk(self, hub, person):
        self._thread(hub, person).comment(person.account, "Looks good to me.")

    def _ask(self, hub, person):
        command = self._weighted(COMMANDS)
        self.commands.append(self._thread(hub, person).comment(person.account, command))

    def _thread(self, hub, person):
        if recent := hub.pulls[-3:]:
            return self.dice.choice(recent)
        return hub.open_pull(person.account, self._subject())

    def _commit(self, source, person, message=None, days_ago=0):
        path = f"src/{self.dice.choice(THINGS)}.py"
        text = lines(self.dice.randint(1, 30), f"# {self.dice.randrange(10**6)}")
        now = int(self.github.now)
        source.commit(
            message or self._subject(),
            {path: text},
            author=person.signature,
            date=f"@{now - days_ago * 86_400} +0000",
            committed=f"@{now} +0000",
        )

    def _subject(self):
        return self.dice.choice(SUBJECTS).format(self.dice.choice(THINGS))

    def _person(self, name):
        login = name.split()[0].lower()
        email = f"{login}@lumen.example"
        return Person(self.github.user(login, emails=[email]), f"{name} <{email}>")
