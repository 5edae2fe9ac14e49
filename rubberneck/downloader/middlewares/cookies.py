"""Keeps cookies, as a browser does."""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.middlewares.cookie_file import read_cookie_file
from rubberneck.downloader.middlewares.redirect import Hops
from rubberneck.model import EngineEvent, Mark, Note, Request, Response
from rubberneck.model.component import Context, Stream
from rubberneck.web import urls
from rubberneck.web.http import cookies

_MOST_PER_DOMAIN = 180
_FILLED = "cookie file"


@dataclass(frozen=True)
class Anonymous(Mark):
    """The request is sent without the jar's cookies. The redirects after it get them."""


@dataclass(frozen=True, kw_only=True)
class SetCookies(EngineEvent):
    """Set-Cookie lines that a browser got from another host than its response's."""

    url: str
    lines: list[str]


def with_cookies(request: Request, header: str) -> Request:
    """Add to a request's Cookie header. The names that it has already win."""
    own = request.headers.get("cookie")
    return request.with_headers({"Cookie": cookies.joined(own, header) if own else header})


class CookiesDownloaderMiddleware(DownloaderMiddleware):
    """Requests with the same `jar` share cookies. They are in the run's state, so they survive a resume.

    Each jar begins with the cookies of `file`, a browser's export.
    """

    position = 700
    _file: Path | None = None

    def __init__(self, *, file: str | Path | None = None) -> None:
        self._file = None if file is None else Path(file)

    def bind(self, context: Context) -> None:
        self._state = context.state
        self._lock = threading.Lock()  # so that a section is filled from the file only once
        self._exported: dict[str, list[cookies.Cookie]] = {}  # by domain
        self._expired: dict[str, list[cookies.Cookie]] = {}  # likewise, until the summary has been told
        if self._file:
            for cookie in read_cookie_file(self._file):
                group = self._expired if cookie.expired(time.time()) else self._exported
                group.setdefault(cookie.domain, []).append(cookie)

    def process_input(self, request: Request) -> Request:
        if Anonymous.of(request) and not Hops.of(request):
            return request
        try:
            kept = self._kept(request, request.url)
        except urls.BadUrl:
            return request
        header = kept and cookies.header(kept, request.url, time.time())
        return with_cookies(request, header) if header else request

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if isinstance(value, SetCookies):
                self._keep(request, Response(value.url, headers=[("Set-Cookie", line) for line in value.lines]))
                continue
            if isinstance(value, Response) and "set-cookie" in value.headers:
                self._keep(request, value)
            yield value
        if self._expired and request.origin:
            yield from self._notes_of_expired(request)

    def _notes_of_expired(self, request: Request) -> Stream:
        for domain in cookies.domains(urls.split(request.url).hostname):
            if names := ", ".join(cookie.name for cookie in self._expired.pop(domain, ())):
                reason = "the cookie file has expired cookies, which were not sent"
                yield Note(
                    kind="notice", id="expired-cookies", reason=reason, url=request.url, example=names, hint="cookies"
                )

    def _kept(self, request: Request, url: str) -> list[cookies.Cookie]:
        """The cookies in the request's jar that may apply to a URL's host."""
        kept: list[cookies.Cookie] = []
        for domain in cookies.domains(urls.split(url).hostname):
            section = _section(request, domain)
            if domain in self._exported:
                self._fill(section, self._exported[domain])
            kept += (cookies.Cookie(*entry) for entry in self._state.read(section).values())
        return kept

    def _fill(self, section: str, exported: list[cookies.Cookie]) -> None:
        """Fill a section from the file, and again if a resume finds a new export.

        This waits for the section's first use, so that other sites' cookies stay out of the store.
        """
        checksum = crc32(ascii(exported).encode())
        with self._lock:
            if self._state.read(_FILLED).get(section) != checksum:
                self._write(section, exported, time.time())
                self._state.write(_FILLED, {section: checksum}, durable=True)

    def _keep(self, request: Request, response: Response) -> None:
        now = time.time()
        kept = self._kept(request, response.url)
        is_plain = urls.split(response.url).scheme == "http"
        by_domain: defaultdict[str, list[cookies.Cookie]] = defaultdict(list)
        for line in response.headers.get_all("set-cookie"):
            if cookie := cookies.parse(line, response.url, now):
                response.cookies[cookie.name] = cookie.value
                if not (is_plain and cookies.needs_https(cookie, kept, now)):
                    by_domain[cookie.domain].append(cookie)
        for domain, given in by_domain.items():
            self._write(_section(request, domain), given, now)

    def _write(self, section: str, given: list[cookies.Cookie], now: float) -> None:
        kept = self._state.read(section)
        changed = {cookie.key: None if cookie.expired(now) else list(cookie) for cookie in given}
        older = [key for key in kept if key not in changed]
        evicted = older[: max(0, len(older) + len(changed) - _MOST_PER_DOMAIN)]
        if news := dict.fromkeys(evicted) | {key: entry for key, entry in changed.items() if kept.get(key) != entry}:
            self._state.write(section, news, durable=True)


def _section(request: Request, domain: str) -> str:
    return f"cookies {domain} {request.jar or ''}"
