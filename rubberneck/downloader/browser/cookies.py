"""Lends the run's cookies to one page, and takes back those that it sets."""

from contextlib import suppress
from email.utils import formatdate
from typing import Any

from rubberneck.model import Request, Response
from rubberneck.web import urls


class Cookies:
    """A Cookie header has no attributes, so each of its cookies is lent for the whole host."""

    def __init__(self, request: Request, response: Response) -> None:
        self._url = urls.split(response.url)
        self._served = dict(_split(line.partition(";")[0]) for line in response.headers.get_all("set-cookie"))
        sent = [_split(pair) for pair in request.headers.get("cookie", "").split(";") if pair.strip()]
        # Of two with one name, the first has the longer path.
        self._lent = {name: value for name, value in reversed(sent) if name not in self._served}
        self._refused: dict[str, str] = {}  # by Chromium, so they are added to each request by hand

    async def lend(self, context: Any) -> None:
        from playwright.async_api import Error

        for name, value in self._lent.items():
            with suppress(Error):
                await context.add_cookies([{"name": name, "value": value, "url": f"{self._url.origin}/"}])
        if self._lent:
            taken = {cookie["name"] for cookie in await context.cookies()}
            self._refused = {name: self._lent.pop(name) for name in self._lent.keys() - taken}

    def header(self, chromiums: str, *, same_origin: bool) -> str:
        """The Cookie header of a subrequest. A lent cookie stays with its origin, and yields to a newer namesake."""
        pairs = [_split(pair) for pair in chromiums.split(";") if pair.strip()]
        kept = [(name, value) for name, value in pairs if self._lent.get(name) != value]
        if same_origin:
            names = {name for name, _ in kept}
            kept += [pair for pair in (*pairs, *self._refused.items()) if pair[0] not in names]
        return "; ".join(f"{name}={value}" if name else value for name, value in kept)

    async def changes(self, context: Any) -> list[tuple[str, str]]:
        """Set-Cookie headers for what was set or removed on the page's host, beyond what its own response did."""
        own = [cookie for cookie in await context.cookies() if self._applies(cookie["domain"])]
        known = self._lent | self._served
        lines = [_line(cookie) for cookie in own if known.get(cookie["name"]) != cookie["value"]]
        lines += [f"{name}=; Path=/; Max-Age=0" for name in self._lent.keys() - {cookie["name"] for cookie in own}]
        # Header text stands for bytes.
        return [("Set-Cookie", line.encode("utf-8", "replace").decode("latin-1")) for line in lines]

    def _applies(self, domain: str) -> bool:
        hostname = self._url.hostname
        return f".{hostname}".endswith(domain) if domain.startswith(".") else domain.strip("[]") == hostname


def _split(pair: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    return (name.strip(), value.strip()) if equals else ("", name.strip())


def _line(cookie: dict[str, Any]) -> str:
    parts = [f"{cookie['name']}={cookie['value']}", f"Path={cookie['path']}"]
    if cookie["domain"].startswith("."):
        parts.append(f"Domain={cookie['domain'][1:]}")
    if cookie["expires"] > 0:
        parts.append(f"Expires={formatdate(cookie['expires'], usegmt=True)}")
    if cookie["secure"]:
        parts.append("Secure")
    return "; ".join(parts)
