"""Reads a page as a doubting visitor does: finds each number, opens it, and adds up its list."""

import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, SubElement

_VOID = ("meta", "link", "input", "img", "br")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_NO_COUNTS = re.compile(rf"(?:\d+ )?{_MONTH}(?: \d{{4}})?|<?\d+%")
_NUMBER = re.compile(r"\d[\d,]*")
# Sentences, quotations and citations, a chart's scale, and what is not a part of the report.
_NOT_FIGURES = {"prose", "axis", "appendix", "bar", "tools", "share", "notice"}
# A number's word, the heading of the rows that it must open, and the columns that add up to it.
_UNITS = [
    (r"excluded", "Commit", ("Excluded",)),
    (r"^\+\d", "Commit", ("Added",)),
    (r"^−\d", "Commit", ("Deleted",)),
    (r"lines?\b|\(\d", "Commit", ("Added", "Deleted", "Lines")),
    (r"feature|bug|fix|change|piece", "Piece of work", ()),
    (r"commit|co-authored|sample", "Commit", ()),
    (r"review|pull request", "Pull request", ()),
    (r"active month", "Month", ()),
    (r"\bdays?\b", "Day", ()),
    (r"file", "File", ()),
    (r"person|people|organisation", "Person", ()),
]


class Tree(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.root = self._open = Element("page")
        self.parents = {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        element = SubElement(self._open, tag, {name: value or "" for name, value in attrs})
        self.parents[element] = self._open
        if tag not in _VOID:
            self._open = element

    def handle_endtag(self, tag):
        assert self._open.tag == tag, f"</{tag}> closes <{self._open.tag}>"
        self._open = self.parents[self._open]

    def handle_data(self, data):
        SubElement(self._open, "words").text = data

    def around(self, element):
        while element is not None:
            yield element
            element = self.parents.get(element)

    def nearest(self, element, tag):
        return next((each for each in self.around(element) if each.tag == tag), None)


def text(element):
    return " ".join("".join(element.itertext()).split())


def classes(element):
    return set(element.get("class", "").split())


def numbers(words):
    return [int(found.replace(",", "")) for found in _NUMBER.findall(_NO_COUNTS.sub("", words))]


class Audit:
    """`fetch` gives the HTML at an address. Titles and names on the pages must hold no digit."""

    def __init__(self, fetch):
        self.open = cache(lambda address: Tree(fetch(address)))
        self.units = set()  # the headings and columns that were added up

    def check(self, address):
        page, checked = self.open(address), set()
        for holder in page.root.find("html/body").iter():
            if not any(numbers(words.text) for words in holder.findall("words")):
                continue
            if any(classes(each) & _NOT_FIGURES for each in page.around(holder)):
                continue
            link, fold = page.nearest(holder, "a"), page.nearest(holder, "summary")
            if fold is not None:
                self._check_fold(page.parents[fold], *numbers(text(fold)))
            elif holder.tag in ("q", "text") or "cite" in classes(holder):
                continue
            elif link is None:
                self._check_unlinked(page, holder)
            elif link not in checked:
                checked.add(link)
                self._check_link(address, page, link)

    def _check_unlinked(self, page, holder):
        words = " ".join(each.text for each in holder.findall("words"))
        if main := re.fullmatch(r"The main (\d+) of\s*", words):
            assert len(page.nearest(holder, "li").findall("div//ul/li")) == int(main[1])
        # A metric explains itself in sentences, and only its own sample is the person's to see.
        elif not any("metric" in classes(each) for each in page.around(holder)):
            assert not any(numbers(words)), f"No list opens from {text(holder)!r}"

    def _check_fold(self, fold, amount):
        entries = fold.findall("ul/li") + fold.findall("ol/li") + fold.findall("table/tbody/tr")
        entries += [each for each in fold if each.tag in ("figure", "bdi", "a", "span")]
        assert len(entries) == amount, text(fold)

    def _check_link(self, address, page, link):
        words, href = text(link), link.get("href")
        amount = sum(numbers(words))
        if href.endswith("#history"):
            history = self.open(href).root.find(".//section[@aria-labelledby='history']")
            assert len(history.findall(".//ul[@class='items']/li")) == amount
            return
        meaning = self._meaning(page, link).lower()
        thing, columns = next(unit[1:] for unit in _UNITS if re.search(unit[0], meaning))
        rows = list(self._rows(address, page, href))
        assert rows, f"{words!r} opens nothing at {href}"
        assert all(thing in row for row in rows), f"{words!r} opens no {thing} at {href}"
        if columns:
            found = sum(sum(numbers(row.get(name, ""))) for row in rows for name in columns)
        else:
            hidden = (re.match(r"([\d,]+) .* hidden( people)?$", row[thing]) for row in rows)
            found = sum(numbers(each[1])[0] if each else 1 for each in hidden)
        assert found == amount, f"{words!r} on {address} opens {found} at {href}"
        self.units.add((thing, columns))

    def _meaning(self, page, link):
        """The link's own words, else its column's heading, else the figure that it is part of."""
        if re.search(r"[^\d,]", text(link)):
            return text(link)
        if (cell := page.nearest(link, "td")) is not None:
            headings = page.nearest(cell, "table").findall("thead/tr/th")
            cells = [each for each in page.parents[cell] if each.tag != "words"]
            return text(headings[cells.index(cell)])
        if page.nearest(link, "small") is not None:
            return text(next(each for each in page.nearest(link, "li") if each.tag != "words"))
        return "organisation"

    def _rows(self, address, page, href):
        """Each row as its cells by their headings."""
        if href.startswith("#"):
            [name] = classes(page.root.find(f".//header[@id='{href[1:]}']"))
            rules = "".join(text(style) for style in page.root.iter("style"))
            assert f"{href}:target) .{href[1:]}{{" in rules
            table = page.root.find(f".//div[@class='card {name}']/table")
            yield from _cells(table, lambda row: href[1:] in classes(row))
            return
        while href:
            address = urljoin(address, href)
            listed = self.open(address).root
            yield from _cells(listed.find(".//table"), lambda row: True)
            following = listed.find(".//a[@rel='next']")
            href = following is not None and following.get("href")


def _cells(table, is_shown):
    if table is not None:
        headings = [text(each) for each in table.findall("thead/tr/th")]
        for row in filter(is_shown, table.findall("tbody/tr")):
            yield dict(zip(headings, map(text, row.findall("td")), strict=False))
