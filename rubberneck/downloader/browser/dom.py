"""Asks the document that a tab shows, through `page.js`, and waits for it."""

import asyncio
from importlib.resources import files
from time import monotonic
from typing import Any

from rubberneck.downloader.browser.traffic import Traffic
from rubberneck.errors import RequestError

SCRIPT = files(__package__).joinpath("page.js").read_text("utf-8")
POLL_SECONDS = 0.05
# A page is ready once it has neither changed nor made a request for this long.
QUIET_SECONDS = 0.4
# How much longer a timer may take to add content after a click or a scroll.
PATIENCE_SECONDS = 1
# Some pages never go quiet. A page that only changes is waited for this long, and one with requests open the next.
CHANGING_SECONDS = 3
LOADING_SECONDS = 10

_CALL = "([name, ...values]) => window[Symbol.for('rubberneck')][name](...values)"
_IS_CSS = "css => { try { document.querySelector(css); return true } catch { return false } }"


class Dom:
    """The live page in a tab.

    `ends_at` is the page's deadline. The tab enforces it, and then fails with `missing`, if that is set.
    """

    def __init__(self, page: Any, traffic: Traffic) -> None:
        self.page = page
        self.traffic = traffic
        self.ends_at = 0.0
        self.missing: RequestError | None = None
        self._endless: set[asyncio.Task[None]] = set()  # requests that are no longer waited for
        self._restless = False

    @property
    def is_loading(self) -> bool:
        return bool(self.traffic.pending - self._endless)

    @property
    def longest_wait(self) -> float:
        return min(LOADING_SECONDS, (self.ends_at - monotonic()) / 2)

    async def check(self, css: str) -> None:
        if not await self.page.evaluate(_IS_CSS, css):
            raise RequestError(
                "a selector that the browser cannot read",
                f"{css!r} is not plain CSS",
                id="unusable-selector",
                hint="render",
            )

    async def ask(self, *call: Any) -> Any:
        return await self._evaluate(self.page.evaluate, call)

    async def act(self, *call: Any) -> None:
        """As `ask`, but never twice."""
        await self._evaluate(self.page.evaluate, call, again=False)

    async def find(self, *call: Any) -> Any:
        """As `ask`, for an element or None."""
        return (await self._evaluate(self.page.evaluate_handle, call)).as_element()

    async def find_soon(self, *call: Any, seconds: float = PATIENCE_SECONDS) -> Any:
        """It may come and go while the page loads."""
        give_up = monotonic() + seconds
        while (element := await self.find(*call)) is None:
            if monotonic() > give_up:
                await self.settle()
                return await self.find(*call)
            await asyncio.sleep(POLL_SECONDS)
        return element

    async def wait_for(self, *call: Any, missing: RequestError | None = None) -> Any:
        self.missing = missing
        while (element := await self.find(*call)) is None:
            await asyncio.sleep(POLL_SECONDS)
        self.missing = None
        return element

    async def size(self) -> list[int]:
        """In elements, characters and captured answers."""
        return [*await self.ask("size"), self.traffic.answers.captured]

    async def settle(self, quiet: float = QUIET_SECONDS) -> list[int]:
        """Wait until the page is quiet, and give its size."""
        traffic = self.traffic
        longest = self.longest_wait
        size: list[int] = []
        began = changed_at = monotonic()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if traffic.is_navigating or not await self.ask("isLoaded"):
                began = changed_at = monotonic()
                continue
            earlier = size
            size = await self.size()
            now = monotonic()
            if earlier and size != earlier and not self._restless:
                changed_at = now
            if not self.is_loading and now - max(changed_at, traffic.active_at) > quiet:
                return size
            if not self.is_loading and now - max(began, traffic.active_at) > CHANGING_SECONDS:
                self._restless = True
                return size
            if now - began > longest:
                if self.is_loading:
                    traffic.note(
                        "a rendered page was read while it was still loading", id="still-loading", hint="wait_for"
                    )
                self._endless |= traffic.pending
                return size

    async def _evaluate(self, evaluate: Any, call: tuple[Any, ...], *, again: bool = True) -> Any:
        """If the tab goes to another document meanwhile, that one is asked."""
        from playwright.async_api import Error

        while True:
            try:
                return await evaluate(_CALL, list(call))
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise
            if not again:
                return None
            await asyncio.sleep(POLL_SECONDS)
