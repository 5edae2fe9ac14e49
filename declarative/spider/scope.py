"""The hosts that a crawl may visit."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from declarative.definition.model import Definition
from declarative.spider.hosts import NamedHosts, bare, fixed_url
from declarative.spider.session import fresh_run_values
from declarative.spider.starts import requests_of
from rubberneck.errors import UsageError
from rubberneck.model import Request, SharedState
from rubberneck.web import urls

# Of a longer list, later hosts are in scope only for the pages that their own start URLs lead to.
_MOST_LISTED = 10_000


class CrawlScope:
    """The named hosts, those of the start URLs and those that they redirect to, with and without `www.`."""

    def __init__(self, definition: Definition | None, named: NamedHosts) -> None:
        self._definition = definition
        self.named = named
        self._is_open = definition is not None and definition.settings.allowed_domains == "any"

    def allows(self, request: Request, home: str | None, state: SharedState | None) -> bool:
        """Whether a request is in scope. A malformed URL is let through, to fail with its own reason."""
        if self._is_open or request.role == "file" or request.origin in ("", home):
            return True
        hostname = urls.split(request.url).hostname
        if hostname in self.named or (home and bare(hostname) == bare(urls.split(home).hostname)):
            return True
        return bare(hostname) in self._listed or bool(state and state.read(_section(hostname)))

    @cached_property
    def _listed(self) -> set[str]:
        """The start URLs' hosts, read ahead so that the scope does not depend on how far the crawl has come."""
        return {bare(url.hostname) for url in start_addresses(self._definition)} if self._definition else set()


def start_addresses(definition: Definition) -> Iterator[urls.Url]:
    """Enough of the start URLs to know their hosts and passwords."""
    for index, start in enumerate(definition.start_urls):
        if url := fixed_url(start.request.url):
            yield url
            continue
        # A bad file is reported where it is read for the crawl.
        with suppress(UsageError):
            for request in islice(requests_of(definition, index, fresh_run_values()), _MOST_LISTED):
                if isinstance(request, Request) and request.origin:
                    yield urls.split(request.url)


def admit_host(state: SharedState, hostname: str) -> None:
    """Bring the host that a start URL has led to into scope, for the rest of the run."""
    state.write(_section(hostname), {"start": True}, durable=True)


def _section(hostname: str) -> str:
    return f"scope {bare(hostname)}"
