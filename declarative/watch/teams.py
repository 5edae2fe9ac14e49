"""The older webhooks of Teams, called connectors, which Apprise no longer knows."""

import json
import re
from typing import Any

from declarative.watch.wording import Digest

# Teams takes 28 KB, counted in UTF-16 and with the card around the text.
MOST_JSON = 12_000

_CONNECTOR = re.compile(r"https?://[\w.-]+\.webhook\.office(?:\.com|365\.us)\.?(?::\d+)?/", re.IGNORECASE)
_FAILURE = re.compile(r"returned HTTP error (\d{3})")


def is_connector(url: str) -> bool:
    return bool(_CONNECTOR.match(url))


def card(digest: Digest) -> dict[str, Any]:
    """An Adaptive Card. A `TextRun` has no markup, so scraped text stays text."""
    for text in digest.shrinking():
        body = [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]} for line in text.splitlines()]
        if len(json.dumps(body)) <= MOST_JSON:
            break
    content = {"type": "AdaptiveCard", "version": "1.2", "body": body}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": content}],
    }


def failure_status(answer: str) -> int | None:
    """A connector answers 200 even if Teams has refused the message, and then says so in its text."""
    found = _FAILURE.search(answer)
    return int(found[1]) if found else None
