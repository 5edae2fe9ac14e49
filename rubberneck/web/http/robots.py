"""robots.txt by RFC 9309.

protego is not used: it ranks rules by their length after escaping, so `/*?` outranks `/api`, takes `%3F` for `?`,
and applies the rules for `rubber` to `rubberneck`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from rubberneck.web import encoding, urls

MAX_BYTES = 500 * 1024

# Common misspellings and a missing colon are read as their authors meant them.
_RECORD = re.compile(
    r"\s*+(?:(?P<agent>user[ _-]?agent)|(?P<allow>allow)|(?P<disallow>dis{1,2}al{1,2}[oa]w|diasllow)|"
    r"(?P<delay>crawl[ _-]?delay)|(?P<sitemap>site-?maps?))(?=\s*+:|\s++\S++\s*+$)",
    re.IGNORECASE | re.ASCII,
)
_TOKEN = re.compile(r"\*(?!\S)|[\w-]*+", re.ASCII)
_COMPATIBLE = re.compile(r"compatible;\s*+([\w-]++)", re.IGNORECASE | re.ASCII)
_SECONDS = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")
_RESPELLED = re.compile(r"%[0-9a-fA-F]{2}|[^\w.~/?:@!&()+,;=\[\]-]", re.ASCII)
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)


class _Rule(NamedTuple):
    """The pieces of a pattern around its stars. `end` is the last one, if `$` follows it."""

    length: int
    allows: bool
    start: str
    middle: tuple[str, ...]
    end: str


@dataclass
class _Group:
    delays: dict[str, float | None] = field(default_factory=dict)  # by the agents that it names
    rules: list[tuple[str, bool]] = field(default_factory=list)


class Robots:
    """What one robots.txt asks of one crawler. `delay` is its Crawl-delay in seconds, however long."""

    def __init__(self, body: bytes, user_agent: str) -> None:
        groups = _groups(body)
        named = {agent for group in groups for agent in group.delays}
        agent = next((name for name in _names(user_agent) if name in named), "*")
        groups = [group for group in groups if agent in group.delays]
        delays = [group.delays[agent] for group in groups]
        self.delay = max((delay for delay in delays if delay is not None), default=None)
        rules = {_rule(pattern, allows) for group in groups for pattern, allows in group.rules if pattern}
        self._rules = sorted(rules, reverse=True)
        self._suspects = tuple({rule.start for rule in rules if not rule.allows})

    def allows(self, url: str) -> bool:
        """Whether this absolute URL may be fetched. The longest rule that matches decides, and `Allow` wins a tie."""
        if not self._suspects:
            return True
        target = _spelled(urls.split(url).target) + "$"
        if not target.startswith(self._suspects) or target == "/robots.txt$":
            return True
        for _, allows, start, middle, end in self._rules:
            if target.startswith(start) and _rest_matches(target, len(start), middle, end):
                return allows
        return True


def sitemaps(body: bytes) -> list[str]:
    """The values of the Sitemap lines."""
    return [value for kind, value in _records(body) if kind == "sitemap" and value]


def _records(body: bytes) -> Iterator[tuple[str | None, str]]:
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        body = encoding.decode(body).text.encode()
    # Servers cut the BOM short too.
    for line in body.removeprefix(b"\xef").removeprefix(b"\xbb").removeprefix(b"\xbf").splitlines():
        text = line.partition(b"#")[0].decode("utf-8", "surrogateescape")
        if record := _RECORD.match(text):
            yield record.lastgroup, text[record.end() :].lstrip().removeprefix(":").strip(" \t\f\v")


def _groups(body: bytes) -> list[_Group]:
    if len(body) > MAX_BYTES:  # half a rule would say more than the whole of it
        body = body[: max(body.rfind(b"\n", 0, MAX_BYTES + 1), body.rfind(b"\r", 0, MAX_BYTES + 1), 0)]
    groups = [_Group()]
    undelayed: list[str] = []
    for kind, value in _records(body):
        if kind == "agent":
            if groups[-1].rules or len(groups) == 1:
                groups.append(_Group())
                undelayed.clear()
            undelayed.append(_token(value))
            groups[-1].delays.setdefault(undelayed[-1], None)
        elif kind in ("allow", "disallow"):
            groups[-1].rules.append((value, kind == "allow"))
        elif kind == "delay" and (seconds := _SECONDS.match(value.replace(",", "."))):
            # Crawl-delay does not end a group, but is not meant for the agents named after it.
            groups[-1].delays.update(dict.fromkeys(undelayed, min(float(seconds[0]), 1e9)))
            undelayed.clear()
    return groups


def _names(user_agent: str) -> list[str]:
    """The product tokens of a User-Agent header: `Mozilla/5.0 (compatible; Name/1.0)` answers to Name first."""
    products = [*_COMPATIBLE.findall(user_agent), user_agent.strip()]
    return [token for token in map(_token, products) if token]


def _token(text: str) -> str:
    match = _TOKEN.match(text)
    return match[0].lower() if match else ""


def _rule(pattern: str, allows: bool) -> _Rule:
    pieces = [_spelled(piece) for piece in pattern.removesuffix("$").split("*")]
    if pattern.endswith("$"):
        pieces[-1] += "$"
    length = len("*".join(pieces))
    end = pieces.pop() if len(pieces) > 1 and pattern.endswith("$") else ""
    return _Rule(length, allows, pieces[0], tuple(filter(None, pieces[1:])), end)


def _rest_matches(target: str, place: int, middle: tuple[str, ...], end: str) -> bool:
    """Whether the pieces follow in order. Each is taken at its first place, so unlike a regex it never retries."""
    for piece in middle:
        if (place := target.find(piece, place)) < 0:
            return False
        place += len(piece)
    return target.endswith(end, place)


def _spelled(text: str) -> str:
    """One spelling for rules and URLs. `$` is escaped in it, which frees it to mark the end."""
    return _RESPELLED.sub(_respell, text)


def _respell(match: re.Match[str]) -> str:
    if len(match[0]) == 1:
        return quote(match[0], safe="", errors="surrogateescape")
    character = chr(int(match[0][1:], 16))
    return character if _UNRESERVED.match(character) else match[0].upper()
