"""Values that must never be shown or recorded, and the many ways in which they may be spelt."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from html.entities import html5
from typing import Any, Self

MASK = "***"
# A shorter value would be found inside everything. It is masked only as a whole word, and gets no dummy value.
_SHORT = 4
# From this length on, a secret is also known in other letter case, in Base64 and in hexadecimal.
_DISTINCT = 8
_PASSWORD_IN_URL = re.compile(r"(?<=://)([^\s/:@]{0,256}):[^\s/@]{1,1024}@")
# In a page, a quote or a bracket ends a URL.
_PASSWORD_IN_PAGE = re.compile(r"(?<=://)([^\s/:@\"'<>]{0,256}):[^\s/@\"'<>]{1,1024}@")
_WORD = re.compile(r"[A-Za-z0-9]+")
_ESCAPE = re.compile(
    r"(?:%(?:25)*|\\{1,4}(?:u00|x))([0-9a-f]{2})|&(?:amp;)*#(?:x0*([0-9a-f]{2})|0*([0-9]{2,3}));", re.I
)
_BACKSLASHED = {"\n": "n", "\r": "r", "\t": "t", "\b": "b", "\f": "f"}


class Secrets:
    """Masks the given values, however they are escaped, and any password inside a URL."""

    def __init__(self, values: Iterable[str | None] = ()) -> None:
        values = [values] if isinstance(values, str) else values
        self._default, self._password = MASK, _PASSWORD_IN_URL
        self._replacements: dict[str, str] = {}
        self._clues: dict[str, str] = {}
        self._add({value: MASK for value in values if value})

    @classmethod
    def with_dummies(cls, dummies: Mapping[str, str], default: str) -> Self:
        """Make a masker for pages that must stay readable, which puts its own dummy value in each secret's place.

        `default` takes the place of a password in a URL, and of a secret in Base64 or hexadecimal.
        """
        secrets = cls()
        secrets._default, secrets._password = default, _PASSWORD_IN_PAGE
        # So that masking twice changes nothing.
        secrets._replacements[default] = default
        secrets._add(
            {value: dummy for value, dummy in dummies.items() if len(value.strip()) >= _SHORT and value != dummy}
        )
        return secrets

    def mask(self, text: str) -> str:
        if present := self._possibly_in(text):
            text = _pattern(present).sub(lambda found: self._replacements[present[(found.lastindex or 1) - 1]], text)
        return self._password.sub(rf"\1:{self._default}@", text) if "@" in text else text

    def places(self, text: str) -> list[tuple[int, int]]:
        """Where each of the values begins and ends in the text."""
        present = self._possibly_in(text)
        return [found.span() for found in _pattern(present).finditer(text)] if present else []

    def mask_all(self, value: Any) -> Any:
        """Mask each text in nested lists and mappings. Their keys are our own words, and stay."""
        if isinstance(value, str):
            return self.mask(value)
        if isinstance(value, list):
            return [self.mask_all(entry) for entry in value]
        if isinstance(value, Mapping):
            return {key: self.mask_all(entry) for key, entry in value.items()}
        return value

    def mask_data(self, value: Any) -> Any:
        """Mask a JSON value that came from a site, where a key or a whole number may be a secret too."""
        if isinstance(value, str):
            return self.mask(value)
        if isinstance(value, list):
            return [self.mask_data(entry) for entry in value]
        if isinstance(value, Mapping):
            return {self.mask(key): self.mask_data(entry) for key, entry in value.items()}
        if type(value) is int and (masked := self.mask(str(value))) != str(value):
            return int(masked) if masked.isdecimal() else masked
        return value

    def _add(self, replacements: Mapping[str, str]) -> None:
        for value, replacement in replacements.items():
            if secret := value.strip():
                self._replacements |= dict.fromkeys(_recodings(secret), self._default) | {secret: replacement}
        longest_first = sorted(self._replacements, key=len, reverse=True)
        self._clues = {form: max(_WORD.findall(form), key=len, default="").lower() for form in longest_first}

    def _possibly_in(self, text: str) -> tuple[str, ...]:
        """The patterns are slow, so only those of the forms whose longest word is in the text are used."""
        if not self._clues:
            return ()
        haystack = (text + _ESCAPE.sub(_unescaped, text)).lower()
        return tuple(form for form, clue in self._clues.items() if clue in haystack)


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
    if len(secret) < _SHORT:
        return rf"(?<![\w.]){pattern}(?![\w.])"
    return f"(?i:{pattern})" if len(secret) >= _DISTINCT else pattern


@cache
def _character(character: str) -> str:
    """Match it as it is, or as a URL, a script or HTML escapes it. Escapes come first, as they begin with % & or \\."""
    code, units = ord(character), character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    encoded = [character.encode("utf-8", "replace")]
    with suppress(UnicodeError):
        encoded.append(character.encode("windows-1252"))
    escapes = ["".join(f"%(?:25)*{byte:02x}" for byte in raw) for raw in dict.fromkeys(encoded)]
    escapes += ["".join(rf"\\{{1,4}}u{unit}" for unit in units), rf"\\{{1,4}}x{code:02x}"]
    escapes.append(f"&(?:amp;)*#(?:0*{code}|x0*{code:x});")
    plain = [re.escape(character)]
    if not (character.isascii() and character.isalnum()):
        escapes += [f"&(?:amp;)*{name}" for name, text in html5.items() if text == character and name.endswith(";")]
        escapes.append(r"\\{1,4}" + _BACKSLASHED.get(character, re.escape(character)))
    if character == " ":
        plain.append(r"\+")
    return f"(?:(?i:{'|'.join(escapes)})|{'|'.join(plain)})"
