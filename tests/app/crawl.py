"""Follows each figure's link, and compares the figure with what its list says of itself.

It reads only what a person would see, so a new page needs nothing added here.
``python -m tests.app.crawl STORE [N [WITHIN [ADDRESS...]]]`` follows N links of each kind.
"""

import json
import re
import sys
from collections import Counter, deque
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qs, unquote_plus, urlsplit

from histools.query.view import View
from histools.study.judgements.backlog import judge_backlog
from tests.app.conftest import visiting

NUMBER = r"\d[\d,]*"
MONEY = rf"[+−]?[^\w\s+−]?{NUMBER}(?:\.\d+)?"
# What stands beside a figure, and is not one that the link vouches for.
ASIDES = re.compile(
    r"\S+% to \S+%|95%|the others \S+|, making .*|between \S+ and \S+|per \d+ hands"
    r"|[Hh]ands? [\d,]+ to [\d,]+"
)
COUNTED = re.compile(rf"(?<![\d.])({NUMBER}) (?:tournament )?(hand|decision|tournament)s?\b")
# These change something, leave the store, or are no pages.
NOT_FOLLOWED = re.compile(r"/(static|samples|share|import/|backups/|hand/[^/]+/|practice/)")
VOID = {"input", "br", "meta", "link", "img", "hr"}


class Node:
    def __init__(self, tag, attributes=(), parent=None):
        self.tag, self.attributes, self.parent, self.children = tag, dict(attributes), parent, []
        self.classes = (self.attributes.get("class") or "").split()

    def all(self, test):
        for child in self.children:
            if isinstance(child, Node):
                yield from [child] * bool(test(child))
                yield from child.all(test)

    def within(self, tag):
        return self if self.tag == tag else self.parent and self.parent.within(tag)

    @property
    def text(self):
        is_unseen = self.tag in ("script", "dialog", "bdi") or "cards" in self.classes
        texts = (getattr(child, "text", child) for child in self.children)
        return "" if is_unseen else " ".join(" ".join(texts).split())

    @property
    def place(self):
        """The same for the links that one line of a template writes."""
        is_cell = self.tag == "td"
        own = self.tag, *self.classes[:1], is_cell and self.parent.cells.index(self)
        return (*self.parent.place, own) if self.parent else ()

    @property
    def cells(self):
        return [child for child in self.children if isinstance(child, Node)]


