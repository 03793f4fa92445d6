"""A process that runs lizard: it reads files from standard input and answers a line for each.

A parser cannot be interrupted inside a thread, but a process can be ended by the kernel. Its
limit is on processor time, so a busy machine skips no more files than an idle one.
"""

import json
import re
import signal
import sys
from contextlib import redirect_stderr
from functools import lru_cache
from io import StringIO

import lizard

Functions = list[tuple[int, int, int]]

# Comments and strings are matched only so that a `def` inside one is not.
_LANDMARK = re.compile(
    r"""\#[^\n]*|\"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"""
    r"""|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
    r"|\n(?P<indent> *+)(?P<keyword>def|async def|class) ",
    re.DOTALL,
)
# Lizard's own directives reach beyond the function that holds them, and tabs blur indentation.
_WHOLE_FILE_SIGNS = ("GENERATED CODE", "#lizard", "\t")


def main() -> None:
    seconds = float(sys.argv[1])
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    requests = sys.stdin.buffer
    while header := requests.readline():
        ending, size = header.decode().split()
        code = requests.read(int(size)).decode()
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        functions = _functions(ending, code)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        print(json.dumps(functions), flush=True)


def _functions(ending: str, code: str) -> Functions | None:
    if ending != "py":
        return parse(ending, code)
    chunks = [_parse_chunk(chunk) for chunk in split_python(code)]
    return None if None in chunks else [unit for chunk in chunks for unit in chunk or ()]


@lru_cache(maxsize=10_000)
def _parse_chunk(code: str) -> Functions | None:
    return parse("py", code)


def parse(ending: str, code: str) -> Functions | None:
    # On too deep a nesting lizard complains here, and returns the part that it had read.
    with redirect_stderr(StringIO()) as complaints:
        try:
            found = lizard.analyze_file.analyze_source_code(f"file.{ending}", code).function_list
        except Exception:  # its readers fail in many ways on text that they do not expect
            return None
    if "[skip]" in complaints.getvalue():
        return None
    return [(unit.nloc, unit.cyclomatic_complexity, len(unit.parameters)) for unit in found]


def split_python(code: str) -> list[str]:
    """Cuts a Python file between its functions, into chunks that join to the whole.

    Versions of a file share most of their functions, so a parser that caches chunks reads little
    more than what changed.
    """
    if any(sign in code for sign in _WHOLE_FILE_SIGNS):
        return [code]
    cuts = [0]
    open_function: int | None = None  # the indentation of the one that may not have ended
    for found in _LANDMARK.finditer("\n" + code):
        if found["keyword"] and (open_function is None or len(found["indent"]) <= open_function):
            cuts.append(found.start())
            open_function = None if found["keyword"] == "class" else len(found["indent"])
    return [code[start:end] for start, end in zip(cuts, [*cuts[1:], len(code)], strict=True)]


if __name__ == "__main__":
    main()
