"""Whether a response is a page. `mimetypes` and `email` name a type, but not whether it is text, or is mislabelled."""

import re
from email.message import Message
from functools import lru_cache
from typing import Literal

_BINARY_TYPE = re.compile(
    r"(?:image|audio|video|font|model)/.*|application/(?:x-)?(?:"
    r"pdf|postscript|zip|zip-compressed|gzip|bzip2?|xz|zstd|tar|7z-compressed|rar|rar-compressed|vnd\.rar|.*\+zip|"
    r"msword|vnd\.ms-(?:powerpoint|fontobject)|vnd\.openxmlformats.*|vnd\.oasis\.opendocument.*|wasm|ogg|font-.*|"
    r"java-archive|vnd\.android\.package-archive|msdownload|msdos-program|msi|iso9660-image|apple-diskimage|"
    r"shockwave-flash|vnd\.debian\.binary-package|rpm|(?:vnd\.)?sqlite3)"
)
_MAGIC = (b"%PDF-", b"%!PS", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"Rar!\x1a")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?[\s\x00]*+<[a-zA-Z!?]")
_SNIFF_BYTES = 1024
_DOCUMENT_TYPES = {
    "pdf": re.compile(r"application/(?:x-)?pdf"),
    "ical": re.compile(r"text/calendar|application/ics"),
    "csv": re.compile(r"(?:text|application)/(?:x-)?(?:csv|(?:comma|tab)-separated-values)"),
    "xlsx": re.compile(
        r"application/(?:vnd\.openxmlformats-officedocument\.spreadsheetml\.sheet|"
        r"vnd\.oasis\.opendocument\.spreadsheet|(?:vnd\.|x-)?ms-?excel(?:\.sheet\..*)?)"
    ),
}


@lru_cache(maxsize=256)
def essence(content_type: str) -> str:
    """The media type in lower case, without parameters."""
    header = Message()
    header["Content-Type"] = content_type.partition(",")[0]
    return header.get_content_type() if "/" in content_type else ""


@lru_cache(maxsize=256)
def is_binary_type(content_type: str) -> bool:
    """Whether the header alone rules out a page. Generic types, such as application/octet-stream, do not."""
    return _BINARY_TYPE.fullmatch(essence(content_type)) is not None


@lru_cache(maxsize=256)
def document_type(content_type: str) -> str | None:
    """The kind of document that the header names: `pdf`, `ical`, `csv`, or `xlsx` for any workbook."""
    name = essence(content_type)
    return next((kind for kind, types in _DOCUMENT_TYPES.items() if types.fullmatch(name)), None)


def document_kind(content_type: str, body: bytes) -> str | None:
    """The kind of document that a response is. Servers also give Excel's type to CSV and to HTML tables."""
    named = document_type(content_type)
    if named in (None, "pdf") or not body:
        return named
    if _MARKUP.match(body):
        return None
    if named == "ical":
        return named
    return "xlsx" if _looks_binary(body) else "csv"


def kind(content_type: str, body: bytes) -> Literal["html", "xml", "binary"]:
    """How to read a body. All text that is not served as XML counts as `html`."""
    if is_binary_type(content_type) or (not _MARKUP.match(body) and _looks_binary(body)):
        return "binary"
    return "xml" if _is_xml_type(content_type) else "html"


@lru_cache(maxsize=256)
def _is_xml_type(content_type: str) -> bool:
    name = essence(content_type)
    return name.endswith(("/xml", "+xml")) and "xhtml" not in name


def _looks_binary(body: bytes) -> bool:
    if body.startswith(_MAGIC):
        return True
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    head = body[:_SNIFF_BYTES]
    # Text has the odd control character too.
    return len(_CONTROL.findall(head)) > max(1, len(head) // 50)
