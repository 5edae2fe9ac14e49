"""Runs a user's regexes under a time limit. `re` has none, so they are put into the dialect of `regex`, which has."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from rubberneck.errors import RequestError

SECONDS = 5
# To give up the GIL costs more than most matches do, so it is kept for so long.
_BRIEFLY = 0.05

Result = TypeVar("Result")

# To `regex`, a word has combining marks in it, but not the ² of m².
_WORD = r"[\p{L}\p{N}_]"
_CLASSES = {
    r"\w": _WORD,
    r"\W": f"[^{_WORD[1:]}",
    r"\s": r"[\s\x1c-\x1f]",
    r"\S": r"[^\s\x1c-\x1f]",
}
_OUTSIDE_SETS = {
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
    "{": r"\{",
}
_INSIDE_SETS = {sign: f"\\{sign}" for sign in "[&|~-"}
_TOKEN = re.compile(r"\\N\{[^}]*+\}|\\.|\[(\^?+\]?+(?>(?:\\.|[^\]\\]++)*))\]|\{(?!\d*+,\d*+\}|\d++\})", re.DOTALL)
_TOKEN_OF_A_SET = re.compile(r"\\N\{[^}]*+\}|\\.|[\[&|~]|(?<=[^\\]-)-", re.DOTALL)


class TooSlow(RequestError):
    def of(self, field: str) -> RequestError:
        return RequestError(
            f"a regex of '{field}' took over {SECONDS} s on one value", self.detail, id="slow-regex", hint=self.hint
        )


def search(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    found: re.Match[str] | None = _limited(pattern, lambda compiled, **limit: compiled.search(text, **limit))
    return found


def matches(pattern: re.Pattern[str], text: str, until: Callable[[re.Match[str]], Any]) -> list[re.Match[str]]:
    """The matches, up to the first that `until` is true of."""

    def find(compiled: Any, **limit: Any) -> list[re.Match[str]]:
        found = []
        for match in compiled.finditer(text, **limit):
            found.append(match)
            if until(match):
                break
        return found

    return _limited(pattern, find)


def sub(pattern: re.Pattern[str], new: str, text: str, count: int = 0) -> str:
    changed: str = _limited(pattern, lambda compiled, **limit: compiled.sub(new, text, count, **limit))
    return changed


def _limited(pattern: re.Pattern[str], work: Callable[..., Result]) -> Result:
    compiled = _compiled(pattern)
    try:
        return work(compiled, concurrent=False, timeout=_BRIEFLY)
    except TimeoutError:
        try:
            return work(compiled, concurrent=True, timeout=SECONDS)
        except (TimeoutError, MemoryError):
            hint = "regex; one repeat inside another, as in (a+)+, is the usual cause"
            raise TooSlow(
                f"a regex took over {SECONDS} s on one value", pattern.pattern, id="slow-regex", hint=hint
            ) from None


@lru_cache(maxsize=1024)
def _compiled(pattern: re.Pattern[str]) -> Any:
    import regex

    classes = {} if pattern.flags & re.ASCII else _CLASSES
    outside = classes | _OUTSIDE_SETS
    inside = classes | _INSIDE_SETS

    def translated(token: re.Match[str]) -> str:
        if token[1] is None:
            return outside.get(token[0], token[0])
        return "[" + _TOKEN_OF_A_SET.sub(lambda inner: inside.get(inner[0], inner[0]), token[1]) + "]"

    flags = sum(getattr(regex, flag.name or "") for flag in re.RegexFlag(pattern.flags))
    # Version 1 has sets within sets. It would also take ß for ss, but for `-f`.
    return regex.compile("(?V1)(?-f)" + _TOKEN.sub(translated, pattern.pattern), flags)
