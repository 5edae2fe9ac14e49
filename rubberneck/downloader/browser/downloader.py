"""Decides which responses are rendered."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from rubberneck.downloader.base import Downloader
from rubberneck.downloader.browser.chromium import Chromium
from rubberneck.downloader.browser.network import Network
from rubberneck.downloader.browser.tab import Shared, Tab
from rubberneck.downloader.browser.traffic import is_document
from rubberneck.downloader.chromium_path import find_chromium
from rubberneck.downloader.http.base import MAX_BYTES, TIMEOUT, check_positive
from rubberneck.errors import RequestError, import_extra
from rubberneck.model import Preview, Render, Request, Response, Stream
from rubberneck.model.component import Context
from rubberneck.registry import REGISTRIES, ComponentSpec
from rubberneck.version import USER_AGENT

# More would only share the processors, and miss their deadlines together.
MAX_TABS = min(8, 2 * (os.cpu_count() or 1))
# Tabs that wait for the request for their next page.
MAX_KEPT = 16


class BrowserDownloader(Downloader):
    """With a `fallback`, only requests with `render` are rendered; without one, every page is.

    A fallback that is given by name gets the options given here. `preview` is filled in at each rendered page.
    """

    def __init__(
        self,
        *,
        timeout: float = TIMEOUT,
        max_bytes: int = MAX_BYTES,
        user_agent: str = USER_AGENT,
        proxy: str | None = None,
        verify_tls: bool | str = True,
        legacy_tls: bool = False,
        encoding: str | None = None,
        named_hosts: Iterable[str] = (),
        rate: float | None = None,
        chromium: str | None = None,
        locale: str | None = None,
        timezone: str | None = None,
        fallback: Downloader | ComponentSpec | str | None = None,
        preview: Preview | None = None,
    ) -> None:
        check_positive(timeout=timeout, max_bytes=max_bytes, rate=1 if rate is None else rate)
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._rate = rate
        self._program = chromium
        self._locale = locale
        self._timezone = timezone
        self._default = Render() if fallback is None else None
        self._tabs = threading.Semaphore(MAX_TABS)
        self._preview = preview
        self._admit: Callable[[Request], Stream] = lambda request: [request]
        self._lock = threading.Lock()
        self._kept: dict[object, Tab] = {}  # oldest first; the lock guards it
        self._plain = _build(
            fallback or "session_pool",
            timeout=timeout,
            max_bytes=max_bytes,
            user_agent=user_agent,
            proxy=proxy,
            verify_tls=verify_tls,
            legacy_tls=legacy_tls,
            encoding=encoding,
            named_hosts=named_hosts,
        )
        self.user_agent = self._plain.user_agent if user_agent == USER_AGENT else user_agent

    def bind(self, context: Context) -> None:
        self._admit = context.admit
        self._plain.bind(context)

    def open(self) -> None:
        playwright = import_extra("playwright.async_api", "browser")
        self._chromium = Chromium(
            playwright, find_chromium(self._program), self.user_agent, self._locale, self._timezone
        )
        self._plain.open()
        self._network = Network(self._plain, self._rate)
        self._shared = Shared(self._chromium, self._network, self._admit, self._timeout, self._max_bytes, self._preview)

    def close(self) -> None:
        try:
            self._chromium.close()
        finally:
            self._network.close()
            self._plain.close()

    def fetch(self, request: Request) -> Iterable[Any] | None:
        is_page = request.role in ("page", "detail") and request.save_to is None
        render = request.render or (None if request.is_prerequisite else self._default)
        if self._preview and is_page and not request.is_prerequisite:
            self._preview.screenshot = None
            self._preview.json_urls = []
        return self._render(request, render) if render and is_page else self._plain.fetch(request)

    def _render(self, request: Request, render: Render) -> Iterator[Any]:
        key = (request.method, request.url, request.body, request.jar, replace(render, page=0))
        with self._lock:
            is_on_the_way = key in self._kept and self._kept[key].number < render.page
            kept = self._kept.pop(key) if is_on_the_way else None
        if kept and kept.is_open:
            yield from self._read(key, kept, request, self._timeout)
            return
        began = monotonic()
        values = list(self._plain.fetch(request) or ())
        left = self._timeout - (monotonic() - began)  # the wait for a tab, and for Chromium to start, is not counted
        for value in values:
            if isinstance(value, Response) and is_document(value):
                yield from self._read(key, Tab(request, value, render, self._shared), request, left)
            elif isinstance(value, Response) and value.ok and render.page:
                raise RequestError(
                    "a list in the browser is no longer an HTML page", value.content_type, id="list-changed"
                )
            else:
                yield value

    def _read(self, key: object, tab: Tab, request: Request, seconds: float) -> list[Any]:
        with self._tabs:
            values = self._chromium.run(partial(tab.read, request, seconds))
        if tab.is_open:
            with self._lock:
                spare = self._kept.pop(key, None)
                self._kept[key] = tab
                spare = self._kept.pop(next(iter(self._kept))) if len(self._kept) > MAX_KEPT else spare
            if spare:
                self._chromium.call(spare.close)
        return values


def _build(given: Downloader | ComponentSpec | str, **options: Any) -> Downloader:
    registry = REGISTRIES["downloader"]
    spec = ComponentSpec(given) if isinstance(given, str) else given
    if isinstance(spec, ComponentSpec):
        known = registry.options(spec.name)
        shared = {name: value for name, value in options.items() if known is None or name in known}
        spec = ComponentSpec(spec.name, {**shared, **spec.options})
    plain: Downloader = registry.build(spec)
    return plain
