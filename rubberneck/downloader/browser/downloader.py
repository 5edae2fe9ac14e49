"""Decides which responses are rendered."""

import os
import threading
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Any

from rubberneck.downloader.base import Downloader
from rubberneck.downloader.browser.chromium import Chromium, find_chromium
from rubberneck.downloader.browser.network import Network
from rubberneck.downloader.browser.tab import Tab
from rubberneck.downloader.http.base import MAX_BYTES, TIMEOUT, check_positive
from rubberneck.errors import import_extra
from rubberneck.model import Render, Request, Response
from rubberneck.model.component import Context
from rubberneck.registry import REGISTRIES, ComponentSpec
from rubberneck.version import USER_AGENT
from rubberneck.web import media

# More would only share the processors, and miss their deadlines together.
MAX_TABS = min(8, 2 * (os.cpu_count() or 1))


class BrowserDownloader(Downloader):
    """With a `fallback`, only requests with `render` are rendered; without one, every page is.

    A fallback that is given by name gets the options given here.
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
        fallback: Downloader | ComponentSpec | str | None = None,
    ) -> None:
        check_positive(timeout=timeout, max_bytes=max_bytes, rate=1 if rate is None else rate)
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._rate = rate
        self._program = chromium
        self._default = Render() if fallback is None else None
        self._tabs = threading.Semaphore(MAX_TABS)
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
        self._plain.bind(context)

    def open(self) -> None:
        self._chromium = Chromium(import_extra("playwright.async_api", "browser"), find_chromium(self._program))
        self._plain.open()
        self._network = Network(self._plain, self._rate)

    def close(self) -> None:
        try:
            self._chromium.close()
        finally:
            self._network.close()
            self._plain.close()

    def fetch(self, request: Request) -> Iterable[Any] | None:
        is_page = request.role in ("page", "detail") and request.save_to is None and not request.is_prerequisite
        render = request.render or self._default
        return self._render(request, render) if render and is_page else self._plain.fetch(request)

    def _render(self, request: Request, render: Render) -> Iterator[Any]:
        began = monotonic()
        values = list(self._plain.fetch(request) or ())
        left = self._timeout - (monotonic() - began)  # the wait for a tab, and for Chromium to start, is not counted
        for value in values:
            if isinstance(value, Response) and _is_document(value):
                tab = Tab(request, value, render, self._network, self._max_bytes)
                with self._tabs:
                    rendered = self._chromium.run(tab.read, left, self.user_agent)
                yield from rendered
            else:
                yield value


def _build(given: Downloader | ComponentSpec | str, **options: Any) -> Downloader:
    registry = REGISTRIES["downloader"]
    spec = ComponentSpec(given) if isinstance(given, str) else given
    if isinstance(spec, ComponentSpec):
        known = registry.options(spec.name)
        shared = {name: value for name, value in options.items() if known is None or name in known}
        spec = ComponentSpec(spec.name, {**shared, **spec.options})
    plain: Downloader = registry.build(spec)
    return plain


def _is_document(response: Response) -> bool:
    if not (response.ok and response.body) or response.kind != "html":
        return False
    return media.essence(response.content_type) in ("text/html", "application/xhtml+xml", "")
