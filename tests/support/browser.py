"""Headless Chromium, which fails a test on any console error or request to another host."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

PATIENCE_MS = 90_000
PHONE = {"width": 360, "height": 740}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Tab:
    def __init__(self, context):
        self.problems = []
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", self._on_request)

    def click(self, name, role="link"):
        self.page.get_by_role(role, name=name).first.click()
        self.page.wait_for_load_state()

    def expect(self, text):
        self.page.get_by_text(text).first.wait_for()

    def audit(self):
        """No serious finding of axe-core, and nothing wider than the screen."""
        found = Axe().run(self.page).response["violations"]
        serious = [
            (each["id"], [node["html"][:200] for node in each["nodes"][:3]])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert not serious, (self.page.url, serious)
        overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
        assert self.page.evaluate(overflow) == 0, self.page.url

    def _on_console(self, message):
        if message.type == "error":
            self.problems.append(f"{message.text} at {message.location['url']}")

    def _on_request(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            self.problems.append(f"A request to {request.url}")


@contextmanager
def launched(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def opened(browser, **options):
    with browser.new_context(**options) as context:
        tab = Tab(context)
        yield tab
        assert not tab.problems, tab.problems
