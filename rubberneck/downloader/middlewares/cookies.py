"""Keeps cookies, as a browser does."""

import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.middlewares.redirect import Hops
from rubberneck.model import Mark, Request, Response
from rubberneck.model.component import Context, Stream
from rubberneck.web import cookies, urls

_MOST_PER_DOMAIN = 180


@dataclass(frozen=True)
class Anonymous(Mark):
    """The request is sent without the jar's cookies. The redirects after it get them."""


def with_cookies(request: Request, header: str) -> Request:
    """Add to a request's Cookie header. The names that it has already win."""
    if own := request.headers.get("cookie"):
        names = {pair.partition("=")[0].strip() for pair in own.split(";")}
        header = "; ".join([own, *(pair for pair in header.split("; ") if pair.partition("=")[0] not in names)])
    return request.with_headers({"Cookie": header})


class CookiesDownloaderMiddleware(DownloaderMiddleware):
    """Requests with the same `jar` share cookies. They are in the run's state, so they survive a resume."""

    position = 700

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_input(self, request: Request) -> Request:
        if Anonymous.of(request) and not Hops.of(request):
            return request
        try:
            domains = cookies.domains(urls.split(request.url).hostname)
        except urls.BadUrl:
            return request
        kept = [entry for domain in domains for entry in self._state.read(_section(request, domain)).values()]
        header = kept and cookies.header((cookies.Cookie(*entry) for entry in kept), request.url, time.time())
        return with_cookies(request, header) if header else request

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if isinstance(value, Response) and "set-cookie" in value.headers:
                self._keep(request, value)
            yield value

    def _keep(self, request: Request, response: Response) -> None:
        now = time.time()
        changes: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for line in response.headers.get_all("set-cookie"):
            if cookie := cookies.parse(line, response.url, now):
                changes[cookie.domain][cookie.key] = None if cookie.expired(now) else list(cookie)
                response.cookies[cookie.name] = cookie.value
        for domain, changed in changes.items():
            kept = self._state.read(section := _section(request, domain))
            older = [key for key in kept if key not in changed]
            evicted = older[: max(0, len(older) + len(changed) - _MOST_PER_DOMAIN)]
            if news := {key: entry for key, entry in changed.items() if kept.get(key) != entry}:
                self._state.write(section, dict.fromkeys(evicted) | news, durable=True)


def _section(request: Request, domain: str) -> str:
    return f"cookies {domain} {request.jar or ''}"
