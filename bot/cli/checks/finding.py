"""The result of one check."""

from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"
    SKIPPED = "skipped"


class Finding(Struct, frozen=True):
    verdict: Verdict
    subject: str
    detail: str
    cure: str = ""  # empty where `detail` already says what to do