class Parser(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.root = self._open = Node("")
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        node = Node(tag, attributes, self._open)
        self._open.children.append(node)
        self._open = self._open if tag in VOID else node

    def handle_endtag(self, tag):
        self._open = (self._open.within(tag) or Node("", parent=self._open)).parent

    def handle_data(self, data):
        self._open.children.append(data)


def value(text):
    return Decimal(re.sub(r"[^\d.-]", "", text.replace("−", "-")))


def total(nodes):
    return sum(value(amount) for node in nodes for amount in re.findall(MONEY, node.text)[:1])


def figures(node):
    """Each as its kind and value."""
    text = ASIDES.sub("", node.text)
    found = {(noun, value(number)) for number, noun in COUNTED.findall(text)}
    found |= {("rate", value(n)) for n in re.findall(r"(?<![\d.+−<])\d+%", text)}
    found |= {
        ("of", value(n)) for n in re.findall(rf"\bof ({NUMBER})(?= chance| hand| deci|$)", text)
    }
    found |= {("per 100", value(n)) for n in re.findall(r"(\S+) big bets per 100", text)}
    amounts = [n.text for n in node.all(lambda n: "amount" in n.classes) if "BB" not in n.text]
    amounts += re.findall(rf"({MONEY})(?: [A-Z]+)? in {NUMBER} hand", text)
    found |= {("money", value(n)) for n in amounts if re.search(r"\d", n)}
    if (alone := re.fullmatch(rf"({MONEY})( [A-Z]{{3}})?", text)) and not found:
        found.add(("number", value(alone[1])))
    if "cell" in node.classes:
        rate, chances = text.split()
        found |= {("rate", value(rate)), *[("of", value(chances))] * ("k" not in chances)}
    # "Of 30 hands" counts the chances, and not the hands that are listed.
    return found - {("hand", n) for kind, n in found if kind == "of" and f"of {n:,} h" in text}


def claims(link):
    """A row's link vouches for the cells that have no link of their own."""
    if "row" not in link.classes:
        found = figures(link)
        stressed = (each.text for each in link.all(lambda n: n.tag == "b"))
        return found | {("number", value(n)) for n in stressed if re.fullmatch(MONEY, n)}
    row, found = link.within("tr"), set()
    headings = next(row.within("table").all(lambda n: n.tag == "tr")).cells
    for heading, cell in zip(headings, row.cells, strict=True):
        if not any(cell.all(lambda n: n.tag == "a")):
            is_count = heading.text in ("Hands", "Played", "Times") and cell.text != "–"
            if is_count:
                noun = {"Hands": "hand", "Played": "tournament"}.get(heading.text, "number")
                found.add((noun, value(cell.text.split()[-1])))
            elif heading.text in ("Net", "Rate", "How often"):
                found |= figures(cell)
            elif heading.text == "Result in BB" or heading.text.startswith("Big bets per"):
                found |= {("number", value(n)) for n in re.findall(f"^{MONEY}", cell.text)}
    return found


def restated(page):
    heads = [*page.all(lambda n: "data-restates" in n.attributes)]
    found = set()
    for head in heads or [*page.all(lambda n: n.tag == "main")]:
        found |= figures(head)
        found |= {("number", value(number)) for number in re.findall(MONEY, head.text)}
    return found


def is_of_action(words):
    return bool(re.match(r"(3rd|\dth|any)\(|(vpip|steal)$", words.get("where", [""])[-1]))


class Crawl:
    def __init__(self, app, each, within="/"):
        """It follows ``each`` links of a kind, from Hands and the pages that fit ``within``."""
        self.app, self.each, self._within = app, each, re.compile(f"{within}|/hands")
        self.differences, self.compared, self.paths = [], Counter(), set()
        self._followed, self._pages = Counter(), {}

    def page(self, address):
        if address not in self._pages:
            page = self._pages[address] = Parser(self.app.page(address)).root
            for part in [*page.all(lambda n: "data-load" in n.attributes)]:
                part.children = [self.page(part.attributes["data-load"])]
            self.paths.add(re.sub("/k-?\\d+", "", urlsplit(address).path))
        return self._pages[address]

    def run(self, *starts):
        queue, seen = deque(starts), set(starts)
        while queue:
            origin = queue.popleft()
            for link, address in self._links(origin):
                problems = [*self._compare(link, address), *self._opens_as_cited(address)]
                problems += self._adds_up(address) if address not in seen else []
                where = f"{unquote_plus(origin)}: '{link.text[:60]}' -> {unquote_plus(address)}"
                self.differences += [f"{where}: {problem}" for problem in problems]
                queue.extend({address} - seen if self._within.match(address) else ())
                seen.add(address)
        return self

    def _links(self, origin):
        for link in self.page(origin).all(lambda n: n.attributes.get("href", "").startswith("/")):
            address = link.attributes["href"].partition("#")[0]
            is_wanted = self._within.match(address) or claims(link) or address.startswith("/hand/")
            if is_wanted and not (link.within("dialog") or NOT_FOLLOWED.match(address)):
                kind = self._kind(origin, link, address)
                self._followed[kind] += 1
                if self._followed[kind] <= self.each:
                    yield link, address

    def _kind(self, origin, link, address):
        """Links are of one kind if they differ only in their values."""
        path, target = (re.sub(r"/k-?\d+", "", urlsplit(each).path) for each in (origin, address))
        words = parse_qs(urlsplit(address).query)
        if path == "/hands" and target == "/hand":
            return target, is_of_action(words), "rate" in words
        if target != "/hand" and not claims(link):
            return target, "name" in words, "money" in words
        fields = re.findall(r"(\w+)(?:\(| [=<>~]| in )", " ".join(words.get("where", ())[-2:]))
        return path, target, link.place, "mixed" in words, *sorted({*fields})

    def _compare(self, link, address):
        said, found = claims(link), restated(self.page(address))
        self.compared.update(kind for kind, _ in said)
        if missing := said - found:
            shown = sorted(f"{n} {kind}" for kind, n in found if kind != "number")[:12]
            yield f"says {sorted(f'{n} {kind}' for kind, n in missing)}, but leads to {shown}"

    def _adds_up(self, address):
        """A list of one page has the rows, the money and the luck that its head says."""
        page, path = self.page(address), urlsplit(address).path
        heads = [*page.all(lambda n: "sums" in n.classes)]
        is_whole = heads and not any(page.all(lambda n: "pager" in n.classes))
        if path not in ("/hands", "/tournaments") or not is_whole:
            return
        (head,), table = heads, [Node("table"), *page.all(lambda n: n.tag == "table")][-1]
        headings, *rows = [row.cells for row in table.all(lambda n: n.tag == "tr")] or [[]]
        if path == "/hands" and ("hand", len(rows)) not in figures(head):
            yield f"has {len(rows)} rows under '{head.text}'"
        totals = {
            "Net": [*head.all(lambda n: "amount" in n.classes)],
            "Cost": [*head.all(lambda n: "data-cost" in n.attributes)],
            "Luck": [*page.all(lambda n: "data-luck" in n.attributes)],
        }
        columns = [dict(zip((h.text for h in headings), row, strict=True)) for row in rows]
        for name, said in totals.items():
            # A tournament whose winnings are unknown is in no total, and nor is its cost.
            cells = [row[name] for row in columns if said and row["Net"].text != "–"]
            self.compared[f"total {name.lower()}"] += bool(said)
            if total(cells) != total(said):
                yield f"has rows whose {name} is {total(cells)}, and not {total(said)}"

    def _opens_as_cited(self, address):
        page, words = self.page(address), parse_qs(urlsplit(address).query)
        if not address.startswith("/hand/"):
            return
        (script,) = page.all(lambda n: n.attributes.get("type") == "application/json")
        data = json.loads(script.children[0])
        is_at_action = "action" in words or is_of_action(words)
        if is_at_action and "action" not in data["frames"][data["step"]]:
            yield "does not open at an action"
        is_cited = is_at_action or "finding" in words or "audit" in words.get("list", ())
        self.compared["citation"] += is_cited
        if is_cited and not any(page.all(lambda n: "cited" in n.classes)):
            yield "does not say why it was cited"


def crawl(app, each, within="/", starts=("/",)):
    """No figure may move meanwhile, so the user's hands are judged first."""
    judge_backlog(View(app.room.database).narrowed(hero=True))
    return Crawl(app, each, within).run(*starts)


if __name__ == "__main__":
    folder, each, within, *starts = [*sys.argv[1:], *["3", "/"][len(sys.argv) - 2 :]]
    with visiting(Path(folder)) as visitor:
        done = crawl(visitor, int(each), within, starts or ["/"])
    print(*done.differences, dict(done.compared), sorted(done.paths), sep="\n")
    sys.exit(bool(done.differences))
