"""Makes docs/profile.png again: python docs/screenshot.py. It needs Chromium on the PATH."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from sample_history import build

PICTURE = Path(__file__).with_name("profile.png")
WIDTH = 1100


def main() -> None:
    browser_path = shutil.which("chromium") or sys.exit("Install Chromium, and run this again.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        history, profile = build(Path(folder, "engine.git")), Path(folder, "profile.html")
        byline = Path(sys.executable).with_name("byline")
        subprocess.run(
            [byline, "profile", history, "--author", "mira", "--format", "html", "-o", profile],
            env={**os.environ, "BYLINE_DATA_DIR": str(Path(folder, "data"))},
            check=True,
        )
        browser = playwright.chromium.launch(executable_path=browser_path)
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.2)
        page.goto(profile.as_uri())
        bottom = page.locator("#skills").evaluate("heading => heading.offsetTop - 12")
        top_part = {"x": 0, "y": 0, "width": WIDTH, "height": bottom}
        page.screenshot(path=PICTURE, full_page=True, clip=top_part)
    print(PICTURE)


if __name__ == "__main__":
    main()
