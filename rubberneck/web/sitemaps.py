"""The URLs in a sitemap of any format, or in a robots.txt that lists some.

The sitemap libraries do their own downloading, outside a run's pace, retries and limits.
"""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from rubberneck.errors import RequestError
from rubberneck.web import encoding, urls
from rubberneck.web.http import codings, robots
from rubberneck.web.tree import xml

if TYPE_CHECKING:
    from rubberneck.web.tree.elements import Element

# Servers compress a file that is compressed already.
_MAX_LAYERS = 3
_CHUNK = 1 << 16
_XML = re.compile(r"[\s\ufeff]*+<")
_HTML = re.compile(r"\s*+<(?:!doctype\s++html|html|head|body)[\s>]", re.IGNORECASE)
_ROBOTS = re.compile(r"^(?:user-agent|disallow) ?:", re.IGNORECASE | re.MULTILINE)
# By the name of the root. Each path is exact, because `image:loc` is a `loc` too once its namespace is gone.
_LINKS = {
    "urlset": "url/loc[1]",
    "sitemapindex": "sitemap/loc[1]",
    "rss": "channel/item/link[normalize-space()][1] | "
    "channel/item[not(link[normalize-space()])]/guid[not(@isPermaLink = 'false')]",
    "rdf": "item/link[1]",
    "feed": "entry/link[@href][not(@rel) or @rel = 'alternate'][1]/@href",
}


class Sitemap(NamedTuple):
    """Absolute URLs in the file's order. A malformed one is left as written, to be counted where it is requested.

    `modified` has the `lastmod` of each page that has one, as it is written.
    """

    pages: list[str]
    sitemaps: list[str]
    modified: Mapping[str, str] = MappingProxyType({})


def read(body: bytes, url: str, max_bytes: int) -> Sitemap:
    """The pages and the further sitemaps that the body from `url` lists."""
    for _ in range(_MAX_LAYERS):
        if codings.is_gzipped(body):
            body = _unzip(body, max_bytes)
    if len(body) > max_bytes:
        raise _too_large(max_bytes)
    text = encoding.decode(body, "application/xml").text
    if _HTML.match(text):
        raise _not_a_sitemap("it is an HTML page")
    if _XML.match(text):
        return _from_xml(text, url)
    if listed := robots.sitemaps(body):
        return Sitemap([], [_absolute(url, link) for link in listed])
    if _ROBOTS.search(text):
        raise _not_a_sitemap("it is a robots.txt with no Sitemap line")
    lines = [line for line in map(str.strip, re.split(r"[\r\n]", text)) if line and not line.startswith("#")]
    if not any(map(urls.is_http, lines)):
        raise _not_a_sitemap("it is neither XML nor a list of URLs" if lines else "it is empty")
    return Sitemap([_absolute(url, line) if urls.is_http(line) or line[0] == "/" else line for line in lines], [])


def _from_xml(text: str, url: str) -> Sitemap:
    try:
        root = xml.parse(text)
    except xml.BadXml as error:
        raise RequestError("broken sitemap", str(error), id="broken-sitemap") from error
    kind = str(root.tag).lower()
    if kind not in _LINKS:
        raise _not_a_sitemap(f"its root element is <{kind[:50]}>")
    # Generators mix the two kinds of entry under either root.
    if kind in ("urlset", "sitemapindex"):
        return Sitemap(_links(root, "urlset", url), _links(root, "sitemapindex", url), _modified(root, url))
    return Sitemap(_links(root, kind, url), [])


def _links(root: "Element", kind: str, url: str) -> list[str]:
    found = (node if isinstance(node, str) else "".join(node.itertext()) for node in root.xpath(_LINKS[kind]))
    return [_absolute(url, link) for link in map(str.strip, found) if link]


def _modified(root: "Element", url: str) -> dict[str, str]:
    dates = {}
    for entry in root.xpath("url[loc][lastmod]"):
        link, date = ("".join(entry.xpath(f"{name}[1]//text()")).strip() for name in ("loc", "lastmod"))
        if link and date:
            dates[_absolute(url, link)] = date
    return dates


def _unzip(packed: bytes, max_bytes: int) -> bytes:
    """Every member of a gzip file. What follows the last one, such as a cache's comment, is left out."""
    plain = bytearray()

    def keep(piece: bytes) -> None:
        plain.extend(piece)
        if len(plain) > max_bytes:
            raise _too_large(max_bytes)

    decoder = codings.Decoder("gzip", keep)
    try:
        # Given all at once, the rest of the file would be copied after each member.
        for start in range(0, len(packed), _CHUNK):
            decoder.write(packed[start : start + _CHUNK])
        decoder.finish()
    except codings.CutOff as error:
        raise RequestError("broken sitemap", "its gzip data is cut off", id="broken-sitemap", transient=True) from error
    except codings.Damaged as error:
        raise RequestError("broken sitemap", "its gzip data is damaged", id="broken-sitemap") from error
    return bytes(plain)


def _absolute(url: str, link: str) -> str:
    try:
        return urls.join(url, link)
    except urls.BadUrl:
        return link


def _too_large(max_bytes: int) -> RequestError:
    return RequestError(
        "larger than max_bytes", f"the sitemap is over {max_bytes:,} bytes", id="too-large", hint="max_bytes"
    )


def _not_a_sitemap(detail: str) -> RequestError:
    return RequestError("not a sitemap", detail, id="not-a-sitemap")
