"""Work that is worded or tagged as a feature or a fix, but leaves the product as it was."""

import re
from collections.abc import Sequence

from bot.analysis.facts import FileChange, Kind
from bot.analysis.integration import names_a_release
from bot.analysis.kinds.evidence import bears_out, tells_of_a_fault
from bot.analysis.kinds.names import kind_named
from bot.analysis.kinds.roles import Role, is_docs_site, role_of
from bot.analysis.kinds.upkeep import upkeep_in
from bot.analysis.subjects import Subject

# Some projects ship recipes as examples, so a new or much longer one is still a feature.
_SMALL_EDIT = 100
_MANUAL = re.compile(r"(?:^|/)(?:docs?/|documentation/|readme|contributing|security\.md)", re.I)
_KIND_OF_SUPPORT = {
    Role.TEST: Kind.TEST,
    Role.DOCS: Kind.DOCS,
    Role.CI: Kind.BUILD,
    Role.SETTINGS: Kind.CHORE,
    Role.NOTES: Kind.CHORE,
}
_KINDS_OF_PLACES = (Kind.TEST, Kind.DOCS, Kind.BUILD)
_OF_THE_BUILD = {Role.BUILD, Role.CI, Role.SETTINGS}
_ENABLES_A_RULE = re.compile(r"(?:enabl|configur|add)\w* .{1,80} (?:fixer|rule|lint|cop)s?$", re.I)
_SAVES_WORK = (
    r"\b(?:avoid\w*|less|fewer|don['’]?t|do not|reduce) (?:\S+ ){0,3}"
    r"(?:allocat|cop(?:y|ies)|clon|lookup|boxing|repeated|overhead)"
)
_WORDINGS = {
    Kind.REFACTOR: re.compile(
        r"\b(?:refactor|code ?clean)|^(?:restructur|reorgani[sz]|simplif|consolidat|dedup|decoupl"
        r"|clean(?:s|ed)? ?up|renam|mov(?:e[sd]?|ing) (?!.*\b(?:when|with|by|on)\b))",
        re.I,
    ),
    Kind.TEST: re.compile(r"\bfuzz(?:ing|er)", re.I),
    Kind.CHORE: re.compile(r"^deprecat|\bblog post", re.I),
    Kind.PERFORMANCE: re.compile(
        rf"^(?:optimi[sz]\w+|speed ?up):? |\b(?:for faster|fast[ -]path)\b|^{_SAVES_WORK}", re.I
    ),
    Kind.FIX: re.compile(
        r"^(?:fix(?:e[sd])?|work(?:ed)? ?around) "
        r"|\b(?:fixes|race|leak|crash|bug|deadlock|again)$|\bcorrectly\b",
        re.I,
    ),
}
_LIKE_A_REPAIR = {
    Kind.PERFORMANCE: re.compile(rf"{_SAVES_WORK}|^cache ", re.I),
    Kind.REFACTOR: re.compile(
        r"\b(?:avoid\w*|don['’]?t|do not) (?:\S+ ){0,3}"
        r"(?:useless|unnecessar|unneeded|needless|superfluous|redundant|cast)"
        r"|^(?:leverage|prefer|constify|inline|re-?arrange|re-?generate)\b",
        re.I,
    ),
    Kind.CHORE: re.compile(r"^(?:suppress|silence|squash)\w* .*warning", re.I),
}
# Where only `feat:` and `fix:` make a release, people write "fix:" for these too.
_NO_FIX = re.compile(
    r"(?P<performance>faster|speed ?up|optimi[sz]e|improve (?:the )?(?:\w+ )?performance)\b"
    r"|(?P<refactor>refactor|simplify|migrated? to|clean ?up(?= code|$)|remove (?:unused|dead))\b",
    re.I,
)
_OWN_SCRIPTS = re.compile(r"(?:scripts?|hack)/\w{0,9}(?:release|version|publish)|build-logic/")
_UPGRADE = re.compile(r"(?:upgrad|updat|bump)\w* ", re.I)
_TAKES_AWAY = re.compile(
    r"(?:drop(?:s|ped)?(?= .*(?:support|\d))|remove[sd]?(?= .*(?:support|deprecated))|bump) "
    r"(?!.*\b(?:add|when|on)\b)",
    re.I,
)
_ALSO_ADDS = re.compile(r"\b(?:add|support|enabl|allow|introduc|implement|new\b)", re.I)
_NOT_FOR_USERS = re.compile(
    r"^(?:add\w*|introduc\w+|implement\w*|creat\w+) (?:an? |the |some |more |missing )?"
    r"(?:(?P<test>(?:unit |integration |e2e )?test(?:s| cases?| coverage)\b(?! and))"
    r"|(?P<docs>(?:docstring|documentation|doc|comment|example)s? (?:for|to|on|about)\b)"
    r"|(?P<refactor>_[a-z]|(?:\w+ )?type (?:annotation|hint)|typ(?:es|ing) to\b|typespecs?\b"
    r"|(?:internal|private|shared|common) (?:\w+ )?(?:helper|util|function|method|class)))",
    re.I,
)
_HELPER = re.compile(
    r"^(?:add\w*|introduc\w+|creat\w+) (?:\S+ ){0,3}(?:helpers?|utils?)(?: |$)", re.I
)
_GUARD = re.compile(
    r"^(?:prevent|avoid|ensure|validate|harden)\b"
    r"|^add\w* (?:an? |the )?(?:missing|(?:\w+ )?(?:assert\w*|guards?|checks?)\b)",
    re.I,
)


