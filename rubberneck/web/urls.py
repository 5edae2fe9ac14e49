"""URLs by the WHATWG rules, which ada knows. `urllib.parse` differs from browsers on spaces, slashes and ports."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, quote_plus, unquote, unquote_to_bytes

import ada_url

from rubberneck.web.encoding import encode

MAX_URL_LENGTH = 65_536
NO_FTP = "FTP is not supported. Many servers offer the same file with https:// in front"

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HTTP = re.compile(r"[\x00- ]*+https?:", re.IGNORECASE | re.ASCII)
_SPECIAL = ("http:", "https:", "ftp:", "file:")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}|%")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_ROUTE = re.compile(r"(?:/|!/?+).")
_LINK = re.compile(r'<([^<>]*+)>((?>(?:[^",<]++|"(?>(?:[^"\\]++|\\.)*)"?)*))')
_LINK_PARAMETER = re.compile(r';\s*+([^\s=;]++)\s*+(?:=\s*+(?:"((?>(?:[^"\\]++|\\.)*))"?|([^;]*+)))?')


class BadUrl(ValueError):
    """The text is not a URL that can be requested."""


class Url(NamedTuple):
    """An http(s) URL. `href` is what goes on the wire, so it has no fragment and no user name."""

    href: str
    scheme: str
    host: str
    hostname: str
    port: int
    target: str
    origin: str
    userinfo: tuple[str, str] | None


@lru_cache(maxsize=4096)
def split(url: str) -> Url:
    """The parts of an absolute http(s) URL."""
    scheme, _, rest = _parse(url).partition("#")[0].partition(":")
    if scheme not in _DEFAULT_PORTS:
        why = f": {NO_FTP}" if is_ftp(url) else ""
        raise BadUrl(f"{_shown(url)} does not begin with http:// or https://{why}")
    authority, _, target = rest[2:].partition("/")
    credentials, _, host = authority.rpartition("@")
    user, _, password = credentials.partition(":")
    hostname, port = host.rsplit(":", 1) if ":" in host and not host.endswith("]") else (host, "")
    origin = f"{scheme}://{host}"
    return Url(
        f"{origin}/{target}",
        scheme,
        host,
        hostname.strip("[]"),
        int(port) if port else _DEFAULT_PORTS[scheme],
        f"/{target}",
        origin,
        (unquote(user), unquote(password)) if credentials else None,
    )


def join(base: str, link: str, encoding: str = "utf-8") -> str:
    """The absolute URL of a link on the page at `base`, whose encoding applies to the query alone."""
    joined = _parse(link, base)
    if encoding == "utf-8" or link.isascii() or not joined.startswith(_SPECIAL):
        return joined
    before, hash_sign, fragment = link.partition("#")
    path, mark, query = before.partition("?")
    query = _NON_ASCII.sub(lambda run: _escape_in_query(run[0], encoding), query)
    return _parse(path + mark + query + hash_sign + fragment, base)


def is_http(url: str) -> bool:
    """Whether the scheme is http or https; the rest may still be malformed."""
    return url.startswith(("http://", "https://")) or _HTTP.match(url) is not None


def is_ftp(url: str) -> bool:
    return url.strip().lower().startswith(("ftp://", "ftps://", "sftp://"))


def canonical(url: str) -> str:
    """One spelling for the URLs that no server tells apart. For duplicate checks, never for the wire."""
    try:
        parts = split(url)
    except BadUrl:
        return url.partition("#")[0]
    target = parts.target
    if "%" in target:
        target = _ESCAPE.sub(_canonical_escape, target)
    if "&" in target:
        path, mark, query = target.partition("?")
        pairs = query.split("&")
        # Without a value for each key it may be a route, and `a[][x]` keys are grouped by their order.
        if all("=" in pair for pair in pairs) and "[]" not in unquote(query):
            target = path + mark + "&".join(sorted(pairs, key=_key))
    if parts.userinfo:
        return f"{parts.scheme}://{':'.join(quote(part, safe='') for part in parts.userinfo)}@{parts.host}{target}"
    return parts.origin + target


def route(url: str) -> str:
    """The fragment with its `#`, if it is one that scripts choose a page by, as `#/shop/2` and `#!shop` are."""
    fragment = url.partition("#")[2]
    return f"#{fragment}" if _ROUTE.match(fragment) else ""


def location(base: str, header_value: str) -> str:
    """Where a Location header leads. Its bytes, given as Latin-1 text, are escaped as they are."""
    return join(base, _NON_ASCII.sub(lambda run: quote(_raw(run[0])), header_value))


def with_query(url: str, pairs: Mapping[str, str | list[str]]) -> str:
    """The URL with these parameters set, and the rest of its query as written."""
    if not pairs:
        return url
    before, hash_sign, fragment = url.partition("#")
    path, _, query = before.partition("?")
    fresh: dict[str, list[str]] = {}
    for name, value in pairs.items():
        texts = value if isinstance(value, list) else [value]
        fresh[name] = [f"{_escape(name)}={_escape(text)}" for text in texts]
    parts: list[str] = []
    if query:
        for part in query.split("&"):
            name = unescape(part.partition("=")[0])
            if name in pairs:
                parts += fresh.pop(name, [])
            else:
                parts.append(part)
    query = "&".join(parts + [part for added in fresh.values() for part in added])
    return path + (f"?{query}" if query else "") + hash_sign + fragment


def query_value(url: str, name: str) -> str | None:
    """The first value of a query parameter, decoded."""
    for part in url.partition("#")[0].partition("?")[2].split("&"):
        key, _, value = part.partition("=")
        if part and unescape(key) == name:
            return unescape(value)
    return None


def unescape(part: str | bytes) -> str:
    """A name or value from a query or a form. What is not UTF-8 is read as windows-1252."""
    data = unquote_to_bytes((part.encode("utf-8", "replace") if isinstance(part, str) else part).replace(b"+", b" "))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("windows-1252", "replace")


def link_header(value: str, rel: str) -> str | None:
    """The first link with this relation in a Link header (RFC 8288), as written."""
    for link in _LINK.finditer(value):
        for name, quoted, bare in _LINK_PARAMETER.findall(link[2]):
            if name.lower() == "rel":
                if rel.lower() in (quoted or bare.strip("' ")).lower().split():
                    return link[1].strip()
                break
    return None


def _parse(url: str, base: str | None = None) -> str:
    text = _within_limit(url).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    try:
        return _within_limit(ada_url.normalize_url(text) if base is None else ada_url.join_url(base, text))
    except BadUrl:
        raise
    except ValueError:
        if base is not None and not ada_url.check_url(base):
            return _parse(url)
        if is_http(url) or (base is not None and is_http(base)):
            raise BadUrl(f"{_shown(url)} has no valid host and port") from None
        raise BadUrl(f"{_shown(url)} does not begin with http:// or https://") from None


def _within_limit(url: str) -> str:
    if len(url) > MAX_URL_LENGTH:
        raise BadUrl(f"{_shown(url)} is longer than the limit of {MAX_URL_LENGTH:,} characters")
    return url


def _shown(url: str) -> str:
    """The URL for a message: short, and without its password."""
    return repr(re.sub(r"//[^/?#]*@", "//", url[:2000], count=1)[:200]) + ("..." if len(url) > 200 else "")


def _escape_in_query(text: str, encoding: str) -> str:
    return quote(encode(text, encoding), safe="")


def _canonical_escape(match: re.Match[str]) -> str:
    if match[0] == "%":
        return "%%"  # a stray one must not join what follows it into an escape
    character = chr(int(match[0][1:], 16))
    return character if _UNRESERVED.match(character) else match[0].upper()


def _key(pair: str) -> bytes:
    return unquote_to_bytes(pair.partition("=")[0].replace("+", " "))


def _raw(text: str) -> bytes:
    return text.encode("latin-1" if max(text) <= "\xff" else "utf-8", "replace")


def _escape(text: str) -> str:
    return quote_plus(text, safe="*", errors="replace")
