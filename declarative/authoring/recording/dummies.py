"""The values that take the place of secrets in a recording. Unlike `***`, they leave a URL a URL, and JSON JSON."""

import re

from rubberneck.web import urls

MASKED = "masked"
DUMMY = re.compile(r"masked[0-9]*|[0-9]+|https?://masked[0-9]*\.invalid/?")


def dummy_for(secret: str, number: int | None = None) -> str:
    """Make a value of the same kind as the secret: digits, a URL or a word."""
    tag = "" if number is None else str(number)
    if secret.isascii() and secret.isdecimal():
        return "1" + tag.rjust(len(secret) - 1, "0")
    if urls.is_http(secret):
        scheme = secret.partition(":")[0].strip().lower()
        slash = "/" if secret.endswith("/") else ""
        return f"{scheme}://{MASKED}{tag}.invalid{slash}"
    return MASKED + tag
