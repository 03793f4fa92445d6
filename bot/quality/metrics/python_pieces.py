"""Cutting a Python file between its functions.

Versions of a file share most of their functions, so a parser that remembers pieces reads little
more than what changed.
"""

import re

# Comments and strings are matched only so that a `def` inside one is not.
_LANDMARK = re.compile(
    r"""\#[^\n]*|\"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"""
    r"""|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
    r"|\n(?P<indent> *+)(?P<keyword>def|async def|class) ",
    re.DOTALL,
)
# Lizard's own directives reach beyond the function that holds them, and tabs blur indentation.
_WHOLE_FILE_SIGNS = ("GENERATED CODE", "#lizard", "\t")


def python_pieces(code: str) -> list[str]:
    """They join to the whole, and no function spans two."""
    if any(sign in code for sign in _WHOLE_FILE_SIGNS):
        return [code]
    cuts = [0]
    open_function: int | None = None  # the indentation of the one that may not have ended
    for found in _LANDMARK.finditer("\n" + code):
        if found["keyword"] and (open_function is None or len(found["indent"]) <= open_function):
            cuts.append(found.start())
            open_function = None if found["keyword"] == "class" else len(found["indent"])
    return [code[start:end] for start, end in zip(cuts, [*cuts[1:], len(code)], strict=True)]
