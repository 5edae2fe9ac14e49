"""A page's tree as HTML that does nothing, with a number on each element, and the files that it needs to look right."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

from declarative.extract.select.text import names
from rubberneck.model import Response, Secrets
from rubberneck.web import urls
from rubberneck.web.elements import Element, content

_LEFT_OUT = names(
    "script noscript template iframe frame frameset object embed applet fencedframe base meta title source track "
    "noembed noframes animate set animatemotion animatetransform"
)
_RENAMED = {"xmp": "pre", "plaintext": "pre"}
_VOID = names("area br col hr img input link wbr")
_NAME = re.compile(r"[a-z][a-z\d:_-]*")
_ACTIVE = re.compile(r"on.*|.*href|src.*|.*srcset|(?:form)?action|ping|poster|background|autofocus|integrity|data-rn.*")
_IN_CSS = re.compile(r"""url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()]*+))\s*+\)|(?<=@import)\s*+["']([^"']*+)["']""", re.I)
_PICTURES = ("data-src", "data-lazy-src", "data-original", "src")


class Snapshot:
    """`assets` are the addresses that it refers to. The browser knows each only by its number, under `prefix`."""

    def __init__(self, response: Response, numbers: dict[Element, int], prefix: str, secrets: Secrets) -> None:
        self.assets: list[str] = []
        self._response, self._numbers, self._prefix, self._mask = response, numbers, prefix, secrets.mask
        self._known: dict[str, str] = {}

    def html(self, script: str) -> str:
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
            if isinstance(node := waiting.pop(), str):
                yield node
            elif node.tag == "style":
                css = self.css("".join(one for one in content(node) if isinstance(one, str)), self._response.base_url)
                yield f'<style media="{escape(node.get("media", "all"))}">{css}</style>'
            elif node.tag not in _LEFT_OUT and (node.tag != "link" or "stylesheet" in node.get("rel", "").lower()):
                tag = _RENAMED.get(name := str(node.tag), name if _NAME.fullmatch(name) else "span")
                written = "".join(f' {key}="{escape(value)}"' for key, value in self._attributes(node).items())
                yield f'<{tag} data-rn="{self._numbers[node]}"{written}>'
                waiting += [] if tag in _VOID else [f"</{tag}>"]
                waiting += [escape(self._mask(one)) if isinstance(one, str) else one for one in reversed(content(node))]

    def _attributes(self, element: Element) -> dict[str, str]:
        base, href = self._response.base_url, element.get("href", element.get("xlink:href"))
        safe = ((name, value) for name, value in element.items() if _NAME.fullmatch(name))
        kept = {name: self._mask(value) for name, value in safe if not _ACTIVE.fullmatch(name)}
        if "style" in kept:
            kept["style"] = self.css(kept["style"], base)
        if element.tag == "link":
            rel = "alternate stylesheet" if "alternate" in kept["rel"] else "stylesheet"
            return {"rel": rel, "media": kept.get("media", "all"), "href": self._link(href or "", base)}
        if element.tag == "img":
            source = next(filter(None, map(element.get, _PICTURES)), None) or element.get("srcset", "").split(" ")[0]
            kept |= {"src": self._link(source, base), "loading": "lazy"}
        elif href is not None:
            kept["href"] = self._mask(href) if href.startswith("#") else "#"
        return kept

    def _link(self, link: str, base: str) -> str:
        if (link := link.strip()).startswith(("data:", "#")):
            return re.sub(r"""[\s"'()<]""", lambda found: f"%{ord(found[0]):02X}", re.sub(r"\\(\W)", r"\1", link))
        with suppress(urls.BadUrl):
            if link and urls.is_http(url := urls.join(base, link)):
                if url not in self._known:
                    self.assets.append(url)
                    self._known[url] = f"{self._prefix}{self.assets.index(url)}"
                return self._known[url]
        return "data:,"
