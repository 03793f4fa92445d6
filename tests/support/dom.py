"""Just enough of a parsed page for tests that need no browser."""

from html.parser import HTMLParser


class Dom(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []  # name and attributes
        self.links = []  # words and address
        self._words = []
        self._open_link = None
        self._in_style = False
        self.feed(html)

    @property
    def text(self):
        return " ".join("".join(self._words).split())

    def link(self, words):
        """The first that leads within the site."""
        found = [href for text, href in self.links if text == words and "://" not in href]
        assert found, f"No link reads {words!r} among {[text for text, _ in self.links]}"
        return found[0]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._in_style = tag == "style"
        if tag == "a":
            self._open_link = (len(self._words), dict(attrs).get("href"))

    def handle_endtag(self, tag):
        self._in_style = False
        if tag == "a":
            start, href = self._open_link
            self.links.append((" ".join("".join(self._words[start:]).split()), href))
        elif tag in ("td", "th", "li", "p"):
            self._words.append(" ")

    def handle_data(self, data):
        if not self._in_style:
            self._words.append(data)
