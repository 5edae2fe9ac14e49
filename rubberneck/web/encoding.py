"""Bytes to text and back, by the WHATWG rules, which turbohtml knows."""

import codecs
import re
from email.message import Message
from functools import lru_cache
from typing import NamedTuple

# For writing. On the web these names stand for supersets of what Python knows by them.
_PYTHON_NAMES = {
    "big5": "big5hkscs",
    "euc-kr": "cp949",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-8859-8-i": "iso8859-8",
    "shift_jis": "cp932",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    "x-user-defined": "cp1252",
}
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined", "charmap"}
_XML_DECLARATION = re.compile(rb"""\s*+<\?xml\s[^>]{0,200}?encoding\s*+=\s*+["'](?!(?i:utf-16))([\w.:-]++)""")
# Signs as Western text has them: alone, before an amount, or as quotation marks. Elsewhere these bytes are letters.
_WESTERN_SIGNS = re.compile(
    rb"(?<![A-Za-z\x80-\xff])(?:[\xa0-\xbf]{1,3}+(?![A-Za-z\x80-\xff])|\xab(?=[A-Za-z]))"
    rb"|(?<![\x80-\xff])[\x91-\x97\xa0]?\xa3(?=\d)|(?<=\d)[\x92\x94](?![@-~\x80-\xff])|(?<=\d)\xb5"
    rb"|\xa0[\xa3\xa5\xbb](?![A-Za-z\x80-\xff])"
    rb"|(?<=[b-df-hj-np-rtv-x])\xbb(?![A-Za-z\x80-\xff])"
)
_JSON = re.compile(rb"\s*+[{[]")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(body: bytes, content_type: str = "", forced: str | None = None) -> Decoded:
    """The text of a body. The first of these decides: `forced`, a BOM, the header, the markup, a guess."""
    name = forced and _any_name(forced)
    if not name or name.startswith("utf-16"):
        name = _sniff(body, name or _charset(content_type), content_type.lower())
    text = body.decode(f"whatwg-{name}" if _web_name(name) else name, "replace")
    return Decoded(text.removeprefix("\ufeff"), name)


def encode(text: str, encoding: str) -> bytes:
    """Text as a page in this encoding sends it in a query or a form: what doesn't fit becomes `&#N;`."""
    name = output_encoding(encoding)
    return text.encode(_PYTHON_NAMES.get(name, name), "replace" if name == "utf-8" else "xmlcharrefreplace")


def output_encoding(label: str) -> str:
    """The encoding that a page in this one sends its forms in."""
    name = _any_name(label)
    return "utf-8" if name is None or name.startswith(("utf-", "replacement")) else name


def is_known(label: str) -> bool:
    """Whether `decode` can be forced to this encoding."""
    return _any_name(label) is not None


def _sniff(body: bytes, name: str | None, content_type: str) -> str:
    import turbohtml

    is_page = content_type.startswith("text/html")
    if not name and _JSON.match(body):
        is_page = False
        body = body.replace(b"<", b" ")  # a `meta` in one of its strings declares nothing
    if not (name or is_page) and (declaration := _XML_DECLARATION.match(body)):
        name = _web_name(declaration[1].decode())
    if not (name or is_page) and body.isascii():
        return "utf-8"  # the text is the same either way, but only a page sends its queries in windows-1252
    # Only a BOM overrules a name.
    document = turbohtml.parse(
        body[:3] if name else _evidence(body), encoding=name, detect_encoding=True, positions=False
    )
    return str(document.encoding).lower()


def _evidence(body: bytes) -> bytes:
    """The body without the bytes that mislead a guess: a rare fault in UTF-8, or a `£` that passes for `Ł`."""
    text = body.decode("utf-8", "ignore")
    sound = text.encode()
    if len(sound) == len(body) or body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body
    faults = len(body.decode("utf-8", "replace")) - len(text)
    letters = len(text) - len(text.encode("ascii", "ignore"))
    # In other encodings, a few bytes are sound UTF-8 by chance.
    return sound if letters > 3 * (faults - 1) else _WESTERN_SIGNS.sub(b" ", body)


@lru_cache(maxsize=256)
def _web_name(label: str) -> str | None:
    import turbohtml.detect  # which adds the `whatwg-` codecs

    try:
        return str(turbohtml.parse(b"", encoding=label).encoding).lower()
    except (LookupError, ValueError):
        return None


@lru_cache(maxsize=64)
def _any_name(label: str) -> str | None:
    """A user may also name an encoding that only Python knows."""
    if name := _web_name(label):
        return name
    try:
        name = codecs.lookup(label).name
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    return None if name in _NOT_CHARSETS else _web_name(name) or name


@lru_cache(maxsize=256)
def _charset(content_type: str) -> str | None:
    header = Message()
    header["Content-Type"] = ";".join(reversed(content_type.split(",")))  # of a repeated header, the last counts
    return _web_name(header.get_content_charset(""))
