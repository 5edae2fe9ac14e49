"""Renders one page."""

import asyncio
from time import monotonic
from typing import Any

from rubberneck.downloader.browser.actions import Actions
from rubberneck.downloader.browser.cookies import Cookies
from rubberneck.downloader.browser.network import Network
from rubberneck.downloader.browser.traffic import OF_THE_WIRE, Traffic
from rubberneck.downloader.http import errors
from rubberneck.errors import RequestError
from rubberneck.model import Headers, Note, Render, Request, Response
from rubberneck.web import urls

# An unchanged shell says nothing about what its scripts will load, so the cache must not revalidate it.
_OF_THE_SHELL = OF_THE_WIRE | dict.fromkeys(("etag", "last-modified"))
# The markup, or null if it is too long. A browser that runs scripts shows nothing of `noscript`, and a script may
# have moved the address that links are relative to.
_SNAPSHOT = """([url, most]) => {
    for (const element of document.querySelectorAll('noscript')) element.remove();
    if (location.pathname != new URL(url).pathname && !document.querySelector('base[href]'))
        document.head?.prepend(Object.assign(document.createElement('base'), {href: location.href}));
    const doctype = document.compatMode == 'CSS1Compat' ? '<!DOCTYPE html>' : '';
    const markup = doctype + (document.documentElement?.outerHTML ?? '');
    return markup.length > most ? null : markup;
}"""


class Tab:
    """Takes the page as the plain downloader got it."""

    def __init__(self, request: Request, response: Response, render: Render, network: Network, max_bytes: int) -> None:
        self._request = request
        self._response = response
        self._render = render
        self._network = network
        self._max_bytes = max_bytes
        self._cookies = Cookies(request, response)
        self._late = errors.error_for(errors.TIMEOUT, "the page was not ready in the browser")

    async def read(self, page: Any, seconds: float) -> list[Response | Note]:
        traffic = Traffic(self._request, self._response, self._network, self._cookies)
        ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        for event in ("crash", "close"):
            page.on(event, lambda _: ended.cancel())
        work = asyncio.create_task(self._work(page, traffic, monotonic() + seconds))
        try:
            await _first_of(work, ended, seconds=seconds)
            if not work.done():
                raise errors.error_for(errors.CRASHED, "the tab died") if ended.done() else self._late
            return [*traffic.notes.values(), work.result()]
        finally:
            work.cancel()
            traffic.stop()

    async def _work(self, page: Any, traffic: Traffic, ends_at: float) -> Response:
        render, actions = self._render, Actions(page, traffic, ends_at)
        for css in filter(None, (render.wait_for, *render.click)):
            await actions.check(css)
        await self._cookies.lend(page.context)
        await traffic.intercept(page)
        loading = asyncio.create_task(self._load(page, actions))
        try:
            await _first_of(loading, traffic.navigation)
        finally:
            loading.cancel()
        if traffic.navigation.done():
            await asyncio.gather(loading, return_exceptions=True)
            return await self._redirect(page, traffic.navigation.result())
        loading.result()
        self._late = errors.error_for(errors.TIMEOUT, "the page was still being clicked or scrolled")
        for css in render.click:
            await actions.click(css)
        await actions.scroll(render.scroll)
        if traffic.navigation.done():
            traffic.note("a click or scroll led to another page, which was not followed", hint="next")
        return await self._snapshot(page)

    async def _load(self, page: Any, actions: Actions) -> None:
        _, mark, fragment = self._request.url.partition("#")
        await page.goto(self._response.url + mark + fragment, wait_until="domcontentloaded", timeout=0)
        if css := self._render.wait_for:
            late, self._late = self._late, RequestError("wait_for matched nothing", css, hint="wait_for")
            await actions.wait_for(css)
            self._late = late
        await actions.settle()

    async def _redirect(self, page: Any, asked: dict[str, Any]) -> Response:
        """The engine decides whether to go where the script wants to."""
        if asked["method"] != "GET":
            raise RequestError("a script submitted a form", f"to {asked['url']}", hint="submit")
        pairs = [("Location", asked["url"] + asked.get("urlFragment", ""))]
        pairs += [("Set-Cookie", line) for line in self._response.headers.get_all("set-cookie")]
        return self._response.replace(status=303, body=b"", headers=pairs + await self._cookies.changes(page.context))

    async def _snapshot(self, page: Any) -> Response:
        if not urls.is_http(page.url):
            raise RequestError("a script left the page", f"for {page.url[:200]}")
        markup = await page.evaluate(_SNAPSHOT, [self._response.url, self._max_bytes])
        if markup is None or len(body := markup.encode("utf-8", "replace")) > self._max_bytes:
            raise errors.error_for(errors.TOO_LARGE, f"the rendered page has more than {self._max_bytes:,} bytes")
        headers = self._response.headers.merged(_OF_THE_SHELL | {"Content-Type": "text/html; charset=utf-8"})
        headers = Headers([*headers.pairs, *await self._cookies.changes(page.context)])
        return self._response.replace(body=body, headers=headers, forced_encoding="utf-8")


async def _first_of(*futures: asyncio.Future[Any], seconds: float | None = None) -> None:
    await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
