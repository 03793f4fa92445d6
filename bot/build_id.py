"""A name for this exact build, so that no cache outlives the code that filled it."""

import os
import zlib
from functools import cache
from pathlib import Path


@cache
def build_id() -> str:
    checksum = 0
    for folder, subfolders, files in os.walk(Path(__file__).parent):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(files):
            checksum = zlib.crc32(Path(folder, name).read_bytes(), checksum)
    return f"{checksum:08x}"
