"""Finds the keys in an environment variable that holds a whole address, most of which is no secret."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

_ADDRESS = re.compile(
    r"""(?:https?://(?:[^/?#:]*:(?P<password>[^/?#]*)@)?[^/?#]* | [\w-]+[.:][\w.:-]+(?=[/?]))
    (?P<path>[^?#]*) (?P<query>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_PARAMETER = re.compile(r"[?&;#]([^?&;#=]*)=([^&;#]*)")
_NAME_OF_A_KEY = re.compile(
    r"(?:key|token|secret|pass|password|pwd?|auth|sig|signature|credential|session|appid|jwt)$", re.IGNORECASE
)
_LETTERS_AND_DIGITS = re.compile(r"[a-z].*\d|\d.*[a-z]", re.IGNORECASE)
# In a path, a title such as `summer-sale-2026` has both too.
_LONG_WORD = re.compile(r"[a-z\d]{12,}", re.IGNORECASE)
_SHORTEST_NAMED, _SHORTEST_UNNAMED = 4, 8


def with_keys(values: Iterable[str]) -> tuple[str, ...]:
    """The values, and then the keys in those that are addresses."""
    values = list(values)
    keys = [key for value in values for key in _keys_in(value.strip())]
    return tuple(dict.fromkeys([*values, *keys]))


def _keys_in(value: str) -> Iterator[str]:
    address = _ADDRESS.match(value)
    if not address:
        return
    if address["password"]:
        yield unquote(address["password"])
    for segment in map(unquote, address["path"].split("/")):
        if any(map(_LETTERS_AND_DIGITS.search, _LONG_WORD.findall(segment))):
            yield segment
    for name, encoded in _PARAMETER.findall(address["query"]):
        given = unquote(encoded)
        is_named = len(given) >= _SHORTEST_NAMED and _NAME_OF_A_KEY.search(name)
        if is_named or (len(given) >= _SHORTEST_UNNAMED and _LETTERS_AND_DIGITS.search(given)):
            yield given
