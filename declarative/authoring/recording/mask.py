"""Puts dummy values in the place of secrets. Unlike `***`, a dummy value leaves a URL a URL, and JSON JSON."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from html.entities import html5
from typing import Any

from rubberneck.web import urls

MASKED = "masked"
DUMMY = re.compile(r"masked[0-9]*|[0-9]+|https?://masked[0-9]*\.invalid/?")
# A shorter value would be found inside everything.
SHORTEST = 4
# From this length on, a secret is also known in other letter case, in Base64 and in hexadecimal.
_DISTINCT = 8
_PASSWORD_IN_URL = re.compile(r"(?<=://)([^\s/:@\"'<>]{0,256}):[^\s/@\"'<>]{1,1024}@")
_WORD = re.compile(r"[A-Za-z0-9]+")
_ESCAPE = re.compile(
    r"(?:%(?:25)*|\\{1,4}(?:u00|x))([0-9a-f]{2})|&(?:amp;)*#(?:x0*([0-9a-f]{2})|0*([0-9]{2,3}));", re.I
)
_BACKSLASHED = {"\n": "n", "\r": "r", "\t": "t"}


def dummy_for(secret: str, number: int | None = None) -> str:
    """Of the same kind as the secret: digits, a URL or a word."""
    tag = "" if number is None else str(number)
    if secret.isascii() and secret.isdecimal():
        return "1" + tag.rjust(len(secret) - 1, "0")
    if urls.is_http(secret):
        return f"{secret.partition(':')[0].strip().lower()}://{MASKED}{tag}.invalid{'/' * secret.endswith('/')}"
    return MASKED + tag


class Masker:
    """`dummies` has each secret with what takes its place."""

    def __init__(self, dummies: Mapping[str, str]) -> None:
        forms: dict[str, str] = {}
        for secret, replacement in dummies.items():
            if len(secret := secret.strip()) >= SHORTEST and secret != replacement:
                forms |= dict.fromkeys(_recodings(secret), MASKED) | {secret: replacement}
        # The dummy value is among them so that masking twice changes nothing.
        self._forms = {MASKED: MASKED, **forms}
        longest_first = sorted(self._forms, key=len, reverse=True)
        self._clues = {form: max(_WORD.findall(form), key=len, default="").lower() for form in longest_first}

    def text(self, text: str) -> str:
        # The patterns are slow, so only those are used whose longest word is there.
        haystack = (text + _ESCAPE.sub(_unescaped, text)).lower()
        if present := tuple(form for form, clue in self._clues.items() if clue in haystack):
            text = _pattern(present).sub(lambda found: self._forms[present[(found.lastindex or 1) - 1]], text)
        return _PASSWORD_IN_URL.sub(rf"\1:{MASKED}@", text)

    def all(self, value: Any) -> Any:
        """Any JSON value, its keys too."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.all(inner) for inner in value]
        if isinstance(value, Mapping):
            return {self.text(key): self.all(inner) for key, inner in value.items()}
        if type(value) is int and (masked := self.text(str(value))) != str(value):
            return int(masked) if masked.isdecimal() else masked
        return value


def _recodings(secret: str) -> Iterator[str]:
    if len(secret) < _DISTINCT:
        return
    raw = secret.encode("utf-8", "replace")
    yield raw.hex()
    yield raw.decode("latin-1")  # as a header has it
    yield b64encode(raw).decode()
    for offset in range(3):
        # Inside longer data, the letters at each end depend on the bytes around it.
        letters = b64encode(bytes(offset) + raw).decode()[(offset * 8 + 5) // 6 : (offset + len(raw)) * 8 // 6]
        yield from (letters, letters.replace("+", "-").replace("/", "_"))


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[3]) if escape[3] else int(escape[1] or escape[2], 16))


@lru_cache(maxsize=64)
def _pattern(forms: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"({_spellings(form)})" for form in forms))


def _spellings(secret: str) -> str:
    pattern = "".join(map(_character, secret))
    return f"(?i:{pattern})" if len(secret) >= _DISTINCT else pattern


@cache
def _character(character: str) -> str:
    """As it is, or as a URL, a script or HTML escapes it. Escapes come first, since they begin with % & or \\."""
    code, units = ord(character), character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    encoded = [character.encode("utf-8", "replace")]
    with suppress(UnicodeError):
        encoded.append(character.encode("windows-1252"))
    escapes = ["".join(f"%(?:25)*{byte:02x}" for byte in raw) for raw in dict.fromkeys(encoded)]
    escapes += ["".join(rf"\\{{1,4}}u{unit}" for unit in units), rf"\\{{1,4}}x{code:02x}"]
    escapes += [f"&(?:amp;)*#(?:0*{code}|x0*{code:x});"]
    plain = [re.escape(character)]
    if not (character.isascii() and character.isalnum()):
        escapes += [f"&(?:amp;)*{name}" for name, text in html5.items() if text == character and name.endswith(";")]
        escapes.append(r"\\{1,4}" + _BACKSLASHED.get(character, re.escape(character)))
        plain += [r"\+"] if character == " " else []
    return f"(?:(?i:{'|'.join(escapes)})|{'|'.join(plain)})"
