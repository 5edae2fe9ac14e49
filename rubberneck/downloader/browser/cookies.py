"""Lends the run's cookies to one page, and takes back those that it sets."""

from contextlib import suppress
from email.utils import formatdate
from typing import Any

from rubberneck.downloader.middlewares.cookies import SetCookies
from rubberneck.model import Request, Response
from rubberneck.web import urls


class Cookies:
    """A Cookie header has no attributes, so each of its cookies is lent for the whole host."""

    def __init__(self, request: Request, response: Response) -> None:
        self._url = urls.split(response.url)
        self._is_login = request.is_prerequisite
        self._unreported = {self._url.hostname: response.headers.get_all("set-cookie")}
        served = dict(_split(line.partition(";")[0]) for line in response.headers.get_all("set-cookie"))
        sent = [_split(pair) for pair in request.headers.get("cookie", "").split(";") if pair.strip()]
        # Of two with one name, the first has the longer path.
        self._lent = {name: value for name, value in reversed(sent) if name not in served}
        self._known = {self._url.hostname: self._lent | served}  # what the run has of each host's
        self._refused: dict[str, str] = {}  # by Chromium, so they are added to each request by hand

    async def lend(self, context: Any) -> None:
        from playwright.async_api import Error

        for name, value in self._lent.items():
            with suppress(Error):
                await context.add_cookies([{"name": name, "value": value, "url": f"{self._url.origin}/"}])
        if self._lent:
            taken = {cookie["name"] for cookie in await context.cookies()}
            self._refused = {name: self._lent.pop(name) for name in self._lent.keys() - taken}
            for name in self._refused:
                del self._known[self._url.hostname][name]

    def header(self, chromiums: str, *, same_origin: bool) -> str:
        """The Cookie header of a subrequest. A lent cookie stays with its origin, and yields to a newer namesake."""
        pairs = [_split(pair) for pair in chromiums.split(";") if pair.strip()]
        kept = [(name, value) for name, value in pairs if self._lent.get(name) != value]
        if same_origin:
            names = {name for name, _ in kept}
            kept += [pair for pair in (*pairs, *self._refused.items()) if pair[0] not in names]
        return "; ".join(f"{name}={value}" if name else value for name, value in kept)

    def receive(self, response: Response) -> None:
        """For a response that Chromium never gets."""
        self._unreported.setdefault(urls.split(response.url).hostname, []).extend(
            response.headers.get_all("set-cookie")
        )

    async def changes(self, context: Any, url: str) -> tuple[list[str], list[SetCookies]]:
        """What was set or removed since the last call: Set-Cookie lines for this URL, and events for other hosts.

        Those are the first page's host, or after a login all that there are.
        """
        held, last = await context.cookies(), urls.split(url)
        others = {cookie["domain"].lstrip(".") for cookie in held} if self._is_login else set()
        origins = {host.strip("[]"): f"https://{host}" for host in others}
        origins |= {one.hostname: one.origin for one in (self._url, last)}
        lines = {host: self._lines(host, held) for host in origins}
        own = lines.pop(last.hostname)
        return own, [SetCookies(url=f"{origins[host]}/", lines=found) for host, found in lines.items() if found]

    def _lines(self, host: str, held: list[dict[str, Any]]) -> list[str]:
        own = [cookie for cookie in held if _applies(cookie["domain"], host)]
        known, now = self._known.get(host, {}), {cookie["name"]: cookie["value"] for cookie in own}
        lines = [_line(cookie) for cookie in own if known.get(cookie["name"]) != cookie["value"]]
        lines += [f"{name}=; Path=/; Max-Age=0" for name in (known.keys() & self._lent) - now.keys()]
        self._known[host] = now
        # Header text stands for bytes.
        return self._unreported.pop(host, []) + [line.encode("utf-8", "replace").decode("latin-1") for line in lines]


def _applies(domain: str, hostname: str) -> bool:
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
