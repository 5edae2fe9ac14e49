"""Single pages, from the web or from files, fetched and read by a definition's rules."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import url2pathname
from weakref import finalize

from declarative.client.background import BackgroundCrawl
from declarative.client.parsing import Parsed, Parser
from declarative.client.saved import NOWHERE, read_saved
from declarative.client.state import MemoryState
from declarative.compiler import Compiled, compile_definition, secrets_of, spider_components
from declarative.definition import Definition, Settings, load
from declarative.definition.model import PageType
from declarative.extract.formats import is_readable
from declarative.folders import first_folder
from declarative.middlewares.credentials import setting_secrets
from declarative.spider.layers import Layers
from declarative.spider.requests import Message
from declarative.spider.route import Route
from declarative.spider.session import RUN, fresh_run_values
from declarative.spider.spider import refusal
from declarative.spider.starts import requests_of
from rubberneck.errors import RequestError, RubberneckError, UsageError
from rubberneck.model import Context, Preview, Request, Response, Secrets
from rubberneck.registry import ComponentSpec, suggest
from rubberneck.web import urls

_HOST_FIRST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?/|www\.")
# How many requests of each start entry are compared with a given URL, and how many sitemaps are read for pages.
_MOST_COMPARED = 1000
_MOST_SITEMAPS = 20


class FetchError(RubberneckError):
    """A page that was needed could not be had. `id` is that of the failure, and `response` what came instead."""

    def __init__(self, message: str, id: str, response: Response | None = None) -> None:
        super().__init__(message)
        self.id = id
        self.response = response


def is_url(url_or_file: str) -> bool:
    return url_or_file.lstrip().lower().startswith(("http://", "https://"))


def checked_url(url: str) -> str:
    """Give a typed address without the space around it. One that is malformed raises `UsageError`."""
    url = url.strip()
    try:
        urls.split(url)
    except urls.BadUrl as error:
        raise UsageError(str(error)) from error
    return url


def explained(url: str, error: RequestError) -> str:
    return f"{url}: {error}" + (f" (hint: {error.hint})" if error.hint else "")


class Client:
    """Fetches as a run would, but keeps nothing on disk. `settings` are for use without a definition.

    Nothing is started before the first request. It is closed by `with`, by `close`, or at exit.
    """

    def __init__(self, site: Definition | str | Path | None = None, *, settings: Settings | None = None) -> None:
        definition = load(site) if isinstance(site, str | Path) else site
        self._definition = definition
        self._settings = definition.settings if definition else settings or Settings()
        self._stack = ExitStack()
        self.close = finalize(self, self._stack.close)
        self.state = MemoryState({RUN: fresh_run_values()})
        self.secrets = Secrets(secrets_of(definition) if definition else setting_secrets(self._settings))
        self.preview = Preview()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def get(self, url_or_file: str, page_type: str | None = None) -> Response:
        """One page, as a start URL of this page type. By default that is its start URL's, else the first."""
        if not is_url(url_or_file):
            return self._saved(url_or_file, page_type)
        return self.get_request(self.request_to(url_or_file, page_type))

    def request_to(self, url: str, page_type: str | None = None) -> Request:
        """Give the request that `get` sends for an address."""
        return self._request_for(checked_url(url), page_type)

    def follow(self, response: Response, url: str) -> Response | RequestError:
        """A link on a page, within the scope and the address guard that a run would keep it to."""
        came = response.request
        return self.fetch([came.replace(url=url, depth=1, referer=response.url, home=came.home, public_only=True)])[0]

    def get_request(self, request: Request) -> Response:
        """As `fetch`, for one request that has to succeed."""
        (received,) = self._download([request])
        answer = _checked(received)
        if isinstance(answer, RequestError):
            message = self.secrets.mask(f"cannot fetch {explained(request.url, answer)}")
            raise FetchError(message, answer.id, received if isinstance(received, Response) else None)
        return answer

    def fetch(self, requests: Sequence[Request]) -> list[Response | RequestError]:
        """In order. What a run would not parse is an error: a status that is not 2xx, or a body that is no page."""
        return [_checked(answer) for answer in self._download(requests)]

    def parse(self, response: Response) -> Parsed:
        """What a run would make of it. Its links are the ones to hand to `fetch`."""
        return self._parser.parse(response)

    def parse_as(self, response: Response, page_type: PageType) -> Parsed:
        """Parse a response by other rules than those of its page type, such as rules that are being tried out."""
        assert self._definition
        own = self._compiled.spider_class.reader.page_type(response.request.meta.get("page"))
        pages = {**self._definition.pages, own.name: replace(page_type, name=own.name, item_type=own.item_type)}
        compiled = compile_definition(replace(self._definition, pages=pages))
        with ExitStack() as stack:
            return Parser(compiled, Context(compiled.spider_class.name, self.state), stack).parse(response)

    def starts(self, limit: int) -> list[Request]:
        """The first start requests. A sitemap is fetched, and gives its pages."""
        assert self._definition
        found: list[Request] = []
        for index in range(len(self._definition.start_urls)):
            found += self.starts_of(index, limit - len(found))
        return found

    def starts_of(self, index: int, limit: int) -> list[Request]:
        """As `starts`, for one entry of `start_urls`."""
        self._check_environment()
        waiting, sitemaps = list(islice(self._written_starts(index), limit)), 0
        found: list[Request] = []
        while waiting and len(found) < limit:
            if (request := waiting.pop(0)).role != "index":
                found.append(request)
            elif (sitemaps := sitemaps + 1) <= _MOST_SITEMAPS:
                parsed = self.parse(self.get_request(request))
                if parsed.error:
                    raise RubberneckError(self.secrets.mask(f"cannot read {explained(request.url, parsed.error)}"))
                waiting[:0] = [link.request for link in parsed.links]
        return found

    @cached_property
    def _compiled(self) -> Compiled:
        assert self._definition
        return compile_definition(self._definition)

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self._compiled, Context(self._compiled.spider_class.name, self.state), self._stack)

    @cached_property
    def _crawl(self) -> BackgroundCrawl:
        self._check_environment()
        components: dict[str, Any] = (
            self._compiled.components
            if self._definition
            else spider_components(first_folder("page", self._settings), self._settings)
        )
        if (downloader := components["downloader"]).name == "browser":
            options = {**downloader.options, "preview": self.preview}
            components = components | {"downloader": ComponentSpec("browser", options)}
        crawl = BackgroundCrawl(components, self.state)
        self._stack.callback(crawl.close)
        return crawl

    def _download(self, requests: Sequence[Request]) -> list[Response | RequestError]:
        try:
            return self._crawl.download([self._with_home(request) for request in requests])
        except RubberneckError as error:
            error.args = (self.secrets.mask(str(error)),)
            raise

    def _check_environment(self) -> None:
        if self._definition:
            self._definition.check_environment()

    def _written_starts(self, index: int) -> Iterator[Request]:
        assert self._definition
        stand_ins = self._compiled.spider_class.reader.stand_ins
        for request in requests_of(self._definition, index, Layers(stand_ins, self.state.read(RUN))):
            if isinstance(request, Request):
                yield request.replace(depth=0, home=request.origin)

    @cached_property
    def _known_starts(self) -> list[Request]:
        found: list[Request] = []
        for index in range(len(self._definition.start_urls) if self._definition else 0):
            # A page that is given by hand has no need of the list of start URLs.
            with suppress(UsageError):
                found += (start for start in islice(self._written_starts(index), _MOST_COMPARED) if start.origin)
        return found

    def _with_home(self, request: Request) -> Request:
        return request.replace(home=request.home or self._home(request))

    def _home(self, request: Request) -> str:
        """The definition's headers and passwords go to a request's home, so another site must not become that."""
        if self._definition is None or any(start.origin == request.origin for start in self._known_starts):
            return request.origin
        return self._known_starts[0].origin if self._known_starts else urls.split(NOWHERE).origin

    def _request_for(self, url: str, page_type: str | None) -> Request:
        """A start URL is sent as the definition has it, and another URL on its site gets its headers."""
        if self._definition is None:
            return Request(url.partition("#")[0], depth=0, text_only=True)
        pages, origin = self._definition.pages, urls.split(url).origin
        if page_type is not None and page_type not in pages:
            raise UsageError(f"there is no page type '{page_type}'; {suggest(page_type, pages)}")
        near = [start for start in self._known_starts if start.origin == origin]
        for start in near:
            if start.role == "page" and start.replace(url=url).fingerprint() == start.fingerprint():
                message, route, page_type = Message.of(start), Route.of(start.meta), page_type or start.meta["page"]
                break
        else:
            message, route = Message(url), Route(Route.of(near[0].meta).start if near else None)
        target = pages[page_type or next(iter(pages))]
        is_detail = any(target.name in page.merged_details for page in pages.values())
        request = message.to(target, route, "detail" if is_detail else "page", depth=0)
        return request.replace(home=self._home(request))

    def _saved(self, name: str, page_type: str | None) -> Response:
        path = Path(url2pathname(urlsplit(name).path) if name.startswith("file:") else name)
        if _HOST_FIRST.match(name) and not path.exists():
            raise UsageError(f"there is no file {name}; if that is a URL, write it as https://{name}")
        start = self._known_starts[0].url if self._known_starts else NOWHERE
        settings = self._settings
        response = read_saved(path, start, max_bytes=settings.max_bytes, forced_encoding=settings.encoding)
        # Its address may be a guess, which says nothing of its page type.
        first = next(iter(self._definition.pages)) if self._definition else None
        request = self._request_for(response.url, page_type or first)
        response.request = request.replace(home=request.origin)
        return response


def _checked(response: Response | RequestError) -> Response | RequestError:
    if isinstance(response, RequestError):
        return response
    if not response.ok:
        return refusal(response)
    if response.request.text_only and response.kind == "binary" and not is_readable(response, None):
        return RequestError("not a page", response.content_type, id="not-a-page")
    return response
