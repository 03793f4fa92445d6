"""Python imports this at start when its folder is on PYTHONPATH.

It shifts `bot.clock` by the seconds written in a file, so that a test can turn the month in
running processes although the product has no switch for it.
"""

import os
import time
from pathlib import Path
from types import SimpleNamespace

from bot import clock

_offset = Path(os.environ["TEST_CLOCK_OFFSET_FILE"])
clock.time = SimpleNamespace(time=lambda: time.time() + float(_offset.read_text()))
