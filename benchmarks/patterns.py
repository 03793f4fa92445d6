"""Finds regular expressions whose cost grows faster than the text that they read.

Every pattern in `bot` and `workers` is found by reading the source and the loaded modules. Each
meets texts that repeat its own words and signs, at one size and at ten times that size.
"""

import argparse
import ast
import importlib
import inspect
import itertools
import re
import signal
import sys
import time
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "workers")
ANCHORED = {"match", "fullmatch"}
SCANNING = {"search", "findall", "finditer", "sub", "subn", "split"}
KEPT_AS_TEXT = {"bot.analysis.imports"}  # Their tables hold patterns as strings, for `match`.
COMMON_UNITS = (*" \t\na1A-_./:@#([<`*\\\"'", "a ", "a.", "a/", "a-", "1.", "Aa", " \n", "a@", "a,")
# Linear growth is tenfold, and quadratic a hundredfold.
TOO_STEEP = 30
NOTICEABLE_SECONDS = 0.002
PATIENCE_SECONDS = 1


def patterns_in(path):
    """Yields each pattern's place, the pattern, and whether it is only tried at a text's start."""
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
    calls = [node for node in ast.walk(ast.parse(path.read_text())) if is_method_call(node)]
    if not any(ast.unparse(call.func.value) == "re" for call in calls):
        return
    module = vars(importlib.import_module(name))
    methods = defaultdict(set)
    for call in calls:
        owner = ast.unparse(call.func.value)
        methods[owner].add(call.func.attr)
        if owner == "re" and call.func.attr in ANCHORED | SCANNING | {"compile"}:
            flags = re.findall(r"\bre\.([A-Z]+)\b", ast.unparse(call))
            flags = sum(re.RegexFlag[flag] for flag in flags)
            try:
                pattern = re.compile(eval(ast.unparse(call.args[0]), dict(module)), flags)
            except NameError:
                print(f"built at run time, so found only if it is kept: {name}:{call.lineno}")
                continue
            is_named = call.func.attr == "compile" and pattern in found_in([*module.values()])
            if not is_named:
                yield f"{name}:{call.lineno}", pattern, call.func.attr in ANCHORED
    for variable, value in module.items():
        if hasattr(type(value), "cache_info") and not inspect.signature(value).parameters:
            built = value()  # Patterns that are compiled on first use.
            value = getattr(built, "__dict__", built)
        for pattern in found_in(value):
            yield f"{name}.{variable}", pattern, set() < methods[variable] <= ANCHORED
        if name in KEPT_AS_TEXT and not variable.startswith("__"):
            for text in found_in(value, str):
                if "(" in text:
                    yield f"{name}.{variable}", re.compile(text), True


def is_method_call(node):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)


def found_in(value, wanted=re.Pattern, depth=0):
    if isinstance(value, wanted):
        yield value
    elif depth < 4 and isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from found_in(each, wanted, depth + 1)


def texts_for(pattern):
    """Pairs of an opening and a unit to repeat, made of the pattern's own words and signs."""
    source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode()
    source = re.sub(r"\(\?(?:P<\w+>|<?[!=]|[a-z-]*:)|\\[a-zA-Z]|\w-\w|\{[\d,]+\}", " ", source)
    words = list(dict.fromkeys(re.findall("[A-Za-z]{2,}", source)))[:6]
    signs = sorted(set(re.findall(r"[^\w\s\\|?^$+]", source)))[:10]
    own = [*words, *signs, *(sign + word for sign in "-. " for word in words)]
    yield from (("", unit) for unit in (*COMMON_UNITS, *own, *(f"{sign}a" for sign in signs)))
    yield from itertools.product([*words, *signs, "a"], " \na1")


def seconds_for(pattern, is_anchored, opening, unit, size):
    text = opening + unit * (size // len(unit)) + "\0!"
    text = text if isinstance(pattern.pattern, str) else text.encode()
    signal.alarm(PATIENCE_SECONDS)
    started = time.process_time()
    try:
        pattern.fullmatch(text) if is_anchored else pattern.findall(text)
    except TimeoutError:
        return float("inf")
    finally:
        signal.alarm(0)
    return time.process_time() - started


def steepest(pattern, is_anchored, size):
    """The slowest text among those whose cost grows too fast, with that cost."""
    worst = None
    for text in texts_for(pattern):
        large = seconds_for(pattern, is_anchored, *text, size)
        if large > max(NOTICEABLE_SECONDS, 2 * worst[0] if worst else 0):
            small = min(seconds_for(pattern, is_anchored, *text, size // 10) for _ in range(3))
            if large >= small * TOO_STEEP:
                worst = (large, *text)
        if worst and worst[0] > 0.05:
            break
    return worst


def give_up(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=4000, help="of the larger text")
    parser.add_argument("--only", default="", help="modules whose path holds this")
    options = parser.parse_args()
    signal.signal(signal.SIGALRM, give_up)
    paths = sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    seen, slow = set(), 0
    for path in (path for path in paths if options.only in str(path)):
        for place, pattern, is_anchored in patterns_in(path):
            if (pattern, is_anchored) in seen:
                continue
            seen.add((pattern, is_anchored))
            if worst := steepest(pattern, is_anchored, options.size):
                slow += 1
                seconds, opening, unit = worst
                print(f"{place}: {seconds * 1000:.0f} ms on {opening!r} + {unit!r} * n", flush=True)
                print(f"    {pattern.pattern!s:.200}")
    print(f"{slow} of {len(seen)} patterns grow faster than their text.")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
