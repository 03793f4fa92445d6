"""The shapes that docs/formats.md promises, read from its tables."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
_TYPES = {str: "text", int: "number", float: "number", bool: "boolean"}


def section(page, heading):
    found = re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", page, re.M | re.S | re.I)
    assert found, f"No section is headed {heading!r}."
    return found[1]


def rows(text, first_column):
    """The cells of the table with that first column."""
    table = re.search(rf"^\| {first_column} \|.*\n.*\n((?:\|.*\n)+)", text, re.M)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table[1].splitlines()]


def ticked(text):
    return re.findall("`([^`]+)`", text)


def promised(shape):
    """Each path to a value, such as `months[].items[].kind`, and the types that it may have."""
    paths = {}
    for keys, kind, _ in rows(section((DOCS / "formats.md").read_text(), shape), "Key"):
        for key in ticked(keys) or [""]:
            path = key + {"list": "[]", "map": "{}"}.get(kind.split()[0], "")
            if kind.endswith(" or null"):
                paths[path] = {"null"}
            if inner := re.search(r"\[(.+?)\]", kind):
                paths |= {f"{path}.{k}".lstrip("."): v for k, v in promised(inner[1]).items()}
            else:
                paths.setdefault(path, set()).add(kind.removesuffix(" or null").split()[-1])
    return paths


def check(shape, *documents):
    """Between them, the documents hold every promised key, and nothing else."""
    paths = promised(shape)
    found = {entry for document in documents for entry in _values(document, "", paths)}
    assert {(path, kind) for path, kind in found if kind not in paths.get(path, ())} == set()
    assert {path for path in paths if paths[path] != {"null"}} - dict(found).keys() == set()


def _values(value, path, paths):
    if isinstance(value, dict):
        for key, inner in value.items():
            step = "{}" if f"{path}{{}}" in paths else f".{key}"
            yield from _values(inner, (path + step).lstrip("."), paths)
    elif isinstance(value, list):
        if not value and not any(each.startswith(f"{path}[]") for each in paths):
            yield path, "list"
        for inner in value:
            yield from _values(inner, f"{path}[]", paths)
    else:
        yield path, _TYPES.get(type(value), "null")
