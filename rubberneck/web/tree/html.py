"""Text to the tree that a browser's inspector shows, by turbohtml.

Every name is in lower case, those of SVG too. What `template` and `noscript` hold is there as their children.
"""

import re
from html import escape
from string import printable
from typing import NamedTuple, cast
from urllib.parse import quote

import turbohtml
from turbohtml.etree import ElementView

from rubberneck.web.tree import deep
from rubberneck.web.tree.elements import FRAGMENT, Element

# A page that waits longer than this is meant to be read.
_PROMPT_SECONDS = 10
_UNSETTLED = ("noscript", "template", "svg", "math")
_HIDDEN_LINK = "/cdn-cgi/l/email-protection"
_MENTIONS_REFRESH = re.compile(rb"""-(?i:equiv\s*+=[\s"']*+refresh)""")
_DOCUMENT = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype|html|head|body)[\s>]", re.IGNORECASE)
_SELF_CLOSED = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"|<(?!br[\s/])([a-z][\w:-]*+)((?>(?:\s++[\w:.-]++\s*+=\s*+(?:\"[^\"<]*+\"|'[^'<]*+'))*))\s*+/>",
    re.DOTALL,
)


class Page(NamedTuple):
    """A parsed page. `base` is the link of its `base` element, or empty."""

    root: Element
    base: str


def parse(text: str, *, xhtml: bool = False) -> Page:
    """Parse a page. Its root always has a `head` and a `body`. In XHTML, `<script/>` ends at once."""
    if xhtml:
        text = _SELF_CLOSED.sub(lambda tag: f"<{tag[1]}{tag[2]}></{tag[1]}>" if tag[1] else tag[0], text)
    # With scripting on, as in an inspector, an image in `noscript` does not end the head.
    document = turbohtml.parse(text, positions=False, scripting=True, allow_declarative_shadow_roots=False)
    base = document.base_url() if document.select_one("base") else ""
    root = document.root
    assert root is not None
    if deep.is_cut(root):
        root = deep.parse(text)
    if root.find("body", axis=turbohtml.Axis.CHILDREN) is None:
        root.append(turbohtml.Element("body"))
    _reveal_addresses(root, text)
    # The document's index knows at once that there is nothing to settle, as on most pages.
    is_settled = root is document.root and not any(map(document.select_one, _UNSETTLED))
    return Page(cast(Element, ElementView(root)) if is_settled else _settled(root, scripting=True), base)


def may_refresh(body: bytes) -> bool:
    """Whether the page mentions a refresh, which spares nearly all pages from being parsed for one."""
    # Less its zeros, UTF-16 reads as ASCII.
    return _MENTIONS_REFRESH.search(body.replace(b"\0", b"")) is not None


def refresh(text: str) -> str:
    """The link that a page promptly sends its reader on to, or empty."""
    found = turbohtml.parse(text, positions=False, scripting=True).meta_refresh()
    return found[1] if found and found[0] <= _PROMPT_SECONDS else ""


def refresh_header(value: str) -> str:
    """The link that a Refresh header promptly leads to, or empty. The standard reads it as it reads the `meta`."""
    # Header text stands for bytes, which are escaped as they are.
    content = quote(value, safe=printable, encoding="latin-1" if max(value, default="") <= "\xff" else "utf-8")
    return refresh(f'<meta http-equiv=refresh content="{escape(content)}">')


def parse_fragment(text: str) -> Element:
    """A `fragment` element that holds a snippet, rows and cells included. A whole page gives its `html`."""
    if _DOCUMENT.match(text):
        return parse(text).root
    root = _snippet(text)
    if deep.is_cut(root):
        return parse(text).root
    root.tag = FRAGMENT
    _reveal_addresses(root, text)
    return _settled(root, scripting=False)


def _snippet(text: str) -> turbohtml.Element:
    # A template is the one context where rows and cells survive as well as everything else.
    return turbohtml.parse_fragment(text, "template", positions=False)


def _reveal_addresses(root: turbohtml.Element, text: str) -> None:
    """Do what Cloudflare's script does to the e-mail addresses that it has hidden."""
    if "data-cfemail" not in text and _HIDDEN_LINK not in text:
        return
    for node in root.select(f'[data-cfemail], a[href*="{_HIDDEN_LINK}"]'):
        element = ElementView(node)
        shown = _unscrambled(element.get("data-cfemail") or "")
        if shown:
            node.clear()
            node.append(turbohtml.Text(shown))
        _, is_hidden, fragment = (element.get("href") or "").partition(_HIDDEN_LINK)
        if is_hidden and (address := _unscrambled(fragment.removeprefix("#")) or shown):
            element.set("href", f"mailto:{address}")


def _unscrambled(digits: str) -> str:
    """The first byte is the key of the rest. Damaged digits give nothing."""
    try:
        key, *scrambled = bytes.fromhex(digits)
        return bytes(byte ^ key for byte in scrambled).decode()
    except ValueError:
        return ""


def _settled(root: turbohtml.Element, *, scripting: bool) -> Element:
    lowered: set[ElementView] = set()
    for element in list(root.iter_elements(_UNSETTLED)):
        if element.tag == "template":
            for content in element.children:
                if isinstance(content, turbohtml.DocumentFragment):
                    content.unwrap()
        elif element.tag != "noscript":
            if ElementView(element) not in lowered:
                lowered.update(_lower_names(ElementView(element)))
        elif scripting and element.namespace is turbohtml.Namespace.HTML:
            snippet = _snippet(element.text)
            _settled(snippet, scripting=False)
            element.clear()
            element.extend(snippet.children)
    return cast(Element, ElementView(root))


def _lower_names(foreign: ElementView) -> list[ElementView]:
    elements = list(foreign.iter())
    for element in elements:
        if not element.tag.islower():
            element.tag = element.tag.lower()
        if not "".join(["a", *element.keys()]).islower():
            attributes = element.items()
            element.attrib.clear()
            element.attrib.update((name.lower(), value) for name, value in attributes)
    return elements
