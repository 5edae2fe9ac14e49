"""The hosts that a definition names."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from declarative.definition import walk
from declarative.definition.model import Definition, RequestKeys, Settings, Start
from declarative.definition.template import Template
from rubberneck.downloader import shares_secrets
from rubberneck.web import urls
from rubberneck.web.http import addresses

_UNKNOWN = "unknown0placeholder"


class _AnyValue(dict[str, str]):
    def get(self, name: str, default: object = None) -> str:
        return _UNKNOWN


def fixed_url(template: Template | None) -> urls.Url | None:
    """A URL that the template could give, if all of them have the same host."""
    if not template:
        return None
    try:
        url = urls.split(template.render_url(_AnyValue()) or "")
    except urls.BadUrl:
        return None
    return None if _UNKNOWN in url.host else url


def url_logins(starts: Iterable[Start]) -> dict[str, tuple[str, str]]:
    """By origin, the user and password that all its start URLs have."""
    found: defaultdict[str, set[tuple[str, str] | None]] = defaultdict(set)
    for url in filter(None, (fixed_url(start.request.url) for start in starts)):
        found[url.origin].add(url.userinfo)
    return {
        origin: login
        for origin, (login, *others) in found.items()
        if login and not others and _UNKNOWN not in "".join(login)
    }


def bare(hostname: str) -> str:
    return hostname.removeprefix("www.").removesuffix(".")


class NamedHosts:
    """The `hostnames` of start URLs, the login and link rules that are written out, and the allowed `domains`."""

    def __init__(self, written: Iterable[urls.Url], settings: Settings) -> None:
        self._urls: defaultdict[str, dict[str, urls.Url]] = defaultdict(dict)
        for url in written:
            self._urls[bare(url.hostname)][url.origin] = url
        self.hostnames = {url.hostname for named in self._urls.values() for url in named.values()}
        allowed = settings.allowed_domains
        self.domains = set() if allowed == "any" else set(filter(None, map(domain_of, allowed)))

    @classmethod
    def of(cls, definition: Definition) -> Self:
        written = (fixed_url(keys.url) for keys in walk(definition, RequestKeys))
        return cls(filter(None, written), definition.settings)

    def __contains__(self, hostname: str) -> bool:
        return bare(hostname) in self._urls or self.in_domains(hostname)

    def is_written(self, url: urls.Url) -> bool:
        """Whether a URL with this host is written out, and is no more encrypted."""
        return any(shares_secrets(named, url) for named in self._urls.get(bare(url.hostname), {}).values())

    def in_domains(self, hostname: str) -> bool:
        return addresses.in_domains(hostname.removesuffix("."), self.domains)


def domain_of(entry: str) -> str | None:
    """An entry of `allowed_domains` or `trusted_hosts` as URLs spell it: in lower case and punycode."""
    with suppress(urls.BadUrl):
        return bare(urls.split(entry if "//" in entry else f"http://{entry.lstrip('*.')}/").hostname)
    return None
