"""A page's tree as HTML that does nothing, with a number on each element, and the files that it needs to look right."""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from html import escape
from secrets import token_bytes

from declarative.extract.select.links import PICTURE_ATTRIBUTES
from declarative.extract.select.text import names
from rubberneck.model import Response, Secrets
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element, content

_LEFT_OUT = names(
    "script noscript template iframe frame frameset object embed applet fencedframe base meta title source track "
    "noembed noframes animate set animatemotion animatetransform"
)
_RENAMED = {"xmp": "pre", "plaintext": "pre"}
_VOID = names("area br col hr img input link wbr")
_NAME = re.compile(r"[a-zA-Z][a-zA-Z\d:_-]*")
# A `name` would let an element stand in for a property of the document that the picker uses.
_ACTIVE = re.compile(r"(?i)on.*|.*href|src.*|.*srcset|.*action|ping|poster|background|autofocus|name|data-rn.*")
_IN_CSS = re.compile(r"""url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()]*+))\s*+\)|(?<=@import)\s*+["']([^"']*+)["']""", re.I)


def picture_attribute(element: Element) -> str:
    """Until a script swaps them, `src` may be a placeholder and another attribute has the picture."""
    return next((name for name in PICTURE_ATTRIBUTES if element.get(name)), "") if element.tag == "img" else ""


class Snapshot:
    """`assets` are the addresses that it refers to. The browser knows each only by an id, under `prefix`."""

    def __init__(self, response: Response, numbers: dict[Element, int], prefix: str, secrets: Secrets) -> None:
        self.assets: dict[str, str] = {}
        self._response = response
        self._numbers = numbers
        self._prefix = prefix
        self._mask = secrets.mask
        self._key = token_bytes(16)

    def html(self, script: str) -> str:
        if self._response.kind == "binary":
            return f'<script src="{script}" defer></script><p>This document has no page to show. Its rows are below.'
        # Without its doctype an old page is laid out by the old rules, as it expects.
        doctype = "<!doctype html>" if "<!doctype" in self._response.text[:2000].lower() else ""
        body = "".join(self._markup()) if self._numbers else f"<pre>{escape(self._mask(self._response.text))}</pre>"
        return f'{doctype}<script src="{script}" defer></script>{body}'

    def css(self, text: str, base: str) -> str:
        """With `<` escaped, nothing in it can end a `style` element."""
        linked = _IN_CSS.sub(lambda found: f" url({self._link(found[found.lastindex or 0], base)})", text)
        return re.sub("<(?=[a-zA-Z/!?])", r"\\3c ", self._mask(linked))

    def _markup(self) -> Iterator[str]:
        waiting: list[Element | str] = [self._response.html]
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                yield node
            elif node.tag == "style":
                text = "".join(part for part in content(node) if isinstance(part, str))
                css = self.css(text, self._response.base_url)
                yield f'<style media="{escape(node.get("media", "all"))}">{css}</style>'
            elif str(node.tag).lower() not in _LEFT_OUT and (node.tag != "link" or "stylesheet" in node.get("rel", "")):
                name = str(node.tag)
                tag = _RENAMED.get(name, name if _NAME.fullmatch(name) else "span")
                written = "".join(f' {key}="{escape(value)}"' for key, value in self._attributes(node).items())
                yield f'<{tag} data-rn="{self._numbers[node]}"{written}>'
                if tag not in _VOID:
                    waiting.append(f"</{tag}>")
                for part in reversed(content(node)):
                    waiting.append(escape(self._mask(part)) if isinstance(part, str) else part)

    def _attributes(self, element: Element) -> dict[str, str]:
        base = self._response.base_url
        href = element.get("href", element.get("xlink:href"))
        safe = ((name, value) for name, value in element.items() if _NAME.fullmatch(name))
        kept = {name: self._mask(value) for name, value in safe if not _ACTIVE.fullmatch(name)}
        if "style" in kept:
            kept["style"] = self.css(kept["style"], base)
        if element.tag == "link":
            rel = "alternate stylesheet" if "alternate" in kept["rel"] else "stylesheet"
            return {"rel": rel, "media": kept.get("media", "all"), "href": self._link(href or "", base)}
        if element.tag == "img":
            source = element.get(picture_attribute(element) or "src") or element.get("srcset", "").split(" ")[0]
            kept |= {"src": self._link(source, base), "loading": "lazy"}
        elif href is not None:
            kept["href"] = self._mask(href) if href.startswith("#") else "#"
        return kept

    def _link(self, link: str, base: str) -> str:
        link = link.strip()
        if link.startswith(("data:", "#")):
            return re.sub(r"""[\s"'()<]""", lambda found: f"%{ord(found[0]):02X}", re.sub(r"\\(\W)", r"\1", link))
        with suppress(urls.BadUrl):
            url = urls.join(base, link)
            if link and urls.is_http(url):
                id = blake2b(url.encode(), digest_size=9, key=self._key).hexdigest()
                self.assets[id] = url
                return self._prefix + id
        return "data:,"
