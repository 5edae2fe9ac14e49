"""CSS and XPath as functions from an element to its matches."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from declarative.extract.select.nodes import MachineText
from declarative.extract.select.text import collapse
from rubberneck.errors import RequestError
from rubberneck.web.tree import selectors
from rubberneck.web.tree.css import Reach
from rubberneck.web.tree.elements import GROUP, Element

# Takes an element, and a function that gives the root of the page.
Finder: TypeAlias = Callable[[Element, Callable[[], Element]], Iterable[Any]]

_READS_ATTRIBUTE = re.compile(r"(?:@|attribute::)\s*+[\w*:.-]++[\s)]*+(?:\[[^\[\]]*+\][\s)]*+)?\Z")
_READS_SCRIPT = re.compile(r"(?<![\w'\"-])script(?![\w'\"-])")


@lru_cache(maxsize=4096)
def finder(
    selector: str, *, css: bool, xml: bool, verbatim: bool = False, reach: Reach = "both", test: str = ""
) -> Finder:
    """Compile a selector. Texts that it finds have their white space collapsed, unless `verbatim`.

    For `test`, see `selectors.compile_xpath`.
    """
    try:
        xpath = selectors.translate(selector, xml=xml, reach=reach) if css else selector
        if css and not xpath:
            return lambda element, page: ()
        query = selectors.compile_xpath(xpath, xml=xml, test=test)
    except selectors.BadSelector as error:
        raise RequestError(
            f"'{selector}' can't be used on {'XML' if xml else 'HTML'}", str(error), id="unusable-selector"
        ) from error
    tidy: Callable[[str], str] = collapse
    if _READS_ATTRIBUTE.search(query.xpath):
        tidy = _attribute
    elif verbatim or _READS_SCRIPT.search(query.xpath):
        tidy = str.strip

    # A group is a copy that stands alone, but an absolute path means the page there too.
    rooted = query if css or xml else selectors.compile_xpath(selector, rooted=True, test=test)
    is_absolute = rooted.xpath != query.xpath

    def find(element: Element, page: Callable[[], Element]) -> Iterator[Any]:
        try:
            in_group = is_absolute and element.getroottree().getroot().tag == GROUP
            matches = rooted(element, page=page()) if in_group else query(element)
        except selectors.BadSelector as error:
            raise RequestError(
                f"'{selector}' can't be used on this page", str(error), id="unusable-selector"
            ) from error
        return _tidied(matches, tidy)

    return find


def _tidied(matches: list[Any], tidy: Callable[[str], str]) -> Iterator[Any]:
    for match in matches:
        if isinstance(match, str):
            yield tidy(match)
        elif not isinstance(match, float):
            yield match
        elif math.isfinite(match):
            yield MachineText(int(match) if match.is_integer() else match)


def _attribute(value: str) -> str:
    return MachineText(value.strip())
