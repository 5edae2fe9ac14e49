"""What markup alone says about whether a person sees an element. Style sheets are not read."""

import re

from rubberneck.web.tree.elements import Element, enclosing, is_xml

_HIDING = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)\b", re.IGNORECASE)
_STRIKING = re.compile(r"(?:^|;)\s*+text-decoration(?:-line)?\s*+:[^;]*line-through", re.IGNORECASE)


def is_struck(element: Element) -> bool:
    return element.tag in ("del", "s", "strike") or _STRIKING.search(element.get("style") or "") is not None


def is_in_template(element: Element, scope: Element) -> bool:
    """Whether a template inside the scope holds the element, so that a browser does not have it on the page."""
    if is_xml(element) or enclosing(element, "template") is None:
        return False
    return any(
        template.get("shadowrootmode") is None and template is not scope and scope in template.iterancestors()
        for template in element.iterancestors("template")
    )


def is_hidden(element: Element) -> bool:
    """Whether the element hides itself, whatever its ancestors do."""
    return element.get("hidden") is not None or _HIDING.search(element.get("style") or "") is not None
