"""Values that must never be shown."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

MASK = "***"
# A shorter value is masked only as a whole word, since it would be found inside everything.
_SHORT = 4
_PASSWORD_IN_URL = re.compile(r"(?<=://)([^\s/:@]{0,256}):[^\s/@]{1,1024}@")


class Secrets:
    """Masks the given values, however they are escaped, and any password inside a URL."""

    def __init__(self, values: Iterable[str | None] = ()) -> None:
        values = [values] if isinstance(values, str) else values
        ordered = sorted({value for value in values if value}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_spellings, ordered))) if ordered else None

    def mask(self, text: str) -> str:
        if self._pattern:
            text = self._pattern.sub(MASK, text)
        return _PASSWORD_IN_URL.sub(rf"\1:{MASK}@", text) if "@" in text else text

    def mask_all(self, value: Any) -> Any:
        """Mask each text in nested lists and mappings."""
        if isinstance(value, str):
            return self.mask(value)
        if isinstance(value, list):
            return [self.mask_all(entry) for entry in value]
        if isinstance(value, Mapping):
            return {key: self.mask_all(entry) for key, entry in value.items()}
        return value


def _spellings(value: str) -> str:
    pattern = "".join(map(_character, value))
    return rf"(?<![\w.]){pattern}(?![\w.])" if len(value) < _SHORT else pattern


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    escaped = quote(character, safe="", errors="replace")
    forms = [json.dumps(character)[1:-1], escaped, escaped.lower(), character, *(["+"] if character == " " else [])]
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys(forms)))})"
