"""What stands around an article and is no part of it, as far as its markup says so."""

import re
from copy import deepcopy
from typing import Any

from declarative.extract.select.text import text_of
from rubberneck.web.tree.elements import Element

_BOXES = ("div", "section", "aside", "details", "dialog", "ol", "ul", "li", "article", "form", "footer")
_COMMENTS = re.compile(
    r"(?:(?:post|article|user|reader|blog)[-_]?)?comments?(?:[-_]*(?:area|box|list|section|thread|wrap\w*|container))?"
    r"|disqus_thread",
    re.IGNORECASE,
)
_COOKIE_NOTICE = re.compile(
    r"(?:cookies?|consent|gdpr)[-_]*(?:consent|banner|notice|bar|law|popup|modal|dialog|message|warning|bot)|onetrust",
    re.IGNORECASE,
)
_FURNITURE = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)"
    r"(?:related|share|sharing|social|newsletter|promo|ads?|advert\w*|breadcrumbs?|sidebar|pagination)(?![a-z])",
    re.IGNORECASE,
)
_ROLES = ("navigation", "complementary", "search", "contentinfo", "dialog")


def without_comments(page: Any) -> Any:
    """A copy of the page without its readers' comments, its cookie notice and its templates."""
    copy = deepcopy(page)
    for box in list(copy.iterdescendants(*_BOXES, "template")):
        if box.tag == "template" and box.get("shadowrootmode") is not None:
            box.node.unwrap()
        elif box.tag == "template" or (_is_comment_or_notice(box) and not _holds_the_title(box)):
            box.node.extract()
        elif box.tag == "aside" and _holds_the_title(box) and len(list(copy.iter("h1"))) == 1:
            box.tag = "div"  # some layouts put the article itself there
    return copy


def is_furniture(element: Element) -> bool:
    """Whether the element is a menu, an advertisement, a list of other stories or the like."""
    if element.tag in ("nav", "button", "dialog") or element.get("role") in _ROLES:
        return True
    is_named = element.tag in _BOXES and _FURNITURE.search(element.get("class", "")) is not None
    return is_named and not _holds_the_title(element)


def opening_heading(element: Element) -> Element | None:
    """The heading that the element's text begins with."""
    heading = next(element.iter("h1", "h2", "h3", "h4", "h5", "h6"), None)
    if heading is not None and (title := text_of(heading)) and text_of(element).startswith(title):
        return heading
    return None


def _is_comment_or_notice(box: Element) -> bool:
    names = box.get("class", "").split()
    # A manual makes a section's id from its heading, which may be "Comments".
    if box.tag != "section" and "section" not in names:
        names.append(box.get("id", ""))
    return any(_COMMENTS.fullmatch(name) or _COOKIE_NOTICE.search(name) for name in names)


def _holds_the_title(box: Element) -> bool:
    return next(box.iter("h1", "main"), None) is not None
