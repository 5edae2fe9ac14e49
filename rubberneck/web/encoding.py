"""Bytes to text and back, by the WHATWG rules."""

import codecs
import re
from functools import lru_cache
from typing import NamedTuple

from webencodings.labels import LABELS

from rubberneck.web import metas

# On the web these names stand for supersets of what Python knows by them.
_PYTHON_NAMES = {
    "big5": "big5hkscs",
    "euc-kr": "cp949",
    "gbk": "gb18030",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-8859-8-i": "iso8859-8",
    "macintosh": "mac-roman",
    "shift_jis": "cp932",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
}
_ERROR_HANDLERS = {"gbk": "rubberneck-gbk", "gb18030": "rubberneck-gbk", "euc-jp": "rubberneck-euc-jp"}
_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
_ANY_BOM = tuple(_BOMS)
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined", "charmap"}
_CHARSET = re.compile(r"""charset\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s;"'][^\s;]*+))""", re.IGNORECASE | re.ASCII)
_XML_DECLARATION = re.compile(rb"""\s*+<\?xml\s[^>]{0,200}?encoding\s*+=\s*+["']([\w.:-]++)""")
_PRESCAN_BYTES = 1024


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(body: bytes, content_type: str = "", forced: str | None = None) -> Decoded:
    """The text of a body. The first of these decides: `forced`, a BOM, the header, the markup, a guess."""
    if forced and (name := _any_name(forced)):
        text = _decode(body, "utf-16be" if name == "utf-16le" and body[:2] == codecs.BOM_UTF16_BE else name)
        return Decoded(text.removeprefix("\ufeff"), name)
    if body.startswith(_ANY_BOM):
        name = next(name for bom, name in _BOMS.items() if body.startswith(bom))
        return Decoded(_decode(body, name).removeprefix("\ufeff"), name)
    if name := _charset(content_type) or unmarked_utf16(body) or _in_markup(body, content_type):
        return Decoded(_decode(body, name), name)
    if body.isascii():
        name = "iso-2022-jp" if b"\x1b$B" in body else _ascii_default(body, content_type)
        return Decoded(_decode(body, name), name)
    try:
        return Decoded(body.decode(), "utf-8")
    except UnicodeDecodeError:
        from rubberneck.web.guessing import guess

        name = guess(body)
        return Decoded(_decode(body, name), name)


def encode(text: str, encoding: str) -> bytes:
    """Text as a page in this encoding sends it in a query or a form: what doesn't fit becomes `&#N;`."""
    name = output_encoding(encoding)
    if name == "utf-8":
        return text.encode("utf-8", "replace")
    return text.encode(name if name == "gbk" else _PYTHON_NAMES.get(name, name), "xmlcharrefreplace")


def output_encoding(label: str) -> str:
    """The encoding that a page in this one sends its forms in."""
    name = _any_name(label)
    return "utf-8" if name is None or name.startswith("utf-") else name


def is_known(label: str) -> bool:
    """Whether `decode` can be forced to this encoding."""
    return _any_name(label) is not None


def unmarked_utf16(body: bytes) -> str | None:
    """Which UTF-16 this is, if it has no BOM but begins with Latin text."""
    if b"\0" in body[:2] and len(body) >= 4:
        for name in ("utf-16le", "utf-16be"):
            if re.fullmatch(r"[\t\n\r -\xff]+", body[:16].decode(name, "replace")):
                return name
    return None


def _ascii_default(body: bytes, content_type: str) -> str:
    """The text is the same either way, but a browser sends such a page's forms and queries in windows-1252."""
    is_page = content_type.lower().startswith("text/html") and not body.lstrip().startswith((b"{", b"["))
    return "windows-1252" if is_page else "utf-8"


def _web_name(label: str) -> str | None:
    name: str | None = LABELS.get(label.strip("\t\n\f\r ").lower())
    return {"x-user-defined": "windows-1252", "replacement": None}.get(name or "", name)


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
    match = _CHARSET.search(content_type)
    return _web_name("".join(match.groups("")).rstrip(",")) if match else None


def _in_markup(body: bytes, content_type: str) -> str | None:
    essence = content_type.partition(";")[0].lower()
    if "json" in essence:
        return None
    declaration = _XML_DECLARATION.match(body)
    in_xml = _web_name(declaration[1].decode()) if declaration else None
    if "xml" in essence and (in_xml or "html" not in essence):
        name = in_xml
    else:
        # A browser that meets a later `meta` reads the page again.
        head = body[:_PRESCAN_BYTES]
        name = _in_meta(head) or _in_meta(body) or _in_meta(head, prescan=True) or in_xml
    # A declaration that could be read as ASCII is not in UTF-16.
    return "utf-8" if name in ("utf-16le", "utf-16be") else name


def _in_meta(body: bytes, *, prescan: bool = False) -> str | None:
    if b"charset" not in body.lower():
        return None
    for meta in metas.scan(body.decode("latin-1"), prescan=prescan):
        name = _web_name(meta.get("charset", ""))
        if not name and meta.get("http-equiv", "").lower() == "content-type":
            name = _charset(meta.get("content", "")[:_PRESCAN_BYTES])
        if name:
            return name
    return None


def _decode(body: bytes, name: str) -> str:
    if name.startswith("windows-"):
        return codecs.charmap_decode(body, "replace", _windows_table(name))[0]
    return body.decode(_PYTHON_NAMES.get(name, name), _ERROR_HANDLERS.get(name, "replace"))


@lru_cache
def _windows_table(name: str) -> str:
    """Browsers read the holes between 0x80 and 0x9F as the control characters of those numbers."""
    table = bytes(range(256)).decode(_PYTHON_NAMES.get(name, name), "replace")
    return "".join(chr(byte) if char == "\ufffd" and byte < 0xA0 else char for byte, char in enumerate(table))


def _gbk_error(error: UnicodeError) -> tuple[str, int]:
    """Windows put the euro sign at 0x80, where GB 18030 has nothing."""
    assert isinstance(error, UnicodeDecodeError)
    return "€" if error.object[error.start] == 0x80 else "\ufffd", error.start + 1


def _euc_jp_error(error: UnicodeError) -> tuple[str, int]:
    """The characters that NEC and IBM added, such as ① and 髙, have the same numbers as in Windows' Shift_JIS."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if len(pair) < 2 or min(pair) < 0xA1 or max(pair) > 0xFE:
        return "\ufffd", error.start + 1
    lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, 188)
    shifted = bytes((lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)))
    return shifted.decode("cp932", "replace")[0], error.start + 2


codecs.register_error("rubberneck-gbk", _gbk_error)
codecs.register_error("rubberneck-euc-jp", _euc_jp_error)
