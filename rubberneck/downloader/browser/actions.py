"""What makes a page show more: clicking, scrolling, and its pager."""

import asyncio
from time import monotonic
from typing import Any

from rubberneck.downloader.browser.dom import (
    CHANGING_SECONDS,
    PATIENCE_SECONDS,
    POLL_SECONDS,
    QUIET_SECONDS,
    Dom,
)
from rubberneck.downloader.browser.expectation import Expectation
from rubberneck.errors import RequestError
from rubberneck.model import Render

# In characters. A clock or a new label changes the text too, but by less than these.
_SOME_TEXT = 20
_MUCH_TEXT = 100


class Actions:
    def __init__(self, dom: Dom, render: Render) -> None:
        self._dom = dom
        self._traffic = dom.traffic
        self._render = render

    async def click(self, css: str) -> None:
        """Click the first match for as long as that adds content."""
        dom = self._dom
        traffic = self._traffic
        spent: list[Any] = []
        while not traffic.was_held and (element := await dom.find_soon("usable", css, spent)) is not None:
            before = await dom.size()
            await dom.ask("remember")
            expectation = await Expectation.from_now(dom, self._render.items)
            await dom.act("click", element)
            grew = await self._grows(before)
            grew |= await expectation.check(has_grown=grew)
            toggled = not grew and _grew(await dom.size(), before) and await element.is_visible()
            if toggled:  # it took content away, as "show less" does, and another click puts that back
                await dom.act("click", element)
                await dom.settle()
                spent.append(element)
            # A banner goes away together with its button.
            if await self._has_lost_text() and await dom.find("first", css):
                traffic.note(
                    "a click replaced content instead of adding to it", css, "next: {click: CSS}", id="content-replaced"
                )
            if not (grew or toggled):
                return

    async def scroll(self, times: int) -> None:
        dom = self._dom
        collects = times and await dom.ask("startList", self._render.items)
        for _ in range(times):
            before = await dom.size()
            await dom.ask("remember")
            expectation = await Expectation.from_now(dom, () if collects else self._render.items)
            rows, bottom = await self._walk_down() if collects else (0, 0)
            await dom.ask("scrollToEnd")
            grew = await self._grows(before)
            if collects:
                rows_now, bottom_now, top = await dom.ask("collect")
                grew |= rows_now > rows or bottom_now > min(bottom, top) + 1
            elif await self._has_lost_text():
                self._traffic.note(
                    "scrolling replaced content instead of adding to it",
                    id="content-replaced",
                    hint="each, with plain CSS",
                )
            if not (await expectation.check(has_grown=grew) or grew):
                return

    async def turn(self, css: str) -> bool:
        """Click a pager's button, and wait for what it brings. Gives whether that is another page."""
        dom = self._dom
        traffic = self._traffic
        if (button := await dom.find_soon("usable", css, [])) is None:
            return False
        # Anything on a page may change, so it is best told by its items.
        is_exact = bool(self._render.capture or await dom.ask("hasItems", self._render.items))
        selectors = self._render.items if is_exact else ("body",)
        before = await self._state(selectors)
        harmless = {url.partition("?")[0] for url in traffic.answers.failures}
        await dom.act("click", button)
        await self._await_change(before, selectors, is_exact)
        after = await self._state(selectors)
        has_turned = after != before
        # A page that did not load must not pass for the end of the list.
        failures = [error for url, error in traffic.answers.failures.items() if url.partition("?")[0] not in harmless]
        if failures and not (is_exact and has_turned and after and await dom.find_soon("usable", css, [])):
            raise failures[0]
        if has_turned and len(before) > 1 and after[: len(before)] == before:
            raise RequestError(
                "next's click adds to the list instead of replacing it", css, id="click-adds", hint="render's click"
            )
        return has_turned

    async def _await_change(self, before: list[str], selectors: tuple[str, ...], is_exact: bool) -> None:
        dom = self._dom
        began = monotonic()
        longest = self._dom.longest_wait
        while True:
            await asyncio.sleep(POLL_SECONDS)
            state = await self._state(selectors)
            now = monotonic()
            if dom.is_loading:
                continue
            if is_exact and state and state != before:
                break
            if not state:
                patience = longest
            elif state == before:
                patience = CHANGING_SECONDS
            else:
                patience = PATIENCE_SECONDS
            # A page that keeps making requests is never idle for long.
            idle = PATIENCE_SECONDS if now - began < longest else QUIET_SECONDS
            if now - began > patience and now - self._traffic.active_at > idle:
                break
        await dom.settle()

    async def _state(self, selectors: tuple[str, ...]) -> list[str]:
        """Empty while the page is not ready."""
        if self._render.capture:
            return [str(self._traffic.answers.captured)]
        if self._render.wait_for and not await self._dom.find("first", self._render.wait_for):
            return []
        contents: list[str] = await self._dom.ask("contents", selectors)
        return contents

    async def _walk_down(self) -> tuple[int, int]:
        """To the list's current bottom, a screen at a time. Gives how many rows it had, and where that bottom was."""
        dom = self._dom
        goes_on = True
        await self._await_rows()
        rows, bottom, _ = await dom.ask("collect")
        while goes_on:
            goes_on = await dom.ask("scrollScreen", bottom)
            if goes_on:
                await self._await_rows()
            rows, _, _ = await dom.ask("collect")
        return rows, bottom

    async def _await_rows(self) -> None:
        """A screen that is still half empty gets longer."""
        for share, quiet in ((1, QUIET_SECONDS), (0.5, PATIENCE_SECONDS)):
            if await self._dom.ask("isFilled", share) and not self._dom.is_loading:
                return
            await self._dom.settle(quiet)

    async def _has_lost_text(self) -> bool:
        return bool(await self._dom.ask("lostText") > _MUCH_TEXT)

    async def _grows(self, before: list[int]) -> bool:
        for pause in (0, PATIENCE_SECONDS - QUIET_SECONDS):
            await asyncio.sleep(pause)
            if _grew(before, await self._dom.settle()):
                return True
        return False


def _grew(before: list[int], after: list[int]) -> bool:
    return after[0] > before[0] or after[1] > before[1] + _SOME_TEXT or after[2] > before[2]
