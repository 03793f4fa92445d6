"""Where a command's result goes: standard output, or a file."""

import io
import os
import shutil
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TextIO, TypeVar

from bot.environment import user_path
from bot.errors import BylineError, InputError
from bot.profile.sanitize import printable

Format = TypeVar("Format", bound=StrEnum)

_OTHER_ENDINGS = {"htm": "html", "markdown": "md"}
# A file of plain text under such a name would not open.
_NOT_TEXT = ("csv", "docx", "jsonl", "pdf", "png", "svg", "xlsx")


class Destination:
    """Standard output, or the file that `-o` names."""

    def __init__(self, file: Path | None) -> None:
        """Refuses a file that cannot be written before the work is done, not after."""
        self._file = None if file is None or str(file) == "-" else user_path(file)
        self.stream: TextIO | None = None if self._file else sys.stdout
        if self._file is None:
            return
        if self._file.is_dir():
            raise InputError(f"{file} is a folder. Give -o the name of a file.")
        if not self._file.parent.is_dir():
            raise InputError(f"Cannot write {file}: the folder {self._file.parent} does not exist.")
        if not os.access(self._file if self._file.exists() else self._file.parent, os.W_OK):
            raise InputError(f"Cannot write {file}: permission denied.")

    def format_among(self, formats: type[Format]) -> Format:
        """The format that the file's ending names, else the first of `formats`."""
        ending = self._file.suffix[1:].lower() if self._file else ""
        ending = _OTHER_ENDINGS.get(ending, ending)
        if ending in _NOT_TEXT and ending not in list(formats):
            raise InputError(
                f"This command writes no .{ending} file. Its formats are {', '.join(formats)}."
            )
        return next((each for each in formats if each == ending), next(iter(formats)))

    def write(self, parts: Iterable[str]) -> None:
        if self._file:
            data = "".join(parts).encode()
            try:
                _replace_file(self._file, data)
            except OSError as error:
                raise BylineError(f"Cannot write {self._file}: {error.strerror}.") from None
            return
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        try:
            sys.stdout.writelines(parts)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has what it wanted. Python would flush again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def warn(self, warnings: Iterable[str]) -> None:
        """Print warnings on standard error, for a format that has no place for them."""
        for warning in warnings:
            print(f"Warning: {printable(warning)}", file=sys.stderr)


def _replace_file(path: Path, data: bytes) -> None:
    """Write beside the file and then rename, so that a full disk leaves the old file whole."""
    target = path.resolve()
    is_special = path.exists() and (
        not path.is_file() or str(path).startswith(("/dev/std", "/dev/fd/"))
    )
    if is_special or not os.access(target.parent, os.W_OK):
        path.write_bytes(data)  # A device, a pipe or a file in a read-only folder.
        return
    draft = target.with_name(f".byline-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
