"""Text to lxml trees.

An HTML tree is the one that a browser's inspector shows, with every name in lower case, those of SVG too. What
`template` and `noscript` hold is there as their children.
"""

import re
from typing import TYPE_CHECKING

from rubberneck.web import metas, urls

if TYPE_CHECKING:
    from lxml.etree import _Element

# A page that waits longer than this is meant to be read.
_PROMPT_SECONDS = 10
_MAY_REFRESH = re.compile(r"""-(?i:equiv\s*+=\s*+["']?\s*+refresh)""")
_REFRESH = re.compile(r"\s*+(?=[\d.])(\d*+)[\d.]*+(?=[\s;,])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(.*)", re.I | re.S | re.A)
_DOCUMENT = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype|html|head|body)[\s>]", re.IGNORECASE)
_SELF_CLOSED = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"|<(?!br[\s/])([a-z][\w:-]*+)((?:\s++[\w:.-]++\s*+=\s*+(?:\"[^\"<]*+\"|'[^'<]*+'))*+)\s*+/>",
    re.DOTALL,
)


class BadXml(ValueError):
    """The text is not XML, or cannot be read whole."""


def parse_html(text: str) -> "_Element":
    """The `html` element of any text. It always has a `head` and a `body`."""
    from rubberneck.web import literal

    data = _utf8(text)
    written = literal.parse_as_written(data)
    if written and literal.settle(written[1], data):
        return written[0]

    from rubberneck.web import mended

    return mended.document(data)


def parse_xhtml(text: str) -> "_Element":
    """The same for a page served as XHTML, where `<script/>` ends at once and does not take in all that follows."""
    return parse_html(_SELF_CLOSED.sub(lambda tag: f"<{tag[1]}{tag[2]}></{tag[1]}>" if tag[1] else tag[0], text))


def parse_fragment(text: str) -> "_Element":
    """A `fragment` element that holds a snippet, rows and cells included. A whole page gives its `html`."""
    from rubberneck.web import mended

    return parse_html(text) if _DOCUMENT.match(text) else mended.fragment(_utf8(text))


def parse_xml(text: str) -> "_Element":
    """The root element, without namespaces. External entities are never read."""
    from rubberneck.web import xmltree

    try:
        return xmltree.parse(text)
    except SyntaxError as error:
        raise BadXml(f"not well-formed XML: {error.msg}") from error


def base_url(root: "_Element", url: str) -> str:
    """What the links of the page at `url` are resolved against."""
    for base in root.iter("base"):
        href = base.get("href")
        if href is not None and next(base.iterancestors("template", "noscript", "svg"), None) is None:
            try:
                joined = urls.join(url, href)
            except urls.BadUrl:
                return url
            return url if joined.startswith(("data:", "javascript:", "about:")) else joined
    return url


def meta_refresh(text: str) -> str | None:
    """The link, as written, that a page promptly sends its reader on to."""
    if not _MAY_REFRESH.search(text):
        return None
    for meta in metas.scan(text):
        if meta.get("http-equiv", "").strip().lower() != "refresh":
            continue
        if match := _REFRESH.match(_unescape(meta.get("content", ""))):
            link = match[2]
            if link.startswith(("'", '"')):
                link = link[1:].partition(link[0])[0]
            if link.strip() and float(match[1] or 0) <= _PROMPT_SECONDS:
                return link.strip()
    return None


def _unescape(value: str) -> str:
    """An attribute's value, in which `&copy=1` is not an entity, as it would be to `html.unescape`."""
    from rubberneck.web import literal

    quoted = value.replace('"', "&quot;")
    return literal.parse(_utf8(f'<html a="{quoted}"></html>')).get("a", "")


def _utf8(text: str) -> bytes:
    try:
        return text.removeprefix("\ufeff").encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
