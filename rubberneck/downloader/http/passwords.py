"""Sends a password in the form that its server asks for. Text here stands for bytes, one Latin-1 character each.

It lies below the middlewares since each answer is for one URL, and a rendered page's own requests need theirs too.
"""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from rubberneck.downloader.http import headers
from rubberneck.downloader.http.digest import Challenge
from rubberneck.model import Headers, Mark, Request, Response
from rubberneck.web import urls
from rubberneck.web.http import addresses, cookies

# A scheme's name, or a parameter with its value.
_PART = re.compile(r'([\w-]++)(?:\s*+(=)\s*+(?:"((?>(?:[^"\\]++|\\.)*))"|([^\s,]*+)))?')

# How a password is sent. With None, it is not.
_Scheme: TypeAlias = Challenge | Literal["basic"] | None


@dataclass(frozen=True)
class AwaitsChallenge(Mark):
    """Where others could read it, the request's Basic `Authorization` is sent only once the server has asked."""


class PasswordAuth:
    """Answers Basic and Digest challenges, with a request's Basic credentials. Threads may share it."""

    def __init__(self, send: Callable[[Request], Response]) -> None:
        self._send = send
        self._accepted: dict[str, _Scheme] = {}  # by origin, so that later requests need no second exchange

    def fetch(self, request: Request) -> Response:
        if not (login := _login(request)):
            return self._send(request)
        unasked: _Scheme = None if _must_wait(request) else "basic"
        tried = self._accepted.get(request.origin, unasked)
        first = self._send(_signed(request, tried, login))
        if first.status != 401:
            return first
        asked = _asked_for(first.headers) or unasked
        if asked in (None, tried):
            return first
        # Some servers tie their nonce to a cookie.
        lines = first.headers.get_all("set-cookie")
        if lines:
            new = "; ".join(line.partition(";")[0] for line in lines)
            request = request.with_headers({"Cookie": cookies.joined(new, request.headers.get("cookie", ""))})
        second = self._send(_signed(request, asked, login))
        # Digest stays the first choice, where a server wants it for some of its pages.
        if second.status != 401 and (isinstance(asked, Challenge) or tried is None):
            self._accepted[request.origin] = asked
        return second.replace(headers=[*(("Set-Cookie", line) for line in lines), *second.headers.pairs])


def _must_wait(request: Request) -> bool:
    if not request.origin.startswith("http:") or addresses.is_loopback(urls.split(request.url).hostname):
        return False
    return "authorization" not in request.headers or AwaitsChallenge.of(request) is not None


def _signed(request: Request, scheme: _Scheme, login: tuple[str, str]) -> Request:
    if scheme is None:
        return request.replace(url=urls.split(request.url).href).with_headers({"Authorization": None})
    if isinstance(scheme, Challenge):
        return request.with_headers({"Authorization": scheme.answer(request, *login)})
    return request


def _login(request: Request) -> tuple[str, str] | None:
    header = request.headers.get("authorization")
    with suppress(ValueError):  # a bad URL, or not base64
        if header is None and "@" in request.url and (userinfo := urls.split(request.url).userinfo):
            header = headers.basic(*userinfo)
        if isinstance(header, str) and header.startswith("Basic "):
            user, _, password = b64decode(header.removeprefix("Basic ")).decode("latin-1").partition(":")
            return user, password
    return None


def _asked_for(sent: Headers) -> _Scheme:
    """The first usable Digest challenge, as a server lists its favourite first. Else Basic, if it is offered."""
    offers: list[tuple[str, dict[str, str]]] = []
    for name, equals, quoted, bare in _PART.findall(sent.get("www-authenticate", "")):
        if not equals:
            offers.append((name.lower(), {}))
        elif offers:
            offers[-1][1][name.lower()] = re.sub(r"\\(.)", r"\1", quoted) or bare
    for scheme, given in offers:
        if scheme == "digest" and Challenge(given).is_usable:
            return Challenge(given)
    return "basic" if "basic" in dict(offers) else None
