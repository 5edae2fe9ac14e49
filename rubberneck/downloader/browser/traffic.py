"""Answers every request of one page.

This speaks the DevTools protocol itself, since Playwright's routes do not see the hops of a redirect.
"""

import asyncio
from base64 import b64decode, b64encode
from contextlib import suppress
from time import monotonic
from typing import Any

from rubberneck.downloader.browser.cookies import Cookies
from rubberneck.downloader.browser.network import Network
from rubberneck.downloader.http import headers
from rubberneck.errors import as_request_error
from rubberneck.model import Headers, Note, Request, Response
from rubberneck.web import media, urls

# These describe the bytes as they were sent, or would keep Chromium from showing the page.
OF_THE_WIRE = dict.fromkeys(("content-encoding", "content-length", "transfer-encoding", "content-disposition"))

_ASSETS = ("Script", "Stylesheet")
_DATA = ("XHR", "Fetch", "Document", "Preflight")
_OF_ONE_REQUEST = ("accept", "content-", "cookie", "if-", "origin", "range", "referer")
_PER_HOST = 6
# A failed image would make some pages swap its address for a placeholder's.
_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'


class Traffic:
    """`pending` holds the unanswered requests, and `navigation` is the first attempt to leave the page."""

    def __init__(self, request: Request, response: Response, network: Network, cookies: Cookies) -> None:
        self.pending: set[asyncio.Task[None]] = set()
        self.active_at = monotonic()
        self.navigation: asyncio.Future[dict[str, Any]] = asyncio.get_running_loop().create_future()
        self.notes: dict[str, Note] = {}
        self._request = request
        self._response = response
        self._network = network
        self._cookies = cookies
        self._origin = urls.split(response.url).origin
        self._served = False
        self._stopped = False
        self._slots: dict[str, asyncio.Semaphore] = {}
        self._credentials = {
            name: value
            for name, value in request.headers.items()
            if name.lower() == "accept-language" or not name.lower().startswith(_OF_ONE_REQUEST)
        }
        if userinfo := urls.split(request.url).userinfo:
            self._credentials.setdefault("Authorization", headers.basic(*userinfo))

    async def intercept(self, page: Any) -> None:
        self._session = await page.context.new_cdp_session(page)
        self._frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable")

    def stop(self) -> None:
        self._stopped = True
        for task in self.pending:
            task.cancel()

    def note(self, reason: str, example: str = "", hint: str = "") -> None:
        self.notes.setdefault(
            reason, Note(kind="notice", reason=reason, url=self._response.url, example=example[:200], hint=hint)
        )

    def _on_request(self, event: dict[str, Any]) -> None:
        if not self._stopped:
            self.pending.add(task := asyncio.create_task(self._answer(event)))
            task.add_done_callback(self._on_answered)

    def _on_answered(self, task: asyncio.Task[None]) -> None:
        self.pending.discard(task)
        self.active_at = monotonic()

    async def _answer(self, event: dict[str, Any]) -> None:
        from playwright.async_api import Error

        response, target = await self._respond(event), {"requestId": event["requestId"]}
        with suppress(Error):  # the page has given the request up, or is gone
            if response is None:
                await self._session.send("Fetch.failRequest", target | {"errorReason": "Failed"})
                return
            pairs = response.headers.merged(OF_THE_WIRE).pairs
            block = "\0".join(f"{name}: {value}" for name, value in pairs if headers.TOKEN.fullmatch(name))
            answer = {
                "responseCode": response.status,
                "responsePhrase": "OK" if response.ok else "Status",
                "binaryResponseHeaders": b64encode(block.encode("latin-1", "replace")).decode(),
                "body": b64encode(response.body).decode(),
            }
            await self._session.send("Fetch.fulfillRequest", target | answer)

    async def _respond(self, event: dict[str, Any]) -> Response | None:
        kind, asked = event["resourceType"], event["request"]
        url = asked["url"]
        if kind == "Document" and event["frameId"] == self._frame:
            return self._navigate(asked)
        if kind == "Image":
            return Response(url, 200, _BLANK, {"Content-Type": "image/svg+xml", "Access-Control-Allow-Origin": "*"})
        if kind not in _ASSETS + _DATA:
            return None
        try:
            request = self._subrequest(asked)
            async with self._slots.setdefault(request.host, asyncio.Semaphore(_PER_HOST)):
                if kind in _ASSETS:
                    response = await self._network.fetch_asset(request, self._origin)
                else:
                    response = await self._network.fetch(request)
        except Exception as exception:
            error = as_request_error(exception)
            self.note(f"a rendered page's own request failed: {error.reason}", url, error.hint)
            return None
        if response.status >= 400:
            self.note(f"a rendered page's own request failed: HTTP {response.status}", url)
        return response

    def _navigate(self, asked: dict[str, Any]) -> Response:
        """The first navigation gets the page. A 204 answers the rest, which leaves it where it is."""
        if self._served:
            if not self.navigation.done():
                self.navigation.set_result(asked)
            return Response(asked["url"], 204, headers={"Content-Type": "text/html"})
        self._served, page = True, self._response
        kind = f"{media.essence(page.content_type) or 'text/html'}; charset={page.decoded.encoding}"
        return page.replace(status=200, headers=page.headers.merged({"Content-Type": kind}))

    def _subrequest(self, asked: dict[str, Any]) -> Request:
        same_origin = urls.split(asked["url"]).origin == self._origin
        headers = Headers(asked["headers"])
        cookie = self._cookies.header(headers.get("cookie", ""), same_origin=same_origin)
        changes = {"Cookie": cookie or None, "Accept-Encoding": None}
        if same_origin:
            # The page's own headers win, but Chromium's defaults do not.
            own = {name.lower() for name in headers} - {"user-agent", "accept-language"}
            changes |= {name: value for name, value in self._credentials.items() if name.lower() not in own}
        return Request(
            asked["url"],
            asked["method"],
            headers.merged(changes),
            b"".join(b64decode(entry.get("bytes", "")) for entry in asked.get("postDataEntries", ())),
            public_only=self._request.public_only if same_origin else not self._response.private,
            text_only=True,
        )
