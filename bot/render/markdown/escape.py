"""Users' words as Markdown that shows them and does nothing else.

GitHub finds mentions, references, emoji and formulas in the HTML, after escapes are gone, and
skips only code. So just the words that it would act on become code, and the rest is escaped.
"""

import re

from bot.profile.sanitize import public

# Code holds none of <>[]|\ so that no marker, cell or link label can start or end inside it.
_TOKEN = re.compile(
    r"(?<![\w`@.-])`(?P<ticked>(?! )[^`<>\[\]|\\]{1,120}(?<! ))`(?![`@]|[.-]*\w)"  # their own code
    r"|[!-;=?-Z^_a-{}~]+"  # a word
)
_LIVE = re.compile(r"[@$]|#\d|gh-\d|://|www\.|:[\w+-]+:", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\`*\[\]|~<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|!$|(?:^|(?<= ))#+ ?$")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>+=:-]))")


def escape(text: str) -> str:
    """Safe in a paragraph, heading, list item, table cell or link."""
    return guard_line(escape_within(public(text).strip()))


def escape_within(text: str) -> str:
    """For a piece of a line that has been through `public`."""
    parts = []
    position = 0
    for start, end, words in _code_ranges(text):
        parts += [_SPECIAL.sub(_literal, text[position:start]), f"`{words}`"]
        position = end
    return "".join([*parts, _SPECIAL.sub(_literal, text[position:])])


def guard_line(markdown: str) -> str:
    """Keeps a line from opening a heading, quote, list or rule."""
    return _OPENS_A_BLOCK.sub(lambda found: found[0] + "\\", markdown.strip())


def code_block(text: str) -> str:
    """Several lines, with their spacing."""
    lines = (re.sub(r"\S+", lambda word: public(word[0]), line) for line in text.splitlines())
    # Nothing can be escaped in a block, so what could pass for a hidden marker is spelled apart.
    body = "\n".join(lines).replace("<!--", "<! --")
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", body)))
    return f"{fence}text\n{body}\n{fence}"


def link(markdown: str, url: str | None) -> str:
    return f"[{markdown}]({url})" if url and markdown else markdown


def _code_ranges(text: str) -> list[tuple[int, int, str]]:
    """Where code starts and ends, and what it shows. Two that touch are one."""
    ranges: list[tuple[int, int, str]] = []
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        if not (words := found["ticked"]):
            if not _LIVE.search(found[0]):
                continue
            start = end - len(found[0].lstrip("(\"'"))
            words = text[start:end].rstrip(".,;!?)\"'")
            # A colon that follows a reference is the sentence's; one that ends :name: is not.
            words = words.removesuffix(":") if words.count(":") == 1 else words
            end = start + len(words)
        if ranges and ranges[-1][1] == start:
            start, _, earlier = ranges.pop()
            words = earlier + words
        ranges.append((start, end, words))
    return ranges


def _literal(found: re.Match[str]) -> str:
    return {"<": "&lt;", "&": "&amp;"}.get(found[0], "\\" + found[0])
