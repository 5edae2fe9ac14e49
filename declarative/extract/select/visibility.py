"""What markup alone says about whether a person sees an element. Style sheets are not read."""

import re

from rubberneck.web.elements import Element

_HIDING = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)\b", re.IGNORECASE)


def is_hidden(element: Element) -> bool:
    """By itself, whatever its ancestors."""
    return element.get("hidden") is not None or _HIDING.search(element.get("style") or "") is not None
