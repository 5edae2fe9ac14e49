"""The header blocks of requests and responses. Text here stands for bytes, one Latin-1 character each."""

import re
from base64 import b64encode
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from rubberneck.downloader.http import errors
from rubberneck.errors import RequestError
from rubberneck.model import Headers

MAX_HEAD_BYTES = 256 * 1024

TOKEN = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_STATUS = re.compile(r"HTTP/(\d(?:\.\d)?) +([1-9]\d\d)(?!\d)")
# The body that is sent decides these.
_FRAMING = ("Content-Length", "Transfer-Encoding")


class Head(NamedTuple):
    version: str
    status: int
    headers: Headers


def wire_value(name: str, value: str) -> str:
    """A request header's value as it is sent. Errors leave the value out, as it may be a secret."""
    if not isinstance(value, str):
        raise errors.error_for(errors.BAD_HEADER, f"the value of {name} must be text, not {type(value).__name__}")
    if "\n" in value or "\r" in value or "\0" in value:
        raise errors.error_for(errors.BAD_HEADER, f"the value of {name} has a line break or a null character")
    if not value.isascii() and max(value) > "\xff":
        value = value.encode("utf-8", "replace").decode("latin-1")
    return value.strip(" \t")


def merge(defaults: dict[str, str], given: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The defaults, which get used up, then the given headers that replace them."""
    own = []
    for name, value in given:
        if not TOKEN.fullmatch(name):
            raise errors.error_for(errors.BAD_HEADER, f"{name!r} is not a header name")
        if (key := name.title()) == "Host":  # it stays first
            defaults[key] = wire_value(name, value)
        elif key not in _FRAMING:
            defaults.pop(key, None)
            own.append((name, wire_value(name, value)))
    return [*defaults.items(), *own]


def authority(hostname: str, port: int) -> str:
    return f"[{hostname}]:{port}" if ":" in hostname else f"{hostname}:{port}"


def basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode("utf-8", "replace")).decode()


def _parse(block: list[bytes]) -> Head:
    """A status line and its headers. As in browsers, folded lines are joined and lines with no colon are ignored."""
    first, *lines = b"".join(block).decode("latin-1").split("\n")
    match = _STATUS.match(first)
    if not match:
        raise _not_http()
    pairs: list[tuple[str, str]] = []
    for line in lines:
        name, colon, value = line.partition(":")
        if colon and name[:1] > " ":
            pairs.append((name.rstrip(" \t"), value.strip(" \t\r")))
        elif pairs and line.startswith((" ", "\t")):
            name, value = pairs[-1]
            pairs[-1] = (name, (value + " " + line.strip(" \t\r")).strip(" "))
    return Head(match[1], int(match[2]), Headers(pairs))


def read(stream: BinaryIO) -> Head:
    """The head of the final response, past any interim ones."""
    lines: list[bytes] = []
    room = MAX_HEAD_BYTES
    while line := stream.readline(room + 1):
        if (room := room - len(line)) < 0:
            detail = f"its headers have more than {MAX_HEAD_BYTES:,} bytes"
            raise errors.error_for(errors.BAD_RESPONSE, detail, transient=False)
        if line not in (b"\r\n", b"\n"):
            if not lines and not b"HTTP/".startswith(line[:5]):
                raise _not_http()
            lines.append(line)
        elif lines:
            if (head := _parse(lines)).status >= 200 or head.status == 101:
                return head
            lines = []
    raise ConnectionError("the server hung up before the end of its headers")


def _not_http() -> RequestError:
    return errors.error_for(errors.BAD_RESPONSE, "it does not start with an HTTP status")


def keeps_alive(head: Head) -> bool:
    wish = head.headers.get("connection", "").lower()
    return head.status != 101 and ("close" not in wish if head.version == "1.1" else "keep-alive" in wish)


def is_chunked(headers: Headers) -> bool:
    return "chunked" in headers.get("transfer-encoding", "").lower()


def content_length(headers: Headers) -> int | None:
    """None if the body runs until the connection closes."""
    text = headers.get("content-length")
    if text is None:
        return None
    if "," in text and len(values := {value.strip() for value in text.split(",")}) == 1:
        text = values.pop()
    if not (text.isdecimal() and len(text) < 20):
        raise errors.error_for(errors.BAD_RESPONSE, "its Content-Length is not one number")
    return int(text)
