"""Answers from earlier responses, so that a second run need not ask the site again."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.http import errors
from rubberneck.downloader.middlewares.cache_file import CacheFile, Entry
from rubberneck.downloader.middlewares.redirect import Hops
from rubberneck.errors import UsageError
from rubberneck.model import Headers, Mark, Request, Response
from rubberneck.model.component import Stream
from rubberneck.web import urls

# With the 5xx, these tell of one attempt and not of the page.
_PASSING = {206, 304, 401, 403, 407, 408, 425, 429}
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Fresh(Mark):
    """The site must be asked, since its answer may have changed. A `secret` answer is not kept either."""

    secret: bool = False


@dataclass(frozen=True)
class Revalidating(Mark):
    """The request's conditions are the cache's own, so a 304 is for the cache to answer."""


class CacheDownloaderMiddleware(DownloaderMiddleware):
    """Reuses a response for `max_age` seconds, then revalidates it. `offline` reuses any, and never downloads.

    `encoding` is the downloader's, so that a change to it applies to cached pages too. A response that `rejects`
    is true of is neither kept nor reused. `max_age_for` may give a request another age, and `off` passes the cache by.
    `identity` gives a text for whoever makes a request, and an entry serves only the one that fetched it.

    It notes these facts: `cache_keys`, for `expire`, and for a page that the site was not asked about, `cached_at`.
    """

    position = 900

    def __init__(
        self,
        *,
        path: str | Path = ".rubberneck/cache.db",
        max_age: float | Literal["off"] = 86400,
        max_age_for: Callable[[Request], float | Literal["off"] | None] = lambda request: None,
        offline: bool = False,
        encoding: str | None = None,
        rejects: Callable[[Request, Response], bool] = lambda request, response: False,
        identity: Callable[[Request], str] = lambda request: "",
    ) -> None:
        if max_age != "off" and not (isinstance(max_age, int | float) and max_age >= 0):
            raise UsageError(f"the cache's max_age must be a number of seconds, not {max_age!r}")
        self._path = Path(path)
        self._max_age = max_age
        self._max_age_for = max_age_for
        self._offline = offline
        self._encoding = encoding
        self._rejects = rejects
        self._identity = identity

    def open(self) -> None:
        self._file = CacheFile(self._path)

    def close(self) -> None:
        self._file.close()

    def process_input(self, request: Request) -> Request:
        if self._offline or request.method != "GET" or _wants_news(request) or self._age(request) == "off":
            return request
        entry = next(filter(None, map(self._file.entry, self._keys(request))), None)
        if entry is None or self._is_young(entry, request) or not (200 <= entry.status < 300 and _fits(entry, request)):
            return request
        conditions = {ask: entry.headers[name] for name, ask in _CONDITIONS.items() if name in entry.headers}
        if not conditions or any(ask in request.headers for ask in _CONDITIONS.values()):
            return request
        return request.with_headers(conditions).with_trail(Revalidating())

    def process_output(self, request: Request, output: Stream) -> Stream:
        if self._age(request) == "off" and not self._offline:
            return output
        keys = self._keys(request)
        found = None
        if self._offline or not _wants_news(request):
            found = next(filter(None, map(self._file.read, keys)), None)
        if found and not _fits(found[0], request):
            found = None
        if found and (self._offline or self._is_reusable(found[0], request)):
            response = self._replay(request, *found)
            if self._offline or not self._rejects(request, response):
                if response.ok and request.role != "file":
                    response.facts["cached_at"] = max(found[0].checked_at, found[0].fetched_at)
                return [response]
        if self._offline:
            raise errors.error_for(errors.NOT_CACHED)
        if (fresh := Fresh.of(request)) and fresh.secret:
            return output
        own = keys[0]
        return (self._learn(request, own, found, value) if isinstance(value, Response) else value for value in output)

    def _keys(self, request: Request) -> list[bytes]:
        """The key of the request's own entry, and then the one that it had in format 1, if such an entry may serve."""
        identity = self._identity(request)
        plain = _request_hash(request)
        own = blake2b(plain + ascii(identity).encode(), digest_size=20, key=self._file.salt).digest()
        return [own, plain] if self._offline or not identity else [own]

    def _chain_of_keys(self, request: Request) -> list[str]:
        """With those of the redirects that led here, since the fault may be in one of them."""
        hops = Hops.of(request)
        earlier = [hops.first, *(request.replace(url=url) for url in hops.visited[1:])] if hops else []
        return [key.hex() for hop in (*earlier, request) for key in self._keys(hop)]

    def _age(self, request: Request) -> float | Literal["off"]:
        return self._max_age if (own := self._max_age_for(request)) is None else own

    def _is_young(self, entry: Entry, request: Request) -> bool:
        return (age := self._age(request)) != "off" and 0 <= time.time() - entry.checked_at < age

    def _is_reusable(self, entry: Entry, request: Request) -> bool:
        # A hop that sets a cookie and sends the visitor back leads to wherever that visitor came from.
        is_gate = entry.status in (302, 303, 307) and "set-cookie" in entry.headers and Hops.of(request)
        return self._is_young(entry, request) and not is_gate

    def _learn(self, request: Request, key: bytes, found: tuple[Entry, bytes] | None, response: Response) -> Response:
        if response.status == 304 and Revalidating.of(request):
            if found is None:
                raise errors.error_for(errors.NOT_CACHED, "it was removed while being revalidated", transient=True)
            entry, body = found
            validators = {name: response.headers[name] for name in _CONDITIONS if name in response.headers}
            entry = entry._replace(headers=entry.headers.merged(validators), checked_at=time.time())
            self._file.write(key, entry, body)
            return self._replay(request, entry, body, response.headers.get_all("set-cookie"))
        response.facts["cache_keys"] = self._chain_of_keys(request)
        is_unsaved = response.ok and request.save_to is not None and response.saved is None
        if response.status < 500 and not (
            response.status in _PASSING or is_unsaved or self._rejects(request, response)
        ):
            self._file.write(key, self._describe(request, response), response.body)
        return response

    def _describe(self, request: Request, response: Response) -> Entry:
        return Entry(
            status=response.status,
            headers=response.headers,
            fetched_at=response.fetched_at,
            checked_at=time.time(),
            private=response.private,
            public_only=request.public_only,
            unread=not response.body and request.leaves_out(response.content_type),
            url=None if response.url == _address(request) else response.url,
            encoding=None if response.forced_encoding == self._encoding else response.forced_encoding,
            saved=response.saved,
            saved_bytes=_size(response.saved) if response.saved else None,
        )

    def _replay(self, request: Request, entry: Entry, body: bytes, new_cookies: list[str] | None = None) -> Response:
        # An old cookie may fill a gap, but must not replace one that the run has, such as that of a fresh login.
        held = {_name(pair) for pair in request.headers.get("cookie", "").split(";")}
        pairs = [pair for pair in entry.headers.pairs if pair[0].lower() != "set-cookie" or _name(pair[1]) not in held]
        return Response(
            entry.url or _address(request),
            entry.status,
            body,
            Headers(pairs + [("Set-Cookie", line) for line in new_cookies or ()]),
            request,
            private=entry.private,
            saved=entry.saved,
            forced_encoding=entry.encoding or self._encoding,
            fetched_at=entry.fetched_at,
            facts={"cache_keys": self._chain_of_keys(request)},
        )


