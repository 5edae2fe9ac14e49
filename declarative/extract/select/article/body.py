"""An article's text, which trafilatura finds."""

import re
from typing import Any

import turbohtml
from lxml import etree

from declarative.extract.select.article.manuals import manual_in
from declarative.extract.select.article.surroundings import without_comments
from declarative.extract.select.code import drop_permalinks, tidy_code
from declarative.extract.select.links import picture_address
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element, tail_text

# trafilatura's XML names, and the HTML ones for each by its `rend` or `role`.
_TAGS = {"item": "li", "lb": "br", "graphic": "img", "ref": "a", "quote": "blockquote", "row": "tr", "body": "div"}
_VARIANTS = {
    "list": {"ol": "ol", None: "ul"},
    "cell": {"head": "th", None: "td"},
    "head": {None: "h2"} | {f"h{level}": f"h{level}" for level in range(1, 7)},
    "hi": {"#b": "b", "#i": "i", "#t": "code", "#sub": "sub", "#sup": "sup", None: "span"},
}
_STAND_IN = re.compile(r"rubberneckcode(\d+)x*\.")


def body_of(page: Element, *, formatted: bool) -> Element | None:
    """An element that holds the article and nothing else. Only a `formatted` one is sure to have links and pictures."""
    copy = without_comments(page)
    manual = manual_in(copy)
    content = copy if manual is None else manual
    drop_permalinks(content)
    tidy_code(content)
    return _story_in(copy, formatted) if manual is None else manual


def _story_in(page: Any, formatted: bool) -> Element | None:
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

    blocks = _set_code_aside(page)
    for picture in page.iter("img"):
        picture.set("src", picture_address(picture))
    for time in list(page.iter("time")):
        # trafilatura drops these, even from the middle of a sentence.
        if tail_text(time).strip() and next(time.iterancestors("p"), None) is not None:
            time.tag = "span"
    markup = page.node.html if page.tag == "html" else f"<html><body><div>{page.node.inner_html}</div></body></html>"
    options = Extractor(output_format="python", comments=False, formatting=formatted, links=formatted, images=formatted)
    found: Any = bare_extraction(markup, options=options)
    if found is not None and _length(found) < 2 * options.min_extracted_size:
        # trafilatura distrusts a short story, and gives the bare text around it instead.
        options.min_extracted_size = 1
        short: Any = bare_extraction(markup, options=options)
        if short is not None and 2 * _length(short) > _length(found):
            found = short
    if found is None:
        return None

    def put_back(stand_in: re.Match[str]) -> str:
        return blocks.get(stand_in[1], stand_in[0])

    return html.parse_fragment(_STAND_IN.sub(put_back, _as_html(found.body)))


def _length(found: Any) -> int:
    return sum(map(len, found.body.itertext()))


def _set_code_aside(page: Any) -> dict[str, str]:
    """Put a word as long as each block of code in its place, since trafilatura reflows code. Gives their markup."""
    blocks: dict[str, str] = {}
    for block in list(page.iterdescendants("pre")):
        number = str(len(blocks))
        blocks[number] = block.node.html
        word = f"rubberneckcode{number}".ljust(len(block.node.text), "x")
        block.node.replace_with(turbohtml.Element("p", children=[turbohtml.Text(f"{word}.")]))
    return blocks


def _as_html(body: etree._Element) -> str:
    for element in body.iter("*"):
        tag = str(element.tag)
        if variants := _VARIANTS.get(tag):
            element.tag = variants.get(element.get("rend") or element.get("role"), variants[None])
        else:
            element.tag = _TAGS.get(tag, tag)
        if target := element.get("target"):
            element.set("href", target)
    return etree.tostring(body, method="html", encoding="unicode")
