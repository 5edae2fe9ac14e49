"""The header blocks of requests and responses. Text here stands for bytes, one Latin-1 character each."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rubberneck.downloader.http import errors
from rubberneck.errors import RequestError
from rubberneck.model import Headers

MAX_HEAD_BYTES = 256 * 1024

TOKEN = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_STATUS = re.compile(r"HTTP/(\d(?:\.\d)?) +([1-9]\d\d)(?!\d)")
# The body that is sent decides these.
_FRAMING = ("content-length", "transfer-encoding")


class Head(NamedTuple):
    version: str
    status: int
    headers: Headers


def wire_value(name: str, value: str) -> str:
    """A request header's value as it is sent. Errors leave the value out, as it may be a secret."""
    if not isinstance(value, str):
        raise errors.fault(errors.BAD_HEADER, f"the value of {name} must be text, not {type(value).__name__}")
    if "\n" in value or "\r" in value or "\0" in value:
        raise errors.fault(errors.BAD_HEADER, f"the value of {name} has a line break or a null character")
    if not value.isascii() and max(value) > "\xff":
        value = value.encode("utf-8", "replace").decode("latin-1")
    return value.strip(" \t")


def merge(defaults: dict[str, tuple[str, str]], given: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The defaults, which are keyed by lower-case name and get used up, then the given headers that replace them."""
    own = []
    for name, value in given:
        key = _checked_name(name)
        if key == "host":  # it stays first
            defaults[key] = ("Host", wire_value(name, value))
        elif key not in _FRAMING:
            defaults.pop(key, None)
            own.append((name, wire_value(name, value)))
    return [*defaults.values(), *own]


@lru_cache(maxsize=256)
def _checked_name(name: str) -> str:
    if not TOKEN.fullmatch(name):
        raise errors.fault(errors.BAD_HEADER, f"{name!r} is not a header name")
    return name.lower()


def authority(hostname: str, port: int) -> str:
    return f"[{hostname}]:{port}" if ":" in hostname else f"{hostname}:{port}"


def basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode("utf-8", "replace")).decode()


def parse(block: bytes) -> Head:
    """A status line and its headers. As in browsers, folded lines are joined and lines with no colon are ignored."""
    first, *lines = block.decode("latin-1").split("\n")
    match = _STATUS.match(first)
    if not match:
        raise errors.fault(errors.BAD_RESPONSE, "it does not start with an HTTP status")
    pairs: list[tuple[str, str]] = []
    for line in lines:
        name, colon, value = line.partition(":")
        if colon and name[:1] > " ":
            pairs.append((name.rstrip(" \t"), value.strip(" \t\r")))
        elif pairs and line.startswith((" ", "\t")):
            name, value = pairs[-1]
            pairs[-1] = (name, (value + " " + line.strip(" \t\r")).strip(" "))
    return Head(match[1], int(match[2]), Headers(pairs))


def too_long() -> RequestError:
    return errors.fault(errors.BAD_RESPONSE, f"its headers have more than {MAX_HEAD_BYTES:,} bytes", transient=False)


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
        raise errors.fault(errors.BAD_RESPONSE, "its Content-Length is not one number")
    return int(text)
