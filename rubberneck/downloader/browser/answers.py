"""The answers to a page's own XHR and `fetch` requests."""

import re
from dataclasses import dataclass
from hashlib import blake2b

from rubberneck.errors import RequestError
from rubberneck.model import Request, Response
from rubberneck.web import regexes

_MOST_LISTED = 30
_BEGINS_AS_JSON = re.compile(rb"\s*+[\[{]")


@dataclass(slots=True)
class _Wanted:
    request: Request
    response: Response | None = None
    is_open: bool = True


class Answers:
    """`captured` counts those that match `capture`. `failures` has the site's requests that failed, by address.

    `open_calls` has the addresses of those that are not answered yet.
    """

    def __init__(self, capture: str | None, host: str) -> None:
        self.json_urls: dict[str, None] = {}
        self.failures: dict[str, RequestError] = {}
        self.open_calls: dict[str, str] = {}
        self.captured = 0
        self._pattern = None if capture is None else re.compile(capture)
        self._hosts = {host}  # that have answered, unlike a tracker that is always refused
        self._wanted: dict[str, _Wanted] = {}  # by the browser's id, which a redirect keeps
        self._seen: set[bytes] = set()

    @property
    def is_awaited(self) -> bool:
        return any(wanted.is_open for wanted in self._wanted.values())

    def asked(self, key: str, request: Request) -> None:
        if request.host in self._hosts:
            self.open_calls[key] = request.url
        if key in self._wanted or self._matches(request.url):
            self._wanted[key] = _Wanted(request)

    def answered(self, key: str, request: Request, answer: Response | RequestError) -> None:
        url = request.url
        self.open_calls.pop(key, None)
        wanted = self._wanted.get(key)
        if wanted:
            wanted.is_open = False
        if isinstance(answer, Response) and (answer.status < 400 or answer.status in (404, 410)):
            self._hosts.add(request.host)
            self.failures.pop(url, None)
            if answer.ok and ("json" in answer.content_type or _BEGINS_AS_JSON.match(answer.body)) and answer.body:
                if len(self.json_urls) < _MOST_LISTED:
                    self.json_urls[url if request.method == "GET" else f"{request.method} {url}"] = None
                if wanted and self._is_new(request, answer):
                    wanted.response = answer
                    self.captured += 1
        elif wanted or request.host in self._hosts:
            if isinstance(answer, Response):
                answer = RequestError(
                    f"HTTP {answer.status}", id="http-status", transient=answer.status >= 500 or answer.status == 429
                )
            reason = f"a rendered page's own request failed: {answer.reason}"
            self.failures[url] = RequestError(
                reason, url, id="page-request-failed", hint=answer.hint, transient=answer.transient
            )

    def take(self) -> list[Response]:
        """Give the answers captured since the last call, in the order asked for. Raises if one of them failed."""
        self.raise_if_failed()
        responses = [wanted.response for wanted in self._wanted.values() if wanted.response]
        self._wanted = {}
        return responses

    def raise_if_failed(self) -> None:
        for wanted in self._wanted.values():
            if error := self.failures.get(wanted.request.url):
                raise error

    def none_came(self) -> RequestError:
        listed = f"the page's JSON came from {' , '.join(self.json_urls)}" if self.json_urls else "the page got no JSON"
        return RequestError("capture matched no JSON answer", listed, id="capture-unmatched", hint="capture")

    def _matches(self, url: str) -> bool:
        return bool(self._pattern and regexes.search(self._pattern, url))

    def _is_new(self, request: Request, answer: Response) -> bool:
        """A page may ask twice for the same thing, which must not double its items."""
        digest = blake2b(request.fingerprint().encode() + answer.body, digest_size=16).digest()
        is_new = digest not in self._seen
        self._seen.add(digest)
        return is_new
