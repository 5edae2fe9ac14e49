"""Makes the requests of all rendered pages, through the plain downloader."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from rubberneck import confinement
from rubberneck.downloader.base import Downloader
from rubberneck.errors import RequestError
from rubberneck.model import Failure, Request, Response
from rubberneck.model.signals import DEFAULT_RATE
from rubberneck.web import urls
from rubberneck.web.http import addresses

KEPT_BYTES = 32 * 2**20

_THREADS = 64
_UNCACHEABLE = re.compile(r"no-store|no-cache|private|max-age=0", re.IGNORECASE)


class Network:
    """Belongs to the browser's event loop."""

    def __init__(self, plain: Downloader, rate: float | None) -> None:
        self._plain = plain
        self._rate = min(rate, DEFAULT_RATE) if rate and confinement.current else rate
        self._threads = ThreadPoolExecutor(_THREADS, "rubberneck-subrequest")
        self._free_at: dict[str, float] = {}  # by host
        self._assets: dict[tuple[str, str, bool], Response] = {}
        self._asset_bytes = 0

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def fetch(self, request: Request) -> Response:
        """Download at the host's rate."""
        await self._take_turn(urls.split(request.url))
        return await self._download(request)

    async def fetch_asset(self, request: Request, origin: str) -> Response:
        """A script or style sheet. The pages of one origin share those that are static, as in a browser's cache."""
        key = (origin, request.url, request.public_only)
        if response := self._assets.get(key):
            return response
        response = await self._download(request)
        if _is_static(response) and key not in self._assets:
            self._assets[key] = response
            self._asset_bytes += _weight(response)
            while self._asset_bytes > KEPT_BYTES:
                self._asset_bytes -= _weight(self._assets.pop(next(iter(self._assets))))
        return response

    async def _take_turn(self, url: urls.Url) -> None:
        if self._rate is None and addresses.is_loopback(url.hostname):
            return
        # Nothing is booked ahead, so a page that ends leaves no gaps behind.
        while (wait := self._free_at.get(url.host, 0) - monotonic()) > 0:
            await asyncio.sleep(wait)
        now = monotonic()
        self._free_at = {host: at for host, at in self._free_at.items() if at > now}
        self._free_at[url.host] = now + 1 / (self._rate or DEFAULT_RATE)

    async def _download(self, request: Request) -> Response:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._exchange, request)

    def _exchange(self, request: Request) -> Response:
        for value in self._plain.fetch(request) or ():
            if isinstance(value, Response):
                return value
            if isinstance(value, Failure):
                raise value.exception
        raise RequestError("no response", id="no-response")


def _is_static(response: Response) -> bool:
    headers = response.headers
    if response.status != 200 or "set-cookie" in headers or _UNCACHEABLE.search(headers.get("cache-control", "")):
        return False
    return "last-modified" in headers or "max-age" in headers.get("cache-control", "")


def _weight(response: Response) -> int:
    return len(response.body) + 4096  # so that empty ones are bounded too
