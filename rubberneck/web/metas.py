"""The `meta` tags of a page, found without building its tree."""

import re
from collections.abc import Iterator

_FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
_INSIDE_TAG = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
_HIDING = r"(script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|template)[\s/>].*?(?:</\3|\Z)"
# Every branch succeeds once it has begun, which keeps the scan linear.
_COMMENT_OR_META = rf"!(?=--).*?(?:--!?>|\Z)|meta[\s/]({_INSIDE_TAG})(>)?"
_TOKEN = re.compile(rf"<(?:{_COMMENT_OR_META}|{_HIDING}|/?[a-z]{_INSIDE_TAG})", _FLAGS)
_PRESCAN_TOKEN = re.compile(rf"<(?:{_COMMENT_OR_META}|/?[a-z]{_INSIDE_TAG})", _FLAGS)
_ATTRIBUTE = re.compile(r"""([^\s/][^\s/=]*+)\s*+(?:=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""", _FLAGS)


def scan(text: str, *, prescan: bool = False) -> Iterator[dict[str, str]]:
    """The attributes of each `meta` that takes effect, with entities left as written.

    The standard's `prescan` for an encoding also looks inside scripts and the like.
    """
    for token in (_PRESCAN_TOKEN if prescan else _TOKEN).finditer(text):
        if token[2]:
            yield {name.lower(): "".join(value) for name, *value in reversed(_ATTRIBUTE.findall(token[1]))}
