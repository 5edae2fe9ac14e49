"""One Chromium for all threads. Playwright is tied to one thread, so it gets its own, with an event loop."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar

from rubberneck.downloader.http import errors

Result = TypeVar("Result")

START_SECONDS = 60
# A browser that takes longer to open or close a tab is given up.
ANSWER_SECONDS = 20

_FLAGS = [
    # Chromium itself reaches no host, not even by address. So what is not intercepted, such as a WebSocket, fails.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]


class Chromium:
    """Starts at the first `run`, and again whenever it has died. `run`, `call` and `close` are for any thread."""

    def __init__(
        self, playwright: Any, program: str, user_agent: str, locale: str | None, timezone: str | None
    ) -> None:
        self._playwright = playwright
        self._program = program
        self._tab_options = {
            "user_agent": user_agent,
            "locale": locale and locale.replace("_", "-"),
            "timezone_id": timezone,
            "service_workers": "block",
            "accept_downloads": False,
        }
        self._lock = threading.Lock()  # guards the next three
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread: threading.Thread | None = None
        self._closed = False
        # The rest belongs to the loop's thread.
        self._starting = asyncio.Lock()
        self._driver: Any = None
        self._browser: Any = None
        self._visits: set[asyncio.Task[Any]] = set()
        self._chores: set[asyncio.Task[None]] = set()

    def run(self, read: Callable[[], Awaitable[Result]]) -> Result:
        """Await `read` in the loop's thread."""
        with self._lock:
            if self._closed:
                raise errors.error_for(errors.CLOSED)
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                self._thread = threading.Thread(target=self._loop.run_forever, name="rubberneck-browser", daemon=True)
                self._thread.start()
            future = asyncio.run_coroutine_threadsafe(self._visit(read), self._loop)
        try:
            return future.result()
        except CancelledError:
            raise errors.error_for(errors.CLOSED) from None

    def call(self, function: Callable[[], None]) -> None:
        """Have the loop's thread call it, without waiting."""
        with self._lock:
            if self._loop:
                self._loop.call_soon_threadsafe(function)

    def close(self) -> None:
        with self._lock:
            loop, self._loop, self._closed = self._loop, None, True
        if loop and self._thread:
            asyncio.run_coroutine_threadsafe(self._stop(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            loop.close()

    async def _visit(self, read: Callable[[], Awaitable[Result]]) -> Result:
        task = asyncio.current_task()
        assert task
        self._visits.add(task)
        task.add_done_callback(self._visits.discard)
        try:
            return await read()
        except self._playwright.Error as error:
            raise errors.error_for(errors.CRASHED, _first_line(error)) from error

    def discard(self, page: Any) -> None:
        self._in_background(self._discard(page.context.browser, page.context))

    async def open_tab(self) -> Any:
        """A new page that shares nothing with others."""
        for _ in range(2):  # a browser that has just died still seems connected
            browser = await self._running()
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    return await (await browser.new_context(**self._tab_options)).new_page()
            except self._playwright.Error:
                self._abandon(browser)
            except TimeoutError:
                self._abandon(browser)
                break
        raise errors.error_for(errors.CRASHED, "Chromium would not open a tab")

    async def _running(self) -> Any:
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                try:
                    self._driver = self._driver or await self._playwright.async_playwright().start()
                    self._browser = await self._launch()
                except Exception as error:  # Playwright has no narrower type for a driver that won't start
                    raise errors.error_for(errors.NO_BROWSER, f"{self._program}: {_first_line(error)}") from error
            return self._browser

    async def _launch(self) -> Any:
        # Ctrl-C is the engine's to handle: it lets the pages in flight finish.
        options = {"executable_path": self._program, "args": _FLAGS, "timeout": START_SECONDS * 1000}
        options |= {"handle_sigint": False, "handle_sigterm": False}
        if not (hasattr(os, "geteuid") and os.geteuid() == 0):
            with suppress(self._playwright.Error):  # many containers allow no sandbox
                return await self._driver.chromium.launch(chromium_sandbox=True, **options)
        return await self._driver.chromium.launch(chromium_sandbox=False, **options)

    def _in_background(self, chore: Coroutine[Any, Any, None]) -> None:
        self._chores.add(task := asyncio.create_task(chore))
        task.add_done_callback(self._chores.discard)

    async def _discard(self, browser: Any, context: Any) -> None:
        try:
            await asyncio.wait_for(context.close(), ANSWER_SECONDS)
        except (TimeoutError, self._playwright.Error):
            self._abandon(browser)

    def _abandon(self, browser: Any) -> None:
        if self._browser is browser:
            self._browser = None
            self._in_background(self._end(browser))

    async def _end(self, browser: Any) -> None:
        with suppress(self._playwright.Error):
            await browser.close()  # Playwright kills one that does not leave

    async def _stop(self) -> None:
        for task in self._visits:
            task.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)
        if self._driver:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._driver.stop(), ANSWER_SECONDS)  # it takes the browser with it
        rest = asyncio.all_tasks() - {asyncio.current_task()}
        for task in rest:
            task.cancel()
        await asyncio.gather(*rest, return_exceptions=True)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
