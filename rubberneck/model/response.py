"""What came back."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, Self

from rubberneck.model.headers import Headers, HeaderSource
from rubberneck.model.lazy import lazy
from rubberneck.model.request import Request
from rubberneck.web import encoding, urls
from rubberneck.web.http import media

if TYPE_CHECKING:
    from parsel import Selector, SelectorList

    from rubberneck.web.tree.elements import Element
    from rubberneck.web.tree.html import Page


class Response:
    """One HTTP response, with its body decompressed.

    `cookies` holds those that this response set. `private` says that it came from a loopback or private address,
    `saved` is where a request with `save_to` put the body, and `forced_encoding` overrules what the page declares.
    `facts` are JSON values that the built-in components note of it, for the store. Its copies share them.
    """

    def __init__(
        self,
        url: str,
        status: int = 200,
        body: bytes | str = b"",
        headers: HeaderSource = None,
        request: Request | None = None,
        cookies: Mapping[str, str] | None = None,
        *,
        private: bool = False,
        saved: str | None = None,
        forced_encoding: str | None = None,
        fetched_at: float | None = None,
        facts: dict[str, Any] | None = None,
    ) -> None:
        if isinstance(body, str):
            body, forced_encoding = body.encode("utf-8", "replace"), "utf-8"
        self.url = url
        self.status = status
        self.body = body or b""
        self.headers = headers if type(headers) is Headers else Headers(headers)
        self.request = request or Request(url)
        self.cookies = dict(cookies) if cookies else {}
        self.private = private
        self.saved = saved
        self.forced_encoding = forced_encoding
        self.fetched_at = time.time() if fetched_at is None else fetched_at
        self.facts = {} if facts is None else facts

    def __repr__(self) -> str:
        return f"<Response {self.status} {self.url}>"

    def replace(self, **changes: Any) -> Self:
        """A copy with these attributes changed."""
        return type(self)(**({name: getattr(self, name) for name in _GIVEN} | changes))

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        return str(self.headers.get("content-type", ""))

    @lazy
    def kind(self) -> Literal["html", "xml", "binary"]:
        return media.kind(self.content_type, self.body)

    @lazy
    def decoded(self) -> encoding.Decoded:
        return encoding.decode(self.body, self.content_type, self.forced_encoding)

    @property
    def text(self) -> str:
        """The body, decoded as a browser decodes it."""
        return self.decoded.text

    @lazy
    def page(self) -> "Page":
        from rubberneck.web.tree import html

        return html.parse(self.text, xhtml="xhtml" in self.content_type)

    @property
    def html(self) -> "Element":
        """The root of the tree that a browser would build. It is shared, so leave it unchanged."""
        return self.page.root

    @lazy
    def xml(self) -> "Element":
        """The root of the body read as XML, without namespaces."""
        from rubberneck.web.tree import xml

        return xml.parse(self.text)

    @lazy
    def base_url(self) -> str:
        """What relative links are resolved against."""
        with suppress(urls.BadUrl):
            if self.kind == "html" and self.page.base:
                return urls.join(self.url, self.page.base)
        return self.url

    @lazy
    def selector(self) -> "Selector":
        from rubberneck.web.tree import parsel

        if self.kind == "xml":
            return parsel.Selector(root=self.xml, type="xml")
        return parsel.PageSelector(self.html)

    def forget_trees(self) -> None:
        """Free the text and the trees. They are made again if they are asked for."""
        for name in ("page", "xml", "selector", "decoded"):
            vars(self).pop(name, None)

    def css(self, query: str) -> "SelectorList[Selector]":
        return self.selector.css(query)

    def xpath(self, query: str, **variables: Any) -> "SelectorList[Selector]":
        return self.selector.xpath(query, **variables)

    def json(self) -> Any:
        return json.loads(self.text)

    def follow(self, link: str, **options: Any) -> Request:
        """A request for a link on this page, resolved as a browser would. Options are those of `Request`."""
        return Request(urls.join(self.base_url, link, self.decoded.encoding), **options)


_GIVEN = (
    *("url", "status", "body", "headers", "request", "cookies"),
    *("private", "saved", "forced_encoding", "fetched_at", "facts"),
)
