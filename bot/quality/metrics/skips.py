"""Why a file has no measure."""

from enum import StrEnum


class Skip(StrEnum):
    UNREADABLE = "unreadable"  # too big, too slow or no text: trying again would not help
    # A fuller clone may do better than these two.
    ABSENT = "absent"  # the clone lacks a blob
    SHALLOW = "shallow"  # the origin is older than the clone's history
