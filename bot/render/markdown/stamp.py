"""The "last updated" line, which is no difference between two comments."""

import re
from datetime import UTC, datetime

from bot.profile.wording import day_name

_STAMP = re.compile(r"(?<!\n)\n*+^<sub>Last updated [^<\n]*</sub>$", re.MULTILINE)


def stamped(body: str, epoch: float) -> str:
    moment = datetime.fromtimestamp(epoch, UTC)
    when = f"{day_name(moment.date())}, {moment:%H:%M} UTC"
    return f"{unstamped(body)}\n\n<sub>Last updated {when}.</sub>\n"


def unstamped(body: str) -> str:
    """Equal for two bodies that say the same, also after a trip through GitHub's editor."""
    return _STAMP.sub("", body.replace("\r\n", "\n")).strip()
