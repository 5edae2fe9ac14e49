"""What `Render` asks of a page: waiting, clicking and scrolling."""

import asyncio
from time import monotonic
from typing import Any

from rubberneck.downloader.browser.traffic import Traffic
from rubberneck.errors import RequestError

# A page is ready once it has neither changed nor made a request for this long.
QUIET_SECONDS = 0.4
# How much longer a timer may take to add content after a click or a scroll.
PATIENCE_SECONDS = 1
# Some pages never go quiet. A page that only changes is waited for this long, and one with requests open the next.
CHANGING_SECONDS = 3
LOADING_SECONDS = 10

_POLL_SECONDS = 0.05
# In characters. A clock or a new label changes the text too, but by less than these.
_SOME_TEXT, _MUCH_TEXT = 20, 100
_TEXTS = """() => {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT), texts = new Set();
    while (walker.nextNode()) texts.add(walker.currentNode.data.trim());
    return texts;
}"""
_LOST = f"""earlier => {{
    const now = ({_TEXTS})();
    return [...earlier].reduce((sum, text) => now.has(text) ? sum : sum + text.length, 0);
}}"""
_IS_SHOWN = "element => element.checkVisibility()"
_SIZE = "[document.getElementsByTagName('*').length, document.documentElement?.textContent.length ?? 0]"
_IS_CSS = "css => { try { document.querySelector(css); return true } catch { return false } }"
_MATCHES = "css => !!document.querySelector(css)"
_CLICKABLE = """([css, spent]) => [...document.querySelectorAll(css)].find(element =>
    !spent.includes(element) && element.checkVisibility({visibilityProperty: true})
    && !element.matches(':disabled, [aria-disabled=true]'))"""
# Sent as events, since a banner may lie over the button.
_CLICK = """element => {
    element.scrollIntoView({block: 'center', behavior: 'instant'});
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
        element.dispatchEvent(new PointerEvent(type, {bubbles: true, cancelable: true, composed: true, view: window}));
}"""
# A list may scroll inside its own box. Going up a little first makes it a scroll even at the bottom.
_SCROLL = """async () => {
    const boxes = [document.scrollingElement, ...[...document.querySelectorAll('*')].filter(element =>
        element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY))];
    for (const box of boxes) box?.scrollBy({top: -1, behavior: 'instant'});
    await new Promise(requestAnimationFrame);
    for (const box of boxes) box?.scrollTo({top: box.scrollHeight, behavior: 'instant'});
}"""


class Actions:
    """`ends_at` is the page's deadline. The caller enforces it."""

    def __init__(self, page: Any, traffic: Traffic, ends_at: float) -> None:
        self._page = page
        self._traffic = traffic
        self._ends_at = ends_at
        self._endless: set[asyncio.Task[None]] = set()  # requests that are no longer waited for
        self._restless = False

    async def check(self, css: str) -> None:
        if not await self._page.evaluate(_IS_CSS, css):
            raise RequestError("a selector that the browser cannot read", f"{css!r} is not plain CSS", hint="render")

    async def wait_for(self, css: str) -> None:
        while not await self._page.evaluate(_MATCHES, css):
            await asyncio.sleep(_POLL_SECONDS)

    async def settle(self) -> list[int]:
        """Wait until the page is quiet, and give its size in elements and characters."""
        traffic, began = self._traffic, monotonic()
        longest = min(LOADING_SECONDS, (self._ends_at - began) / 2)
        size, changed_at = await self._size(), began
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            earlier, size, now = size, await self._size(), monotonic()
            if size != earlier and not self._restless:
                changed_at = now
            loading = bool(traffic.pending - self._endless)
            if not loading and now - max(changed_at, traffic.active_at) > QUIET_SECONDS:
                return size
            if not loading and now - max(began, traffic.active_at) > CHANGING_SECONDS:
                self._restless = True
                return size
            if now - began > longest:
                if loading:
                    traffic.note("a rendered page was read while it was still loading", hint="wait_for")
                self._endless |= traffic.pending
                return size

    async def click(self, css: str) -> None:
        """Click the first match for as long as that adds content. It may come and go while the page loads."""
        spent: list[Any] = []
        while not self._traffic.navigation.done() and (element := await self._clickable(css, spent)) is not None:
            before, texts = await self._size(), await self._page.evaluate_handle(_TEXTS)
            await element.evaluate(_CLICK)
            grew = await self._grows(before)
            toggled = not grew and _grew(await self._size(), before) and await element.evaluate(_IS_SHOWN)
            if toggled:  # it took content away, as "show less" does, and another click puts that back
                await element.evaluate(_CLICK)
                await self.settle()
                spent.append(element)
            # A banner goes away together with its button.
            if await self._lost(texts) and await self._page.evaluate(_MATCHES, css):
                self._traffic.note("a click replaced content instead of adding to it", css, "click")
            if not (grew or toggled):
                return

    async def scroll(self, times: int) -> None:
        for _ in range(times):
            before, texts = await self._size(), await self._page.evaluate_handle(_TEXTS)
            await self._page.evaluate(_SCROLL)
            grew = await self._grows(before)
            if await self._lost(texts):
                self._traffic.note("scrolling replaced content instead of adding to it", hint="scroll")
            if not grew:
                return

    async def _lost(self, texts: Any) -> bool:
        characters: int = await texts.evaluate(_LOST)
        await texts.dispose()
        return characters > _MUCH_TEXT

    async def _clickable(self, css: str, spent: list[Any]) -> Any:
        give_up = monotonic() + PATIENCE_SECONDS
        while (element := (await self._page.evaluate_handle(_CLICKABLE, [css, spent])).as_element()) is None:
            if monotonic() > give_up:
                await self.settle()
                return (await self._page.evaluate_handle(_CLICKABLE, [css, spent])).as_element()
            await asyncio.sleep(_POLL_SECONDS)
        return element

    async def _grows(self, before: list[int]) -> bool:
        if _grew(before, await self.settle()):
            return True
        await asyncio.sleep(PATIENCE_SECONDS - QUIET_SECONDS)
        return _grew(before, await self.settle())

    async def _size(self) -> list[int]:
        size: list[int] = await self._page.evaluate(_SIZE)
        return size


def _grew(before: list[int], after: list[int]) -> bool:
    return after[0] > before[0] or after[1] > before[1] + _SOME_TEXT
