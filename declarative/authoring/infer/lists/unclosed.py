"""Lists whose rows are never closed. Rules are worked out on a copy of the page where the rows stand side by side."""

from collections import defaultdict
from typing import Any, NamedTuple

from declarative.authoring.infer.steps import classes, tag_of, telling_classes
from declarative.extract.select.unclosed import RowCloser
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element

# A page's layout may put a few boxes of one name inside each other too.
_LEAST_ROWS = 4


class Sent(NamedTuple):
    """The page that a copy was made of, and the CSS of its rows."""

    response: Response
    rows: str


def with_rows_closed(response: Response) -> tuple[Response, Sent | None]:
    """A copy if the page has such a list, and else the page itself."""
    closer = RowCloser(response, lambda: response.html, {})
    alike: defaultdict[tuple[object, str], list[Element]] = defaultdict(list)
    for element in response.html.iter("*"):
        if written := element.get("class"):
            alike[element.tag, written].append(element)
    for (tag, _), like in alike.items():
        if len(like) < 2 or like[0] not in like[1].iterancestors() or not classes(like[0]):
            continue
        name = (telling_classes(like[0]) or classes(like[0]))[0]
        rows = [element for element in response.html.iter(str(tag)) if name in element.get("class", "").split()]
        is_chain = len(rows) >= _LEAST_ROWS and rows[0] in rows[_LEAST_ROWS - 1].iterancestors()
        if is_chain and (twins := closer.closed(rows)):
            root: Any = twins[rows[0]].getroottree().getroot()
            return response.replace(body=f"<!doctype html>{root.node.html}"), Sent(
                response, f"{tag_of(like[0])}.{name}"
            )
    return response, None
