"""A process that runs lizard: it reads files from standard input and answers a line for each.

A parser cannot be interrupted inside a thread, but a process can be ended by the kernel. Its
limit is on processor time, so a busy machine skips no more files than an idle one.
"""

import json
import signal
import sys
from contextlib import redirect_stderr
from functools import lru_cache
from io import StringIO

import lizard

from bot.quality.metrics.python_pieces import python_pieces

Functions = list[tuple[int, int, int]]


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
    pieces = [_parse_piece(piece) for piece in python_pieces(code)]
    return None if None in pieces else [unit for piece in pieces for unit in piece or ()]


@lru_cache(maxsize=10_000)
def _parse_piece(code: str) -> Functions | None:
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


if __name__ == "__main__":
    main()
