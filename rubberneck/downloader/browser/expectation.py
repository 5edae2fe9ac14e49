"""Keeps a request for items that failed, or hangs, from passing for the end of a list."""

import asyncio
from typing import Self

from rubberneck.downloader.browser.dom import POLL_SECONDS, Dom
from rubberneck.errors import RequestError


class Expectation:
    """Made before something that should bring items. What had failed or hung by then is harmless."""

    def __init__(self, dom: Dom, selectors: tuple[str, ...], before: list[str]) -> None:
        self._dom = dom
        self._answers = answers = dom.traffic.answers
        self._selectors = selectors
        self._before = before
        self._harmless = {_without_query(url) for url in (*answers.failures, *answers.open_calls.values())}

    @classmethod
    async def from_now(cls, dom: Dom, selectors: tuple[str, ...]) -> Self:
        """`selectors` are those of the page's items, if they are known."""
        return cls(dom, selectors, await dom.ask("contents", selectors) if selectors else [])

    async def check(self, *, has_grown: bool) -> bool:
        """Raise if no items came, and a request has failed. Gives whether items came only after a further wait.

        Without selectors, items came if the page `has_grown`.
        """
        dom = self._dom
        if not (self._failure() or self._open_call()) or await self._has_new_items(has_grown):
            return False
        size = await dom.size()
        if url := self._open_call():
            reason = "a rendered page's own request failed: timed out"
            dom.missing = RequestError(reason, url, id="page-request-failed", hint="timeout", transient=True)
            while url in self._answers.open_calls.values():
                await asyncio.sleep(POLL_SECONDS)
            dom.missing = None
            if await self._has_new_items((await dom.settle())[0] > size[0] and not self._failure()):
                return True
        if failure := self._failure():
            raise failure
        return False

    async def _has_new_items(self, has_grown: bool) -> bool:
        """An error message makes a page grow too, so its items are asked if they can be."""
        if not self._selectors:
            return has_grown
        return await self._dom.ask("contents", self._selectors) not in ([], self._before)

    def _failure(self) -> RequestError | None:
        failures = self._answers.failures.items()
        return next((error for url, error in failures if _without_query(url) not in self._harmless), None)

    def _open_call(self) -> str | None:
        calls = self._answers.open_calls.values()
        return next((url for url in calls if _without_query(url) not in self._harmless), None)


def _without_query(url: str) -> str:
    return url.partition("?")[0]
