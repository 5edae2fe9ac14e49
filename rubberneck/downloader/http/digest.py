"""Digest authentication, by RFC 7616. Text here stands for bytes, one Latin-1 character each.

It lies below the middlewares since each answer is for one URL, and a rendered page's own requests need theirs too.
"""

import hashlib
import os
import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from rubberneck.downloader.http import headers
from rubberneck.model import Headers, Request, Response
from rubberneck.web import urls
from rubberneck.web.http import cookies

_HASHES = {"MD5": "md5", "SHA": "sha1", "SHA-256": "sha256", "SHA-512": "sha512", "SHA-512-256": "sha512_256"}
# A scheme's name, or a parameter with its value.
_PART = re.compile(r'([\w-]++)(?:\s*+(=)\s*+(?:"((?>(?:[^"\\]++|\\.)*))"|([^\s,]*+)))?')


class Challenge:
    def __init__(self, given: dict[str, str]) -> None:
        self._given = given
        algorithm = given.get("algorithm", "MD5").upper()
        self._hash = _HASHES.get(algorithm.removesuffix("-SESS"), "")
        self._is_session = algorithm.endswith("-SESS")
        self._uses = count(1)

    @property
    def is_usable(self) -> bool:
        return bool(self._hash) and "nonce" in self._given

    def answer(self, request: Request, user: str, password: str) -> str:
        """The Authorization header."""
        given, target = self._given, urls.split(request.url).target
        realm, nonce = given.get("realm", ""), given["nonce"]
        number, own_nonce = f"{next(self._uses):08x}", os.urandom(8).hex()
        qop = min(given.get("qop", "").replace(",", " ").split(), default="")  # `auth` before `auth-int`
        secret = self._digest(user, realm, password)
        if self._is_session:
            secret = self._digest(secret, nonce, own_nonce)
        body = [self._digest(request.body.decode("latin-1"))] if qop == "auth-int" else []
        counted = [number, own_nonce, qop] if qop else []
        proof = self._digest(secret, nonce, *counted, self._digest(request.method, target, *body))
        quoted = {"username": user, "realm": realm, "nonce": nonce, "uri": target, "response": proof}
        quoted |= {"opaque": given["opaque"]} if "opaque" in given else {}
        parts = ['{}="{}"'.format(name, re.sub(r'["\\]', r"\\\g<0>", value)) for name, value in quoted.items()]
        parts += [f"algorithm={given['algorithm']}"] if "algorithm" in given else []
        parts += [f"qop={qop}", f"nc={number}", f'cnonce="{own_nonce}"'] if qop else []
        return f"Digest {', '.join(parts)}"

    def _digest(self, *parts: str) -> str:
        return hashlib.new(self._hash, ":".join(parts).encode("latin-1"), usedforsecurity=False).hexdigest()


class DigestAuth:
    """Sends a request's Basic credentials in the form that its server asks for. Threads may share it."""

    def __init__(self, send: Callable[[Request], Response]) -> None:
        self._send = send
        self._accepted: dict[str, Challenge] = {}  # by origin, so that later requests need no second exchange

    def fetch(self, request: Request) -> Response:
        if not (login := _login(request)):
            return self._send(request)
        known = self._accepted.get(request.origin)
        first = self._send(_signed(request, known, login))
        if first.status != 401 or not ((asked := _challenge(first.headers)) or known):
            return first
        # Some servers tie their nonce to a cookie.
        lines = first.headers.get_all("set-cookie")
        if lines:
            new = "; ".join(line.partition(";")[0] for line in lines)
            request = request.with_headers({"Cookie": cookies.joined(new, request.headers.get("cookie", ""))})
        second = self._send(_signed(request, asked, login))
        if asked and second.status != 401:
            self._accepted[request.origin] = asked
        return second.replace(headers=[*(("Set-Cookie", line) for line in lines), *second.headers.pairs])


def _signed(request: Request, challenge: Challenge | None, login: tuple[str, str]) -> Request:
    return request.with_headers({"Authorization": challenge.answer(request, *login)}) if challenge else request


def _login(request: Request) -> tuple[str, str] | None:
    header = request.headers.get("authorization")
    with suppress(ValueError):  # a bad URL, or not base64
        if header is None and "@" in request.url and (userinfo := urls.split(request.url).userinfo):
            header = headers.basic(*userinfo)
        if isinstance(header, str) and header.startswith("Basic "):
            user, _, password = b64decode(header.removeprefix("Basic ")).decode("latin-1").partition(":")
            return user, password
    return None


def _challenge(sent: Headers) -> Challenge | None:
    """The first that can be answered, as a server lists its favourite first."""
    offers: list[tuple[str, dict[str, str]]] = []
    for name, equals, quoted, bare in _PART.findall(sent.get("www-authenticate", "")):
        if not equals:
            offers.append((name.lower(), {}))
        elif offers:
            offers[-1][1][name.lower()] = re.sub(r"\\(.)", r"\1", quoted) or bare
    challenges = (Challenge(given) for scheme, given in offers if scheme == "digest")
    return next((one for one in challenges if one.is_usable), None)