def expire(path: Path, keys: Iterable[str]) -> None:
    """Have the site asked for these in full next time. They stay, for use offline."""
    with closing(CacheFile(path)) as file:
        for key in map(bytes.fromhex, keys):
            if found := file.read(key):
                entry, body = found
                headers = entry.headers.merged(dict.fromkeys(_CONDITIONS))
                file.write(key, entry._replace(headers=headers, checked_at=0), body)


def _request_hash(request: Request) -> bytes:
    """A hash, as URLs and bodies may hold secrets. To a page's scripts, the fragment matters too."""
    render: tuple[object, ...] | None = None
    if how := request.render:
        # Left out if they are unset, so that pages cached before these options existed are still found.
        render = (how.wait_for, how.click, how.scroll, *filter(None, (how.variant, how.capture, how.pager)))
    url = request.url if render else request.url.partition("#")[0]
    # A form that is sent again and again is told apart only by its purpose, as when a site counts pages itself.
    purpose = "" if request.method == "GET" else request.purpose
    head = ascii((request.method, url, render, request.save_to, purpose))
    return blake2b(head.encode() + request.body, digest_size=20).digest()


def _wants_news(request: Request) -> bool:
    """Whether the point of this request is that the answer may have changed."""
    hops = Hops.of(request)
    return bool(Fresh.of(request) or (hops and request.url in hops.visited))


def _fits(entry: Entry, request: Request) -> bool:
    if entry.unread and not request.leaves_out(entry.headers.get("content-type", "")):
        return False
    if request.public_only and entry.private and not entry.public_only:
        return False  # the downloader's guard decides
    return entry.saved is None or (entry.saved_bytes is not None and _size(entry.saved) == entry.saved_bytes)


def _address(request: Request) -> str:
    try:
        return urls.split(request.url).href
    except urls.BadUrl:  # a downloader of the user's may know other schemes
        return request.url


def _name(cookie: str) -> str:
    return cookie.partition("=")[0].strip()


def _size(path: str) -> int | None:
    try:
        return Path(path).stat().st_size
    except OSError:
        return None
