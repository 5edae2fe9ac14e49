"""What markup alone says about whether a person sees an element. Style sheets are not read."""

import re

from rubberneck.web.tree.elements import Element

_HIDING = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)\b", re.IGNORECASE)
_STRIKING = re.compile(r"(?:^|;)\s*+text-decoration(?:-line)?\s*+:[^;]*line-through", re.IGNORECASE)


def is_struck(element: Element) -> bool:
    return element.tag in ("del", "s", "strike") or _STRIKING.search(element.get("style") or "") is not None


def is_hidden(element: Element) -> bool:
    """Whether the element hides itself, whatever its ancestors do."""
    return element.get("hidden") is not None or _HIDING.search(element.get("style") or "") is not None