def other_work(subject: Subject, files: Sequence[FileChange]) -> Kind | None:
    """The kind that a supposed feature really has; None if it may well be new to users."""
    if subject.kind and (place := kind_named(subject.scope)) in _KINDS_OF_PLACES:
        return place  # as in "feat(docs)"
    roles = {role_of(file.path) for file in files}
    if support := _only_support(files):
        return support
    if Role.BUILD in roles and roles <= _OF_THE_BUILD:
        return Kind.BUILD
    if _ENABLES_A_RULE.match(subject.text) and Role.SETTINGS in roles:
        return Kind.CHORE
    if Role.EXAMPLE in roles and Role.CODE not in roles and _only_edits_examples(files):
        return Kind.CHORE
    if not subject.kind and Role.CODE not in roles and any(map(_is_a_benchmark, files)):
        return Kind.TEST
    text = subject.text
    if files and all(_OWN_SCRIPTS.match(file.path) for file in files):
        return Kind.BUILD
    if subject.scope.lower() == "internal":
        return Kind.REFACTOR
    if _TAKES_AWAY.match(text) or (text[-1:].isdigit() and names_a_release(text)):
        return Kind.CHORE
    if found := _NOT_FOR_USERS.match(text):
        return Kind(found.lastgroup or Kind.REFACTOR)
    # A helper that users may call comes with documentation, or is declared a feature.
    if not subject.kind and roles.isdisjoint((Role.DOCS, Role.NOTES)):
        added = sum(file.added for file in files if role_of(file.path) is Role.CODE)
        deleted = sum(file.deleted for file in files if role_of(file.path) is Role.CODE)
        # Code that is moved is added and deleted in equal measure.
        if added > _SMALL_EDIT > 10 * abs(added - deleted) and not _ALSO_ADDS.search(text):
            return Kind.REFACTOR
        if added < _SMALL_EDIT and _HELPER.match(text):
            return Kind.REFACTOR
        if added < _SMALL_EDIT and _GUARD.match(text):
            return Kind.FIX
    for kind, wording in _WORDINGS.items():
        if wording.search(text) and (kind is Kind.PERFORMANCE or not _ALSO_ADDS.search(text)):
            return kind
    return None


def no_repair(subject: Subject, body: str, files: Sequence[FileChange]) -> Kind | None:
    """The kind that a supposed fix really has, where nothing suggests that there was a fault."""
    if subject.text.lower().startswith("deprecat"):
        return Kind.CHORE
    for kind, wording in _LIKE_A_REPAIR.items():
        if wording.search(subject.text) and not bears_out(Kind.FIX, subject, body, files):
            return kind
    return None


def repaired_support(subject: Subject, files: Sequence[FileChange]) -> Kind | None:
    """The kind that a declared fix really has; None if it may well mend the product."""
    place = kind_named(subject.scope)
    # With code, the scope of a `fix(build)` may be a part of the product.
    if place in _KINDS_OF_PLACES and all(role_of(file.path) is not Role.CODE for file in files):
        return place
    if {role_of(file.path) for file in files} == {Role.BUILD} and _UPGRADE.match(subject.text):
        return Kind.BUILD
    if not tells_of_a_fault(subject.text) and (found := _NO_FIX.match(subject.text)):
        return Kind(found.lastgroup or Kind.REFACTOR)
    return _only_support(files) or upkeep_in(subject, files)


def _only_support(files: Sequence[FileChange]) -> Kind | None:
    """The kind of a change to nothing but tests, CI, settings or the manual."""
    roles = set()
    for file in files:
        is_site = is_docs_site(file.path)
        role = Role.DOCS if is_site else role_of(file.path)
        # Elsewhere prose may be the product, as a book's or a prompt's is.
        is_manual = role is not Role.DOCS or is_site or _MANUAL.search(file.path)
        if role not in _KIND_OF_SUPPORT or not is_manual:
            return None
        roles.add(role)
    return next((kind for role, kind in _KIND_OF_SUPPORT.items() if role in roles), None)


def _is_a_benchmark(file: FileChange) -> bool:
    return role_of(file.path) is Role.EXAMPLE and "bench" in file.path.lower()


def _only_edits_examples(files: Sequence[FileChange]) -> bool:
    examples = [file for file in files if role_of(file.path) is Role.EXAMPLE]
    # A notebook has an example's role wherever it is, but may be the product.
    if all(file.path.endswith(".ipynb") and "example" not in file.path for file in examples):
        return False
    is_small = sum(file.added - file.deleted for file in examples) < _SMALL_EDIT
    return is_small and all(file.status != "A" for file in examples)
