"""A page that was saved to a file, as a response."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from declarative.definition.formats import FORMATS
from rubberneck import confinement
from rubberneck.errors import UsageError
from rubberneck.model import Response
from rubberneck.web import encoding, urls
from rubberneck.web.http import media

# The address of a file that names none, when no start URL stands in. No such host can exist.
NOWHERE = "https://saved.invalid/"
_TYPES = {extension: media_type for entry in FORMATS.values() for extension, media_type in entry.media_types.items()}
_BINARY_TYPES = {
    media_type for entry in FORMATS.values() if entry.is_binary for media_type in entry.media_types.values()
}
_XML = re.compile(r"\s*+(?:<\?xml\s|<(?:rss|feed|urlset)[\s>])")
_HTML = re.compile(r"<(?:!doctype\s+)?html[\s>]", re.IGNORECASE)
# As Chrome and Edge write it, and as the SingleFile extension does.
_SAVED_FROM = re.compile(r"<!--\s*+(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_MHTML = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?Content-Type:\s*multipart/related", re.IGNORECASE)
_HEAD = 4096


def read_saved(path: Path, fallback_url: str, *, max_bytes: int, forced_encoding: str | None) -> Response:
    """Its URL is the one that the file says it came from, else `fallback_url`."""
    body, content_type, url = _read(path, max_bytes), _TYPES.get(path.suffix.lower()), None
    if _MHTML.match(body[:_HEAD]):
        body, content_type, url = _unpacked(body)
    if media.kind("", body) == "binary" and content_type not in _BINARY_TYPES:
        *others, last = map(str.upper, FORMATS)
        raise UsageError(f"{path} is not a page; save it as {', '.join(others)} or {last}")
    content_type = content_type or _sniffed_type(encoding.decode(body[:_HEAD]).text)
    headers = {"Content-Type": content_type + ("; charset=utf-8" if _is_utf8(body) else "")}
    response = Response(fallback_url, 200, body, headers, forced_encoding=forced_encoding)
    for address in filter(None, [url, *(_addresses(response) if content_type == "text/html" else ())]):
        with suppress(urls.BadUrl):
            if urls.is_http(found := urls.join(fallback_url, address)):
                return response.replace(url=found.partition("#")[0])
    return response


def _read(path: Path, max_bytes: int) -> bytes:
    confinement.check_read(path)
    try:
        with path.open("rb") as file:
            body = file.read(max_bytes + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if len(body) > max_bytes:
        raise UsageError(f"{path} is larger than the limit of {max_bytes:,} bytes; see the setting max_bytes")
    return body


def _is_utf8(body: bytes) -> bool:
    """A page that a program has saved as UTF-8 still names its old encoding. Other bytes are seldom valid UTF-8."""
    return not body.isascii() and body.decode(errors="ignore").encode() == body


def _unpacked(archive: bytes) -> tuple[bytes, str, str | None]:
    """The page in a browser's "single file", with its address."""
    from email import message_from_bytes

    for part in message_from_bytes(archive).walk():
        if part.get_content_type() == "text/html" and isinstance(body := part.get_payload(decode=True), bytes):
            return body, "text/html", part.get("Content-Location")
    return archive, "text/html", None


def _sniffed_type(head: str) -> str:
    return "application/xml" if _XML.match(head) and not _HTML.search(head) else "text/html"


def _addresses(response: Response) -> Iterator[str]:
    """The surest first. A `base` settles links in any case, and is the page's URL only for want of another."""
    if comment := _SAVED_FROM.search(response.text[:_HEAD]):
        yield comment[1]
    for path in (
        "//link[@rel='canonical']/@href",
        "//meta[@property='og:url']/@content",
        "//base[1]/@href[contains(., '//')]",
    ):
        yield from map(str, response.html.xpath(path))
