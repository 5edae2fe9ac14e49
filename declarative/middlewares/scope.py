"""Keeps a crawl on its own site."""

from declarative.spider.scope import CrawlScope, admit_host
from declarative.spider.visit import off_site
from rubberneck.downloader import DownloaderMiddleware
from rubberneck.model import Context, Request, Stream
from rubberneck.web import urls


class ScopeDownloaderMiddleware(DownloaderMiddleware):
    """Judges each hop of a redirect, and requests that Python made. The spider has judged the links that it gives.

    It also lifts the guard against private addresses for a host that is written out, but not for its subdomains.
    """

    position = 100
    is_guard = True

    def __init__(self, scope: CrawlScope) -> None:
        self._scope = scope
        self._written = scope.named.hostnames

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_input(self, request: Request) -> Request:
        is_named = request.public_only and request.origin and urls.split(request.url).hostname in self._written
        return request.replace(public_only=False) if is_named else request

    def process_output(self, request: Request, output: Stream) -> Stream:
        if self._scope.allows(request, request.home, self._state) or request.is_prerequisite:
            return output
        if request.referer is not None:
            return [off_site(request.url)]
        admit_host(self._state, urls.split(request.url).hostname)
        return output
