"""Pages that are read whole. trafilatura looks for one story, and drops most of a long manual."""

import re
from collections import Counter
from typing import Any

from declarative.extract.select.article.surroundings import is_furniture, opening_heading
from declarative.extract.select.code import is_permalink
from declarative.extract.select.text import BLOCKS, text_of
from rubberneck.web.tree.elements import Element, without

_SECTION = re.compile(r"(?:^|\s)(?:(?:ref|sub)?sect(?:ion|\d)|chapter)(?:\s|$)")
# The rest of the main content is a title, an introduction or a footer.
_SHARE_IN_SECTIONS = 0.8


def manual_in(page: Any) -> Element | None:
    """The page's main content, if it marks that, and that is made of sections which each begin with a heading."""
    main = next((element for element in page.iter("*") if element.tag == "main" or element.get("role") == "main"), None)
    if main is None:
        return None
    content = without(main, [element for element in main.iterdescendants("*") if is_furniture(element)], BLOCKS)
    least = len(text_of(content)) * _SHARE_IN_SECTIONS
    sections = [element for element in content.iterdescendants("section", "div") if _is_section(element)]
    headed = {section for section in sections if opening_heading(section) is not None}
    outermost = [section for section in headed if headed.isdisjoint(section.iterancestors())]
    # Sections that are no elements show in the links that their headings have to themselves.
    holders = Counter(
        heading.getparent() for heading in content.iter("h1", "h2", "h3") if any(map(is_permalink, heading.iter("a")))
    )
    if (len(headed) > 1 or holders) and sum(len(text_of(section)) for section in outermost) > least:
        return content
    for holder, count in holders.most_common(1):
        if holder is not None and count > 1 and len(text_of(holder)) > least:
            return holder
    return None


def _is_section(element: Element) -> bool:
    return element.tag == "section" or _SECTION.search(element.get("class", "")) is not None
