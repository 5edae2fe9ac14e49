"""Follows redirects, one download per hop, so that scope, robots.txt and cookies apply to each."""

from dataclasses import dataclass

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.errors import RequestError, UsageError
from rubberneck.model import Mark, Request, Response, parsing
from rubberneck.model.component import Stream
from rubberneck.web import urls
from rubberneck.web.tree import html

TOO_MANY = "too-many-redirects"
BAD_TARGET = "bad-redirect"
_STATUSES = (301, 302, 303, 307, 308)
_ABOUT_THE_BODY = ("content-type", "content-length", "content-encoding", "content-language", "content-location")
# Any other header may be a secret, and stays with its host.
_HARMLESS = {"accept", "accept-language", "accept-encoding", "user-agent", "range", *_ABOUT_THE_BODY}


@dataclass(frozen=True)
class Hops(Mark):
    """On a request that a redirect led to: the one that began the chain, and each URL since."""

    first: Request
    visited: list[str]


def redirect_target(response: Response) -> str | None:
    """Where a Location header or a refresh leads. Raises RequestError if that is not a URL."""
    try:
        if response.status in _STATUSES:
            locations = response.headers.get_all("location")
            return urls.location(response.url, locations[0]) if locations else None
        if not response.ok or response.request.role not in ("page", "detail") or response.request.render:
            return None
        target = _refresh_target(response)
    except urls.BadUrl as error:
        raise RequestError("redirect to a bad URL", str(error), id=BAD_TARGET) from error
    # A page that only reloads itself is the page.
    return target if urls.is_http(target) and urls.canonical(target) != urls.canonical(response.url) else None


def _refresh_target(response: Response) -> str:
    """By a Refresh header, else a `meta`. Empty if neither leads on promptly."""
    if "refresh" in response.headers and (link := html.refresh_header(response.headers.get_all("refresh")[0])):
        return urls.join(response.url, link)
    if response.kind != "html" or "json" in response.content_type or not html.may_refresh(response.body):
        return ""
    with parsing(response):
        link = html.refresh(response.text)
    return link and urls.join(response.base_url, link, response.decoded.encoding)


def shares_secrets(source: urls.Url, target: urls.Url) -> bool:
    """Whether what is meant for one may go to the other: the same host but for `www.`, and no less encrypted."""
    same_host = source.host.removeprefix("www.") == target.host.removeprefix("www.")
    return same_host and (source.scheme == "http" or target.scheme == "https")


def first_hop(request: Request) -> Request:
    """The request that began this one's chain of redirects."""
    hops = Hops.of(request)
    return hops.first if hops else request


class RedirectDownloaderMiddleware(DownloaderMiddleware):
    """A URL may come twice in one chain, since a site may set a cookie and send the visitor back."""

    position = 400

    def __init__(self, *, max_redirects: int = 20) -> None:
        if not isinstance(max_redirects, int) or max_redirects < 0:
            raise UsageError(f"max_redirects must be a whole number, 0 or more, not {max_redirects!r}")
        self._max_redirects = max_redirects

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            target = redirect_target(value) if isinstance(value, Response) else None
            yield value if target is None else self._hop(request, value, target)

    def _hop(self, request: Request, response: Response, target: str) -> Request:
        hops = Hops.of(request) or Hops(request, [])
        if len(hops.visited) >= self._max_redirects:
            raise RequestError(
                "too many redirects",
                f"still going after {self._max_redirects} hops, to {target}",
                id=TOO_MANY,
                hint="max_redirects",
            )
        if not urls.is_http(target):
            raise RequestError("redirect to a bad URL", f"{target[:200]!r} is not http or https", id=BAD_TARGET)
        method = request.method
        body = request.body
        headers = request.headers
        becomes_get = response.status not in (307, 308) and (method == "POST" or response.status not in (301, 302))
        if becomes_get and method not in ("GET", "HEAD"):
            method = "GET"
            body = b""
            headers = headers.merged(dict.fromkeys(_ABOUT_THE_BODY))
        destination = urls.split(target)
        if not shares_secrets(urls.split(request.url), destination):
            headers = headers.merged({name: None for name in headers if name.lower() not in _HARMLESS})
        if request.render and "#" not in target:
            target += urls.route(request.url)  # as a browser does
        return request.replace(
            url=target if request.render else target.partition("#")[0],
            method=method,
            body=body,
            headers=headers,
            public_only=not response.private and destination.origin != request.home,
        ).with_trail(Hops(hops.first, [*hops.visited, request.url]))
