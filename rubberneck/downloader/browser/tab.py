"""Renders one address: its one page, or its several in turn."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from rubberneck.downloader.browser.actions import Actions
from rubberneck.downloader.browser.chromium import Chromium
from rubberneck.downloader.browser.cookies import Cookies
from rubberneck.downloader.browser.dom import CHANGING_SECONDS, POLL_SECONDS, SCRIPT, Dom
from rubberneck.downloader.browser.expectation import Expectation
from rubberneck.downloader.browser.network import Network
from rubberneck.downloader.browser.steps import take_steps
from rubberneck.downloader.browser.traffic import OF_THE_WIRE, Traffic
from rubberneck.downloader.http import errors
from rubberneck.errors import RequestError
from rubberneck.model import FOLLOWS, Failure, Headers, Preview, Render, Request, Response, Secrets, Stream, WaitFor
from rubberneck.web import urls

# How long a tab stays open for the request for its next page. After that, the way there is clicked again.
KEPT_SECONDS = 120

# An unchanged shell says nothing about what its scripts will load, so the cache must not revalidate it.
_OF_THE_SHELL = OF_THE_WIRE | dict.fromkeys(("etag", "last-modified", "set-cookie", FOLLOWS))
_SCREENSHOT = {"full_page": True, "clip": {"x": 0, "y": 0, "width": 4000, "height": 16_000}, "timeout": 10_000}


@dataclass(frozen=True, slots=True)
class Shared:
    """What all the tabs of a downloader use."""

    chromium: Chromium
    network: Network
    admit: Callable[[Request], Stream]
    timeout: float
    max_bytes: int
    preview: Preview | None


class Tab:
    """Takes the page as the plain downloader got it. `number` is that of the page that it gave last."""

    def __init__(self, request: Request, response: Response, render: Render, shared: Shared) -> None:
        self.number = -1
        self.is_open = False
        self._request = request
        self._response = response
        self._render = render
        self._shared = shared
        self._cookies = Cookies(request, response)
        self._passwords: list[str] = []
        self._pages: deque[Response] = deque()
        self._has_button = False
        self._expiry: asyncio.TimerHandle | None = None

    async def read(self, request: Request, seconds: float) -> list[Any]:
        """The page that this request asks for, and events. Each page on the way to it has its own time."""
        wanted = (request.render or self._render).page
        stays_open = False
        if self._expiry:
            self._expiry.cancel()
        else:
            await self._open()
        try:
            page = await self._in_time(seconds)
            while isinstance(page, Response) and self.number < wanted and FOLLOWS in page.headers:
                page = await self._in_time(self._shared.timeout)
            if isinstance(page, WaitFor):
                return [page]
            if self.number < wanted and (page.ok or page.status == 404):
                detail = f"page {wanted + 1} had to be reached anew, and the list ended before it"
                raise RequestError(
                    "a list in the browser has become shorter", detail, id="list-changed", transient=True
                )
            values = await self._values(request, page)
            stays_open = FOLLOWS in page.headers
            return values
        except RequestError as error:
            mask = Secrets(self._passwords).mask
            masked = RequestError(
                error.reason, mask(error.detail), id=error.id, hint=error.hint, transient=error.transient
            )
            if error is self._dom.missing:
                # What stood there instead may be a login page, which a middleware can get past.
                with suppress(Exception):
                    instead = await asyncio.wait_for(self._snapshot(), CHANGING_SECONDS)
                    return [Failure(instead.replace(url=mask(instead.url), request=request), masked)]
            raise masked from None
        finally:
            try:
                await self._show(self._shared.preview)
            finally:
                self._expiry = asyncio.get_running_loop().call_later(KEPT_SECONDS if stays_open else 0, self.close)
                self.is_open = stays_open

    def close(self) -> None:
        self.is_open = False
        if not self._traffic.is_stopped:
            self._traffic.stop()
            self._shared.chromium.discard(self._page)

    async def _open(self) -> None:
        shared = self._shared
        self._page = await self._shared.chromium.open_tab()
        self._traffic = Traffic(
            self._request, self._response, self._render, shared.network, self._cookies, shared.admit
        )
        self._dom = Dom(self._page, self._traffic)
        self._actions = Actions(self._dom, self._render)
        self._died: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        for event in ("crash", "close"):
            self._page.on(event, lambda _: self._died.cancel())

    async def _in_time(self, seconds: float) -> Response | WaitFor:
        self._dom.ends_at = monotonic() + seconds
        ended = self._traffic.ended
        self._late = "the page was not ready in the browser"
        self.number += 1
        work = asyncio.create_task(self._next_page())
        either: list[asyncio.Future[Any]] = [work, ended, self._died]
        try:
            await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
        if ended.done():
            end = ended.result()
            if isinstance(end, RequestError):
                raise end
            return end.replace(headers=end.headers.merged(_OF_THE_SHELL)) if isinstance(end, Response) else end
        if not work.cancelled():
            return work.result()
        if self._died.done():
            raise errors.error_for(errors.CRASHED, "the tab died")
        raise self._dom.missing or errors.error_for(errors.TIMEOUT, self._late)

    async def _next_page(self) -> Response:
        render = self._render
        traffic = self._traffic
        if not self._pages:
            if not self.number:
                await self._load()
            elif not await self._turn():
                return Response(self._response.url, 404, private=self._response.private)
            traffic.leaving = "hold"
            self._late = "the page was still being clicked or scrolled"
            for css in render.click:
                await self._actions.click(css)
            await self._actions.scroll(render.scroll)
            self._has_button = bool(render.pager and await self._dom.find_soon("usable", render.pager, []))
            self._pages += await self._captured() if render.capture else [await self._snapshot()]
        page = self._pages.popleft()
        is_listed = self._request.role == "page" and not self._request.is_prerequisite
        if self._pages and not is_listed:
            traffic.note(
                "capture matched several answers, and only the first was read",
                page.url,
                "capture",
                id="capture-ambiguous",
            )
        follows = None
        if is_listed and self._pages:
            follows = "answer"
        elif is_listed and self._has_button:
            follows = "button"
        return page.replace(headers=page.headers.merged(_OF_THE_SHELL | {FOLLOWS: follows}))

    async def _load(self) -> None:
        render = self._render
        dom = self._dom
        for css in filter(None, (*(step.css for step in render.steps), render.wait_for, *render.click, render.pager)):
            await dom.check(css)
        await self._page.add_init_script(SCRIPT)
        await self._cookies.lend(self._page.context)
        await self._traffic.intercept(self._page)
        _, separator, fragment = self._request.url.partition("#")
        expectation = Expectation(dom, render.items, [])
        await self._page.goto(self._response.url + separator + fragment, wait_until="commit", timeout=0)
        if render.steps:
            await dom.settle()
            self._traffic.leaving = "follow"
            # An optional step, such as a banner's, is not what brings the items.
            if any(step.action != "wait_for" and not step.optional for step in render.steps):
                expectation = await Expectation.from_now(dom, render.items)
            await take_steps(dom, render.steps, self._passwords)
        if render.wait_for:
            missing = RequestError(
                "wait_for matched nothing", render.wait_for, id="wait-for-unmatched", hint="wait_for"
            )
            await dom.wait_for("first", render.wait_for, missing=missing)
        await dom.settle()
        await expectation.check(has_grown=True)

    async def _turn(self) -> bool:
        self._traffic.leaving = "follow"
        self._late = "the next page did not come after the click"
        self._traffic.was_held = False
        return await self._actions.turn(self._render.pager or "")

    async def _captured(self) -> list[Response]:
        answers = self._traffic.answers
        shown = self._traffic.document
        self._late = "a request that capture matches was not answered"
        while answers.is_awaited or not answers.captured:
            if not answers.is_awaited:
                answers.raise_if_failed()
            self._dom.missing = None if answers.is_awaited else answers.none_came()
            await asyncio.sleep(POLL_SECONDS)
            if answers.captured and self._dom.missing:  # the first of several may have come
                await self._dom.settle()
        self._dom.missing = None
        return [answer.replace(private=answer.private and shown.private) for answer in answers.take()]

    async def _snapshot(self) -> Response:
        if not urls.is_http(self._page.url):
            raise RequestError("a script left the page", f"for {self._page.url[:200]}", id="script-left-page")
        shown = self._traffic.document
        most = self._shared.max_bytes
        markup = await self._dom.ask("snapshot", shown.url, most)
        body = None if markup is None else markup.encode("utf-8", "replace")
        if body is None or len(body) > most:
            raise errors.error_for(errors.TOO_LARGE, f"the rendered page has more than {most:,} bytes")
        return shown.replace(
            url=shown.url + urls.route(self._page.url if self._render.steps else self._request.url),
            body=body,
            headers=shown.headers.merged({"Content-Type": "text/html; charset=utf-8"}),
            forced_encoding="utf-8",
            fetched_at=None if self.number else shown.fetched_at,
        )

    async def _values(self, request: Request, page: Response) -> list[Any]:
        mask = Secrets(self._passwords).mask
        notes = self._traffic.take_notes()
        own, others = await self._cookies.changes(self._page.context, page.url)
        headers = Headers([*page.headers.pairs, *(("Set-Cookie", line) for line in own)])
        # A form that is sent by GET puts its password in the address.
        address, separator, query = page.url.partition("?")
        url = address + separator + mask(query) if self._passwords else page.url
        notes = [replace(note, example=mask(note.example)) for note in notes]
        return [*notes, *others, page.replace(url=url, headers=headers, request=request, facts={})]

    async def _show(self, preview: Preview | None) -> None:
        from playwright.async_api import Error

        if preview:
            preview.json_urls = list(map(Secrets(self._passwords).mask, self._traffic.answers.json_urls))
            with suppress(Error):  # it has hung or died
                preview.screenshot = await self._page.screenshot(**_SCREENSHOT) if preview.wants_screenshot else None
