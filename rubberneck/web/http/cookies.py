"""Cookies by RFC 6265. Header values are Latin-1 text, one character to a byte, and go back unchanged.

`http.cookiejar` lets a site set a cookie for a public suffix such as `github.io`, and ignores the `__Host-` prefix.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from rubberneck.web import urls

# Browsers keep no cookie that is larger, and none for longer.
MAX_SIZE = 4096
MAX_SECONDS = 400 * 86_400

_SPACE = " \t"
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_MAX_AGE = re.compile(r"-?[0-9]+")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_TOKEN = re.compile(r"[^\t -/;-@\[-`{-~]+")
_DATE_PARTS = {
    "time": re.compile(r"[0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(?![0-9])"),
    "day": re.compile(r"[0-9]{1,2}(?![0-9])"),
    "month": re.compile("|".join(_MONTHS)),
    "year": re.compile(r"[0-9]{2,4}(?![0-9])"),
}


class Cookie(NamedTuple):
    """`expires` is Unix time, or None for a cookie that lasts as long as the session."""

    name: str
    value: str
    domain: str
    path: str
    host_only: bool
    secure: bool
    http_only: bool
    expires: float | None

    @property
    def key(self) -> str:
        """A cookie replaces the one of its domain that has the same key."""
        return f"{self.name};{self.path}{'' if self.host_only else ';domain'}"

    def is_on(self, path: str) -> bool:
        return path == self.path or path.startswith(self.path.removesuffix("/") + "/")

    def expired(self, now: float) -> bool:
        return self.expires is not None and self.expires <= now


def parse(set_cookie: str, url: str, now: float) -> Cookie | None:
    """The cookie that one Set-Cookie header from `url` sets, or None if it is refused. An expired one deletes."""
    pair, *attributes = set_cookie.split(";")
    name, value = _name_and_value(pair if "=" in pair else f"={pair}")
    if not 0 < len(name) + len(value) <= MAX_SIZE or _CONTROL.search(set_cookie):
        return None
    given = _attributes(attributes, now)
    page = urls.split(url)
    if not (scope := _scope(given.get("domain", ""), page.hostname)):
        return None
    path = given.get("path", "")
    if not path.startswith("/"):
        path = page.target.partition("?")[0].rpartition("/")[0] or "/"
    domain, host_only = scope
    expires = given.get("max-age", given.get("expires"))
    cookie = Cookie(name, value, domain, path, host_only, "secure" in given, "httponly" in given, expires)
    return cookie if _keeps_its_prefix(cookie) else None


@lru_cache(maxsize=4096)
def domains(hostname: str) -> tuple[str, ...]:
    """The domains whose cookies may apply to a host, its own first."""
    if ":" in hostname or hostname.rpartition(".")[2].isdigit():
        return (hostname,)
    labels = hostname.split(".")
    return (hostname, *(".".join(labels[start:]) for start in range(1, len(labels) - 1)))


def header(cookies: Iterable[Cookie], url: str, now: float) -> str:
    """The Cookie header for a request: those that apply, longer paths first, else in the order given."""
    page = urls.split(url)
    path = page.target.partition("?")[0]
    parents = domains(page.hostname)
    sent = [
        cookie
        for cookie in cookies
        if (cookie.domain == page.hostname or (not cookie.host_only and cookie.domain in parents))
        and cookie.is_on(path)
        and (page.scheme == "https" or not cookie.secure)
        and not cookie.expired(now)
    ]
    sent.sort(key=lambda cookie: -len(cookie.path))
    return "; ".join([f"{cookie.name}={cookie.value}" if cookie.name else cookie.value for cookie in sent])


def joined(first: str, second: str) -> str:
    """Two Cookie headers as one. The names in the first win."""
    names = {pair.partition("=")[0].strip() for pair in first.split(";")}
    added = [pair for pair in second.split("; ") if pair.partition("=")[0] not in names]
    return "; ".join(filter(None, [first, *added]))


def needs_https(cookie: Cookie, kept: Iterable[Cookie], now: float) -> bool:
    """Whether a cookie is Secure, or would replace or hide one that is. `kept` are those of its sender's `domains`."""
    return cookie.secure or any(
        old.secure and old.name == cookie.name and old.is_on(cookie.path) and not old.expired(now) for old in kept
    )


def _name_and_value(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return name.strip(_SPACE), value.strip(_SPACE)


def _attributes(attributes: list[str], now: float) -> dict[str, Any]:
    """The last usable value of each attribute, with both kinds of expiry as Unix time."""
    given: dict[str, Any] = {}
    for attribute in attributes:
        name, value = _name_and_value(attribute)
        name = name.lower()
        if name == "max-age":
            if _MAX_AGE.fullmatch(value):
                given[name] = now + min(float(value), MAX_SECONDS) if float(value) > 0 else 0.0
        elif name == "expires":
            if (moment := _date(value)) is not None:
                given[name] = min(moment, now + MAX_SECONDS)
        elif value or name != "domain":
            given[name] = value
    return given


def _date(text: str) -> float | None:
    """A date as Unix time. By section 5.1.1, its parts may come in any order, and its zone is always UTC."""
    found: dict[str, str] = {}
    for token in _DATE_TOKEN.findall(text.lower()):
        for part, pattern in _DATE_PARTS.items():
            if part not in found and (match := pattern.match(token)):
                found[part] = match[0]
                break
    if len(found) < len(_DATE_PARTS):
        return None
    year = int(found["year"])
    if year < 70:
        year += 2000
    elif year < 100:
        year += 1900
    hour, minute, second = map(int, found["time"].split(":"))
    try:
        moment = datetime(year, _MONTHS.index(found["month"]) + 1, int(found["day"]), hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    return moment.timestamp()


def _scope(claimed: str, hostname: str) -> tuple[str, bool] | None:
    """The cookie's domain and whether it is for that host only. None if the host has no say over the domain."""
    domain = claimed.removeprefix(".").lower()
    if not domain:
        return hostname, True
    if domain not in domains(hostname):
        return None
    if "." not in domain or domain.rpartition(".")[2].isdigit() or _is_public_suffix(domain):
        return (hostname, True) if domain == hostname else None
    return domain, False


def _keeps_its_prefix(cookie: Cookie) -> bool:
    name = cookie.name.lower()
    if name.startswith("__host-"):
        return cookie.secure and cookie.host_only and cookie.path == "/"
    return cookie.secure or not name.startswith("__secure-")


@lru_cache(maxsize=4096)
def registrable_domain(hostname: str) -> str:
    """The widest domain that has one owner: `shop.co.uk` for `www.shop.co.uk`. For an IP address, it is that."""
    own = domains(hostname.removesuffix("."))
    return [own[0], *takewhile(lambda domain: not _is_public_suffix(domain), own)][-1]


@lru_cache(maxsize=4096)
def _is_public_suffix(domain: str) -> bool:
    with suppress(UnicodeError):
        domain = domain.encode().decode("idna")
    return bool(_suffixes().is_public(domain))


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    # The package's own copy. Making the punycode of each entry would take most of the time to load it.
    return PublicSuffixList(accept_encoded_idn=False)
