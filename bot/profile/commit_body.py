"""What the author wrote in a commit's body, without the template around it."""

import re

LONGEST_READ = 4000
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|<details>.*?(?:</details>|\Z)", re.S)
_HEADING = re.compile(r"#{1,6} ?(.*)|\*\*([^*]{1,60})\*\*:?$|([A-Z][A-Za-z ]{2,24}):(?: |$)")
_LABEL_BEFORE_A_LABEL = re.compile(r"^Summary: +(?=Pull Request|Differential|Test Plan)")
_UNRELATED = re.compile(
    r"check ?list|test plan|testing|how (?:has|to)|reviewe|issue link|type of|pr (?:category|type)"
    r"|differential|pull request|release note|stack from|original|signed|before submitting",
    re.I,
)
_NOT_PROSE = re.compile(r"[-*] \[[ xX]?\]|[\w-]+-(?:by|id):|cc\b|[|<>@!]|[-=_]{3}|bypass-", re.I)
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) +")
_LINK = re.compile(r"\[([^\[\]]{0,200})\]\([^()\s]*\)|https?://\S+")


def paragraphs(body: str) -> list[str]:
    """The author's own paragraphs, with wrapped lines joined. A bullet is a paragraph too."""
    found: list[list[str]] = [[]]
    related = True
    for raw in _HIDDEN.sub("", body[:LONGEST_READ]).splitlines():
        line = _LABEL_BEFORE_A_LABEL.sub("", raw.strip())
        if heading := _HEADING.match(line):
            name = heading[heading.lastindex or 0]
            unrelated = bool(_UNRELATED.search(name))
            if unrelated or not heading[3] or name in ("Summary", "Description"):
                related, line = not unrelated, line[heading.end() :]
            found.append([])
        if not related or not line or _NOT_PROSE.match(line):
            found.append([])
        elif bullet := _BULLET.match(line):
            found.append([line[bullet.end() :]])
        else:
            found[-1].append(line)
    joined = (_LINK.sub(r"\1", " ".join(lines)) for lines in found if lines)
    return [text for line in joined if (text := line.replace("`", "").replace("**", "").strip())]
