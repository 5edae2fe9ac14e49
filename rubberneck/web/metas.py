"""The `meta` tags of a page, found without building its tree."""

import re
from collections.abc import Iterator

_FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
_INSIDE_TAG = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
_HIDING = "script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|template"
# Every branch succeeds once it has begun, which keeps the scan linear.
_TOKEN = re.compile(
    rf"<(?:!(?=--).*?(?:--!?>|\Z)|meta[\s/]({_INSIDE_TAG})(>)?|({_HIDING})[\s/>].*?(?:</\3|\Z)|/?[a-z]{_INSIDE_TAG})",
    _FLAGS,
)
_ATTRIBUTE = re.compile(r"""([^\s/][^\s/=]*+)\s*+(?:=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""", _FLAGS)


def scan(text: str) -> Iterator[dict[str, str]]:
    """The attributes of each `meta` that takes effect, with entities left as written."""
    for token in _TOKEN.finditer(text):
        if token[2]:
            yield {name.lower(): "".join(value) for name, *value in reversed(_ATTRIBUTE.findall(token[1]))}
