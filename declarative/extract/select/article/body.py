"""An article's text, which trafilatura finds."""

import re
from typing import Any

import turbohtml
from lxml import etree

from declarative.extract.select.article.manuals import manual_in
from declarative.extract.select.article.surroundings import is_furniture, without_comments
from declarative.extract.select.code import drop_permalinks, tidy_code
from declarative.extract.select.links import picture_address
from declarative.extract.select.text import BLOCKS, text_of
from declarative.extract.values.powers import RAISE
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element, tail_text, without

# trafilatura's XML names, and the HTML ones for each by its `rend` or `role`.
_TAGS = {"item": "li", "lb": "br", "graphic": "img", "ref": "a", "quote": "blockquote", "row": "tr", "body": "div"}
_VARIANTS = {
    "list": {"ol": "ol", None: "ul"},
    "cell": {"head": "th", None: "td"},
    "head": {None: "h2"} | {f"h{level}": f"h{level}" for level in range(1, 7)},
    "hi": {"#b": "b", "#i": "i", "#t": "code", "#sub": "sub", "#sup": "sup", None: "span"},
}
_STAND_IN = re.compile(r"rubberneckcode(\d+)x*\.")
_EXPONENT = re.compile(r"[-+−–]?[0-9]+")
_SHORT_POST = 500
_OPENING_LENGTH = 40


def body_of(page: Element, *, formatted: bool) -> Element | None:
    """An element that holds the article and nothing else. Only a `formatted` one is sure to have links and pictures."""
    copy = without_comments(page)
    whole = manual_in(copy)
    if whole is None:
        whole = _short_post_in(copy)
    content = copy if whole is None else whole
    drop_permalinks(content)
    tidy_code(content)
    if not formatted:
        _raise_digits(content)
    return _story_in(copy, formatted) if whole is None else whole


def _short_post_in(page: Element) -> Element | None:
    """The one box that the page marks as its post, if that is so short that trafilatura would take the menus too."""
    boxes = [
        box
        for box in page.iter("div", "section")
        if "entry-content" in box.get("class", "").split() or box.get("itemprop") == "articleBody"
    ]
    if len(boxes) != 1 or not 0 < len(text_of(boxes[0])) < _SHORT_POST:
        return None
    post = next(boxes[0].iterancestors("article", "main"), None)
    if post is None or next(post.iter("h1"), None) is None:
        return None
    furniture = [part for part in boxes[0].iterdescendants("*") if is_furniture(part)]
    return without(boxes[0], furniture, BLOCKS)


def _raise_digits(content: Any) -> None:
    """Write `40<sup>2</sup>` as `40²`, which plain text would show as 402."""
    for raised in list(content.iter("sup")):
        before = raised.node.previous_sibling
        if before is not None and before.text[-1:].isdecimal() and _EXPONENT.fullmatch(text_of(raised)):
            raised.node.replace_with(turbohtml.Text(text_of(raised).translate(RAISE)))


def _story_in(page: Any, formatted: bool) -> Element | None:
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

    starts = [(_opening(numbered), numbered.get("start")) for numbered in page.iter("ol")]
    blocks = _set_code_aside(page)
    if formatted:
        _make_captions_paragraphs(page)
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

    story = html.parse_fragment(_STAND_IN.sub(put_back, _as_html(found.body)))
    _restore_starts(story, starts)
    return story


def _make_captions_paragraphs(page: Any) -> None:
    """Leave no sign of a figure's caption, since trafilatura drops what it takes for one."""
    for caption in list(page.iter("figcaption", "p")):
        if caption.tag == "figcaption" or "wp-caption-text" in caption.get("class", "").split():
            figure = caption.getparent()
            caption.tag = "p" if next(caption.iterdescendants("p", "div"), None) is None else "div"
            for element in (caption, figure):
                for name in ("id", "class"):
                    if "caption" in element.get(name, ""):
                        element.set(name, "")


def _opening(numbered: Element) -> str:
    """How a list begins, by which it is known again after trafilatura has rebuilt it."""
    return "".join(text_of(numbered).split())[:_OPENING_LENGTH]


def _restore_starts(story: Any, starts: list[tuple[str, str | None]]) -> None:
    """Give each list the `start` that it had on the page. Lists that begin alike take theirs in turn."""
    waiting: dict[str, list[str | None]] = {}
    for opening, start in reversed(starts):
        waiting.setdefault(opening, []).append(start)
    for numbered in story.iter("ol"):
        if (alike := waiting.get(_opening(numbered))) and (start := alike.pop()):
            numbered.set("start", start)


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
