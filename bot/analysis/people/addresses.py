"""What an e-mail address can and cannot say about its owner. All take it in lower case."""

import re

_NOREPLY = re.compile(r"(?:([0-9]{1,18})\+)?([a-z0-9][\w-]*(?:\[bot\])?)@users\.noreply\.[\w.-]+")
# Many people have these, whatever the domain.
_SHARED_MAILBOXES = re.compile(
    r"(?:do-?not-?reply|no-?reply|root|ubuntu|ec2-user|vagrant|pi|user|username|you"
    r"|your[._-]?(?:github|git|own)?[._-]?(?:e?-?mail|name|user(?:name)?|address|account|id)(?:.?here)?"
    r"|unknown|none|null|nobody|anonymous|devnull|runner|administrator)"
)
# Personal on someone's own domain, but not on a placeholder or a machine's name.
_GENERIC_MAILBOXES = re.compile(
    r"(?:admin|me|my.?e?mail|e?mail|name|test|git|github|dev|developer|example|foo|someone|x+|abc)"
)
_ROLE_MAILBOXES = re.compile(
    r"(?:team|info|contact|hello|office|support|eng|engineering|devs|devops|ops|it|opensource|oss)"
)
_NO_REAL_DOMAIN = re.compile(
    r"[^.]*|(?:.*\.)?(?:example\.(?:com|org|net)|localhost|localdomain|local|lan|home|internal"
    r"|invalid|\(none\)|domain\.com|email\.com|test\.com|github\.com)|[\d.\[\]]+"
)
_PROVIDER_NAMES = """
    126 139 163 189 aliyun aol att bellsouth bk bluewin btinternet charter comcast cox daum disroot
    duck earthlink email fastmail foxmail free freenet gmail gmx googlemail hanmail hey hotmail
    hushmail icloud inbox interia kakao laposte libero list live mac mail mailbox mailfence me
    mozmail msn naver nate o2 onet outlook passmail pm pobox posteo proton protonmail qq rambler
    rediffmail riseup rocketmail runbox sbcglobal seznam simplelogin sina sohu t-online tom tuta
    tutamail tutanota ukr uol verizon wanadoo web wp ya yahoo yandex yeah ymail zoho zohomail
    appleid anonaddy addy sourceforge
"""
_PROVIDERS = frozenset(_PROVIDER_NAMES.split())
# Under a country's ending these are part of the suffix, as in ac.uk or edu.cn.
_SECOND_LEVEL_NAMES = """
    ac asn biz co com edu eng go gob gouv gov govt id idv in info ltd mil my name ne net nom or org
    plc pp re sch
"""
_SECOND_LEVELS = frozenset(_SECOND_LEVEL_NAMES.split())


def noreply_account(email: str) -> tuple[int | None, str] | None:
    """The account id, which old addresses lack, and the login in a GitHub noreply address."""
    parts = _NOREPLY.fullmatch(email)
    if not parts or email.endswith(".gitlab.com"):
        return None
    return int(parts[1]) if parts[1] else None, parts[2]


def is_weak_address(email: str) -> bool:
    """Whether strangers may have used it too."""
    mailbox, at, domain = email.rpartition("@")
    if noreply_account(email):
        return False
    if not (at and mailbox and domain) or _SHARED_MAILBOXES.fullmatch(mailbox):
        return True
    return bool(_GENERIC_MAILBOXES.fullmatch(mailbox) and _NO_REAL_DOMAIN.fullmatch(domain))


def is_role_address(email: str) -> bool:
    mailbox = email.partition("@")[0]
    return bool(_GENERIC_MAILBOXES.fullmatch(mailbox) or _ROLE_MAILBOXES.fullmatch(mailbox))


def organisation_of(email: str) -> str | None:
    """A company's or university's domain, without the host or department before it."""
    _, at, domain = email.rpartition("@")
    if not at or "noreply" in email or "no-reply" in email or _NO_REAL_DOMAIN.fullmatch(domain):
        return None
    labels = domain.split(".")
    has_long_suffix = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVELS
    own = labels[-3:] if has_long_suffix else labels[-2:]
    if own[0] in _PROVIDERS or not all(re.fullmatch(r"[\w-]+", label) for label in own):
        return None
    return ".".join(own)


def own_domain(email: str) -> str:
    """The name in an address such as `me@quillon.example`, which is its owner's own."""
    is_own = email.partition("@")[0] in ("me", "i")
    return (organisation_of(email) or "").partition(".")[0] if is_own else ""
