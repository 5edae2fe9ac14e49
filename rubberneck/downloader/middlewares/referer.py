"""Tells a site which page led to a request."""

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.model import Request
from rubberneck.web import urls

_LONGEST = 4096


class RefererDownloaderMiddleware(DownloaderMiddleware):
    """As in a browser, another origin learns only the origin, and plain HTTP learns nothing of an HTTPS page."""

    # Further in than whatever may set the header by hand.
    position = 780

    def process_input(self, request: Request) -> Request:
        if not request.referer or "referer" in request.headers:
            return request
        try:
            source, target = urls.split(request.referer), urls.split(request.url)
        except urls.BadUrl:
            return request
        if source.scheme == "https" and target.scheme == "http":
            return request
        whole = source.origin == target.origin and len(source.href) <= _LONGEST
        return request.with_headers({"Referer": source.href if whole else f"{source.origin}/"})
