"""Whose pages a definition fetches, so that the cache keeps those of each account apart."""

import json
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import Any

from declarative.definition import walk
from declarative.definition.model import Definition, RequestKeys, Settings
from declarative.definition.template import Template
from declarative.spider.requests import header_values
from declarative.spider.route import Route
from declarative.spider.scope import start_addresses
from rubberneck.model import Request


class Identity:
    """Gives a text for all by which a site may know who asks, or an empty one. What a login answers is left out."""

    def __init__(self, settings: Settings, definition: Definition | None = None) -> None:
        self._settings = settings
        self._definition = definition

    def __call__(self, request: Request) -> str:
        settings = self._settings
        # A page's scripts see the browser's language and zone.
        if request.render and (settings.locale or settings.timezone):
            return self._account(request) + json.dumps([settings.locale, settings.timezone])
        return self._account(request)

    def _account(self, request: Request) -> str:
        route = Route.of(request.meta)
        starts = self._definition.start_urls if self._definition else ()
        # Each `for` value or row of a start URL may be another account.
        if route.loops and route.start is not None and route.start < len(starts):
            own = header_values(starts[route.start].request.headers, route.loops)
            return self._of_all_requests + "".join(own.values())
        return self._of_all_requests

    @cached_property
    def _of_all_requests(self) -> str:
        settings = self._settings
        parts: dict[str, Any] = {"auth": settings.auth, "cookies": dict(settings.cookies)}
        parts["headers"] = {name.lower(): value for name, value in settings.headers.items()}
        if settings.cookie_file:
            parts["cookie file"] = "unreadable"
            with suppress(OSError):
                parts["cookie file"] = sha256(settings.cookie_file.read_bytes()).hexdigest()
        if self._definition:
            parts |= _in_requests(self._definition)
        given = {name: part for name, part in parts.items() if part}
        return sha256(json.dumps(given, sort_keys=True).encode()).hexdigest() if given else ""


def _in_requests(definition: Definition) -> dict[str, Any]:
    login = definition.login
    starts = (*definition.start_urls, *definition.lookups.values())
    of_links = walk([keys.headers for keys in walk(definition.pages, RequestKeys)], Template)
    return {
        "login": login and _texts([login.request, login.steps]),
        "passwords": sorted({url.userinfo for url in start_addresses(definition) if url.userinfo}),
        "start headers": sorted(set(_texts([start.request.headers for start in starts]))),
        "link headers": sorted({header.bound_text for header in of_links if header.bound_text != header.text}),
    }


def _texts(part: object) -> list[str]:
    return [template.bound_text for template in walk(part, Template)]
