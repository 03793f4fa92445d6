"""What a reader of a comment gets: cmark-gfm's HTML, and what GitHub then finds in it."""

import re
from collections import Counter
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options

# Mentions, references, bare addresses, emoji and formulas, which GitHub finds outside code.
_LIVE = re.compile(r"@[a-z0-9]|#[0-9]|\bgh-[0-9]|://|\bwww\.\w|:[a-z0-9_+-]+:|\$", re.IGNORECASE)
ADDRESS = re.compile(r"[a-z0-9]@[a-z0-9-]{1,63}\.[a-z]{2}", re.IGNORECASE)


def to_html(markdown):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options)


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags = Counter()
        self.links = []
        self.live = []
        self.comments = []
        self.text = ""
        self._open = []
        self.feed(to_html(markdown))
        self.close()
        assert self._open == []

    @property
    def structure(self):
        return {tag: number for tag, number in self.tags.items() if tag != "code"}

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self._open.append(tag)
        if tag == "a":
            self.links.append(dict(attributes).get("href"))

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_comment(self, data):
        self.comments.append(data)

    def handle_data(self, data):
        self.text += data
        our_citation = "a" in self._open and re.fullmatch("#[0-9]+", data)
        if "code" not in self._open and not our_citation:
            self.live += _LIVE.findall(data)
