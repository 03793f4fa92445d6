"""Subjects that tell of keeping the code in order: for a linter, a reviewer or the build."""

import re
from collections.abc import Sequence

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.subjects import Subject

# Linters, formatters and static analysers. Names that are also plain words are left out.
_TOOL = re.compile(
    r"\b(?:ruff|flake8|pep ?8|pylint|mypy|pyright|isort|"
    r"pyupgrade|pre-commit|codespell|spell ?check\w*"
    r"|eslint|tslint|stylelint|oxlint|clippy|rustfmt|golangci|golint|gofmt|gofumpt"
    r"|gosec|staticcheck|rubocop|standardrb|phpstan|psalm|phpcs|cs-fixer|checkstyle|spotbugs"
    r"|spotless|errorprone|ktlint|detekt|swiftlint|swift-?format|scalafmt|dialyzer|credo|hlint"
    r"|clang[ -](?:tidy|format)|cpplint|cppcheck|sonar(?:cloud|qube)?|shellcheck|stylecop"
    r"|styleci"
    r"|prettier(?=$| (?:config|format|issue|error|check)))\b",
    re.I,
)
_FIX = r"(?:(?:fix|correct|address|resolv|silenc)\w{0,3} )?(?:(?:the|an?|some|more|minor) )?"
_END = r"(?: (?:fix(?:es)?|issues?|errors?|failures?|warnings?))?(?: again)?$"
_WORDINGS = {
    Kind.BUILD: re.compile(rf"^{_FIX}(?:ci|build){_END}", re.I),
    Kind.TEST: re.compile(rf"^{_FIX}(?:(?:failing|flaky|broken|unit) )?tests?{_END}", re.I),
    Kind.DOCS: re.compile(
        r"^(?:add|fix|improv|updat|correct)\w{0,3} (?:\w+ ){0,2}"
        r"(?:@(?:throws|param|return)|(?:go|java|php|js|rust|k)docs?\b|doc ?(?:block|string)s?\b"
        r"|man ?pages?$|todo\b(?= for| about|$))",
        re.I,
    ),
    Kind.CHORE: re.compile(
        rf"^{_FIX}(?:cs|code ?style|lint(?:er|ing|s)?|formatting|spell(?:ing)?|typos?"
        rf"|unused \w+|(?:compiler )?warnings?){_END}"
        r"|\b(?:lint(?:er|ing)? (?:issues?|errors?|warnings?)|licen[cs]e headers?"
        r"|code ?smells?|noqa|pragma: no cover"
        r"|merge conflicts?$|code review|(?:from|after|per) review|review (?:comments?|feedback)"
        r"|typos? in (?:an? )?(?:(?:function|variable|method) name|comment))\b"
        r"|\btypos?:? \S+ (?:->|=>|→) ",
        re.I,
    ),
}
_COMPLAINT = re.compile(r"$|:| (?:lint|error|warning|issue|violation|check|build|fix|happy)", re.I)


def upkeep_in(subject: Subject, files: Sequence[FileChange]) -> Kind | None:
    """The kind of upkeep that a subject's words name, if any."""
    if any(role_of(file.path) is Role.NOTES for file in files):
        return None  # Its author thought it worth telling users.
    text = subject.text
    tool = _TOOL.search(text) or (None if subject.kind else _TOOL.fullmatch(subject.scope))
    if tool and subject.kind and not _COMPLAINT.match(text, tool.end()):
        tool = None  # as in "fix: work with eslint 9"
    # Where the code is named after the tool, the tool is the product or something that it supports.
    code = (file.path.lower() for file in files if role_of(file.path) is Role.CODE)
    if tool and not any(tool[0].lower() in path for path in code):
        return Kind.CHORE
    return next((kind for kind, wording in _WORDINGS.items() if wording.search(text)), None)


def names_a_tool(text: str) -> bool:
    return bool(_TOOL.search(text))
