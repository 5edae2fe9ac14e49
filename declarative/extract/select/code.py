"""Takes out of a copy of a page what manuals add for the eye: line numbers, and headings' links to themselves."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import turbohtml

from declarative.extract.select.text import text_of
from rubberneck.web.tree.elements import Element, content, enclosing

_TITLES = ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "caption", "figcaption")
_GUTTER = re.compile(r"line-?(?:no|num)|gutter|blob-num|ln-num|(?:^|\s)lnt?(?:\s|$)", re.IGNORECASE)
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode (?!sourceCode))([\w+#-]+)"
)
_NO_LANGUAGE = ("default", "none", "plain", "plaintext", "nohighlight", "wrapper", "container")
# From a block up through a table's cell, row and body to the wrappers that highlighters put around it.
_WRAPPERS = 4
_CAPTION_LENGTH = 80


def is_permalink(link: Element) -> bool:
    """Whether a link is a sign, such as `¶`, that leads to a place on a page."""
    is_sign = not any(map(str.isalnum, text_of(link))) and next(link.iter("img"), None) is None
    return "#" in link.get("href", "") and (is_sign or "headerlink" in link.get("class", "").split())


def drop_permalinks(root: Any) -> None:
    for link in list(root.iterdescendants("a")):
        is_in_title = enclosing(link, *_TITLES) is not None
        # Some themes make the whole heading the link.
        if is_permalink(link) and (is_in_title or text_of(link) == "¶") and text_of(link) != _title_around(link):
            link.node.extract()


def tidy_code(root: Any) -> None:
    """Make each block of code a plain `pre`, whose `code` names its language."""
    for table in list(root.iterdescendants("table")):
        if cells := _numbered_code(table):
            code = "\n".join(_code_in(cell).removesuffix("\n") for cell in cells)
            inner = next(cells[0].iter("pre"), table)
            table.node.replace_with(_block(code, _language(inner) or _language(table)))
    for block in list(root.iter("pre")):
        if _is_gutter(block) or any(map(_is_gutter, islice(block.iterancestors(), 1))):
            block.node.extract()
            continue
        tidy = _block(_code_in(block), _language(block))
        block.node.clear()
        block.node.extend(tidy.children)


def _title_around(link: Element) -> str | None:
    return next(map(text_of, link.iterancestors(*_TITLES)), None)


def _numbered_code(table: Element) -> list[Element]:
    """The cells with the code, if the table only serves to put line numbers beside it."""
    rows = []
    for row in table.iter("tr"):
        rows.append(cells := list(row.iterchildren("td", "th")))
        if len(cells) != 2 or not _NUMBERS.fullmatch(text_of(cells[0])):
            return []
    is_one_block = len(rows) == 1 and all(next(cell.iter("pre"), None) is not None for cell in rows[0])
    is_marked = all(_is_gutter(numbers) and _is_code(code) for numbers, code in rows)
    return [next(code.iter("pre"), code) for _, code in rows] if is_one_block or is_marked else []


def _is_code(cell: Element) -> bool:
    return "code" in cell.get("class", "") or next(cell.iter("pre", "code"), None) is not None


def _is_gutter(element: Element) -> bool:
    text = text_of(element) if _GUTTER.search(element.get("class", "")) else None
    # `line-numbers` is also how a block asks a script for them.
    return text is not None and _NUMBERS.fullmatch(text) is not None and "language-" not in element.get("class", "")


def _code_in(block: Element) -> str:
    code = ""
    waiting = content(block)[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            code += node
        elif node is None:  # the end of a line's element
            is_ended = code.endswith("\n") or (waiting and isinstance(waiting[-1], str) and waiting[-1][:1] == "\n")
            code += "" if is_ended else "\n"
        elif node.tag == "br":
            code += "\n"
        elif node.tag not in ("button", "script", "style") and not _is_gutter(node):
            if node.tag in ("div", "p", "li", "tr"):
                waiting.append(None)
            waiting += reversed(content(node))
    return code


def _language(block: Element) -> str:
    return next((name for name in _language_names(block) if name not in _NO_LANGUAGE), "")


def _language_names(block: Element) -> Iterator[str]:
    for element in (*islice(block.iter("code"), 1), block, *islice(block.iterancestors(), _WRAPPERS)):
        # Further out, `lang-en` is the language of the page.
        if element.tag in ("body", "html", "main", "article"):
            return
        names = re.findall(r"\A[\w+#-]+\Z", element.get("data-lang") or element.get("data-language") or "")
        names += _LANGUAGE.findall(element.get("class", ""))
        if names and (element.tag in ("code", "pre") or _only_wraps(element, block)):
            yield from names


def _only_wraps(wrapper: Element, block: Element) -> bool:
    """Whether the element holds little but the block, its line numbers and a caption."""
    has_few_blocks = len(list(islice(wrapper.iter("pre"), 3))) < 3
    return has_few_blocks and len(text_of(wrapper)) <= 2 * len(text_of(block)) + _CAPTION_LENGTH


def _block(code: str, language: str) -> turbohtml.Element:
    attributes = {"class": f"language-{language}"} if language else {}
    return turbohtml.Element("pre", children=[turbohtml.Element("code", attributes, children=[turbohtml.Text(code)])])
