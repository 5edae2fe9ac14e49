"""Answers every request of one page.

This speaks the DevTools protocol itself, since Playwright's routes do not see the hops of a redirect.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Literal

from rubberneck.downloader.browser.answers import Answers
from rubberneck.downloader.browser.cookies import Cookies
from rubberneck.downloader.browser.network import Network
from rubberneck.downloader.http import headers
from rubberneck.downloader.http.passwords import AwaitsChallenge
from rubberneck.errors import RequestError, as_request_error
from rubberneck.model import Failure, Headers, Note, Render, Request, Response, Stream, WaitFor
from rubberneck.web import urls
from rubberneck.web.http import media

# These describe the bytes as they were sent, or would keep Chromium from showing the page.
OF_THE_WIRE = dict.fromkeys(("content-encoding", "content-length", "transfer-encoding", "content-disposition"))

_ASSETS = ("Script", "Stylesheet")
_DATA = ("XHR", "Fetch", "Document", "Preflight")
_OF_ONE_REQUEST = ("accept", "content-", "cookie", "if-", "origin", "range", "referer")
_PER_HOST = 6
# A failed image would make some pages swap its address for a placeholder's.
_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'


def is_document(response: Response) -> bool:
    if not (response.ok and response.body) or response.kind != "html":
        return False
    return media.essence(response.content_type) in ("text/html", "application/xhtml+xml", "")


class Traffic:
    """`pending` holds the unanswered requests, and `document` is the response that the tab shows.

    `leaving` says what becomes of an attempt to leave it: a `redirect` for the engine, the tab may `follow` it, or
    it has to `hold`. `ended` gets what stands in for the page, if the tab cannot go on.
    """

    def __init__(
        self,
        request: Request,
        response: Response,
        render: Render,
        network: Network,
        cookies: Cookies,
        admit: Callable[[Request], Stream],
    ) -> None:
        self.pending: set[asyncio.Task[None]] = set()
        self.active_at = monotonic()
        self.document = response
        self.answers = Answers(render.capture, request.host)
        self.leaving: Literal["redirect", "follow", "hold"] = "follow" if request.is_prerequisite else "redirect"
        self.ended: asyncio.Future[Response | RequestError | WaitFor] = asyncio.get_running_loop().create_future()
        self.was_held = self.is_navigating = self.is_stopped = False
        self._notes: dict[str, Note] = {}
        self._admit = admit
        self._request = request
        self._response = response
        self._network = network
        self._cookies = cookies
        self._origin = urls.split(response.url).origin
        self._served = False
        self._slots: dict[str, asyncio.Semaphore] = {}
        self._credentials = {
            name: value
            for name, value in request.headers.items()
            if name.lower() == "accept-language" or not name.lower().startswith(_OF_ONE_REQUEST)
        }
        self._awaits_challenge = AwaitsChallenge.of(request) is not None
        if "authorization" not in request.headers and (userinfo := urls.split(request.url).userinfo):
            self._credentials["Authorization"] = headers.basic(*userinfo)
            self._awaits_challenge = True

    async def intercept(self, page: Any) -> None:
        self._session = await page.context.new_cdp_session(page)
        self._frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable")

    def stop(self) -> None:
        self.is_stopped = True
        for task in self.pending:
            task.cancel()

    def note(self, reason: str, example: str = "", hint: str = "", *, id: str) -> None:
        self._notes.setdefault(
            reason, Note(kind="notice", id=id, reason=reason, url=self._response.url, example=example[:200], hint=hint)
        )

    def take_notes(self) -> list[Note]:
        notes = self._notes
        self._notes = {}
        return list(notes.values())

    def _on_request(self, event: dict[str, Any]) -> None:
        if not self.is_stopped:
            task = asyncio.create_task(self._answer(event))
            self.pending.add(task)
            task.add_done_callback(self._on_answered)

    def _on_answered(self, task: asyncio.Task[None]) -> None:
        self.pending.discard(task)
        self.active_at = monotonic()

    async def _answer(self, event: dict[str, Any]) -> None:
        from playwright.async_api import Error

        response = await self._respond(event)
        target = {"requestId": event["requestId"]}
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
        kind = event["resourceType"]
        asked = event["request"]
        url = asked["url"]
        key = event.get("networkId", event["requestId"])
        if kind == "Document" and event["frameId"] == self._frame:
            # A 204 leaves the tab where it is.
            return await self._navigate(asked) or Response(url, 204, headers={"Content-Type": "text/html"})
        if kind == "Image":
            return Response(url, 200, _BLANK, {"Content-Type": "image/svg+xml", "Access-Control-Allow-Origin": "*"})
        if kind == "Other" and _is_for_a_worker(asked):
            kind = "Script"
        if kind not in _ASSETS + _DATA:
            return None
        request = None
        answer = None
        is_call = kind in ("XHR", "Fetch") and asked["method"] != "OPTIONS"
        try:
            request = self._subrequest(asked)
            if is_call:
                self.answers.asked(key, request)
            async with self._slots.setdefault(request.host, asyncio.Semaphore(_PER_HOST)):
                if kind in _ASSETS:
                    answer = await self._network.fetch_asset(request, self._origin)
                else:
                    answer = await self._network.fetch(request)
        except Exception as exception:
            error = as_request_error(exception)
            self.note(
                f"a rendered page's own request failed: {error.reason}", url, error.hint, id="page-request-failed"
            )
        if answer and answer.status >= 400:
            self.note(f"a rendered page's own request failed: HTTP {answer.status}", url, id="page-request-failed")
        if request and is_call:
            self.answers.answered(key, request, answer or error)
        return answer

    async def _navigate(self, asked: dict[str, Any]) -> Response | None:
        """The first navigation gets the page."""
        if not self._served:
            self._served = True
            return _as_shown(self._response)
        if self.leaving == "hold":
            self.was_held = True
            self.note(
                "a click or scroll led to another page, which was not followed",
                id="click-led-away",
                hint="next, or steps",
            )
        elif self.leaving == "follow":
            self.is_navigating = True
            try:
                return await self._follow(self._subrequest(asked))
            except Exception as exception:
                self._end(as_request_error(exception))
            finally:
                self.is_navigating = False
        elif asked["method"] != "GET":
            self._end(
                RequestError(
                    "a script submitted a form", f"to {asked['url']}", id="script-submitted-form", hint="submit"
                )
            )
        else:
            # A redirect that names no fragment keeps the one that it had.
            fragment = asked.get("urlFragment", "#" if "#" in self._request.url else "")
            self._end(self._response.replace(status=303, body=b"", headers={"Location": asked["url"] + fragment}))
        return None

    async def _follow(self, request: Request) -> Response | None:
        """Each hop of a redirect comes here too. What is no HTML page ends the visit, and is its result."""
        first = self._request
        request = request.replace(
            referer=self.document.url, home=first.home, jar=first.jar, is_prerequisite=first.is_prerequisite
        )
        for value in await asyncio.to_thread(list, self._admit(request)):
            if isinstance(value, Failure):
                raise value.exception
            if isinstance(value, Note):
                raise RequestError(
                    f"a step or click led to a page {value.reason}", request.url, id="step-led-away", hint=value.hint
                )
            if isinstance(value, WaitFor):
                self._end(value)
                return None
            request = value
        response = await self._network.fetch(
            request.replace(text_only=first.text_only, with_documents=first.with_documents)
        )
        if response.status == 204 or (300 <= response.status < 400 and "location" in response.headers):
            return response
        if not is_document(response):
            self._cookies.receive(response)
            self._end(response)
            return None
        self.document = response
        return _as_shown(response)

    def _end(self, result: Response | RequestError | WaitFor) -> None:
        if not self.ended.done():
            self.ended.set_result(result)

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
            home=self._request.home or self._request.origin,
            public_only=self._request.public_only if same_origin else not self.document.private,
            text_only=True,
            trail=(AwaitsChallenge(),) if self._awaits_challenge and "authorization" not in headers else (),
        )


def _is_for_a_worker(asked: dict[str, Any]) -> bool:
    """A worker's script has no kind of its own. An icon asks for pictures, and a prefetch names its purpose."""
    sent = Headers(asked["headers"])
    return asked["method"] == "GET" and sent.get("accept", "*/*") == "*/*" and "sec-purpose" not in sent


def _as_shown(page: Response) -> Response:
    kind = f"{media.essence(page.content_type) or 'text/html'}; charset={page.decoded.encoding}"
    return page.replace(status=200, headers=page.headers.merged({"Content-Type": kind}))
