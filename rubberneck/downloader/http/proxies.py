"""Which proxy a URL goes through. No message here or elsewhere quotes a proxy's URL, which may hold a password."""

import ipaddress
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, getproxies_environment, proxy_bypass

from rubberneck import confinement
from rubberneck.downloader.http import errors, headers
from rubberneck.errors import UsageError

_FORM = "must look like http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, or the same with https, socks5 or socks5h"
_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


@dataclass(frozen=True, slots=True)
class Proxy:
    scheme: str
    hostname: str
    port: int
    login: tuple[str, str] | None = field(repr=False)
    url: str = field(repr=False)

    @property
    def is_socks(self) -> bool:
        return self.scheme.startswith("socks")

    @property
    def hides_names(self) -> bool:
        """Whether the proxy looks names up so that this machine's DNS sees none."""
        return self.scheme == "socks5h"

    @property
    def authorization(self) -> str:
        """For an HTTP proxy."""
        return headers.basic(*self.login) if self.login else ""


class Proxies:
    """`given` serves every URL, and an empty one means no proxy. None reads the environment, or else the system's."""

    def __init__(self, given: str | None) -> None:
        self._by_scheme: dict[str, Proxy | None] = {}  # None: set, but unusable
        self._names: list[str] = []
        self._networks: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = []
        self._is_exempt: Callable[[str], object] = lambda hostname: False
        if given is None:
            self.adopt(getproxies())
            if self._by_scheme and not getproxies_environment():
                # The settings of Windows or macOS, where browsers never send loopback to the proxy.
                self.adopt({"no": "localhost 127.0.0.0/8 ::1"})
                self._is_exempt = lru_cache(1024)(proxy_bypass)
        elif given:
            confinement.refuse("a proxy of its own")
            if (proxy := _parse(given)) is None:
                raise UsageError(f"proxy {_FORM}")
            self._by_scheme = {"http": proxy, "https": proxy}

    def choose(self, scheme: str, hostname: str, port: int) -> Proxy | None:
        if scheme not in self._by_scheme or self._bypasses(hostname, port) or self._is_exempt(hostname):
            return None
        if (proxy := self._by_scheme[scheme]) is None:
            raise errors.error_for(errors.PROXY, f"this machine's proxy for {scheme} {_FORM}", transient=False)
        return proxy

    def adopt(self, urls: Mapping[str, str]) -> None:
        """Take the proxies of a mapping with the keys `http`, `https`, `all` and `no`, as `requests` has them."""
        for scheme in ("http", "https"):
            if url := urls.get(scheme) or urls.get("all"):
                self._by_scheme[scheme] = _parse(url.strip())
        for entry in urls.get("no", "").lower().replace(",", " ").split():
            entry = entry.replace("[", "").replace("]", "")
            try:
                self._networks.append(ipaddress.ip_network(entry, strict=False))
            except ValueError:
                self._names.append(entry if entry == "*" else "." + entry.lstrip("*."))

    def _bypasses(self, hostname: str, port: int) -> bool:
        names = tuple(self._names)
        if "*" in names or f".{hostname}".endswith(names) or f".{hostname}:{port}".endswith(names):
            return True
        if self._networks:
            with suppress(ValueError):
                address = ipaddress.ip_address(hostname)
                return any(address in network for network in self._networks)
        return False


def _parse(url: str) -> Proxy | None:
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        port = parts.port or _PORTS.get(parts.scheme, 0)
    except ValueError:
        return None
    if parts.scheme not in _PORTS or not parts.hostname:
        return None
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return Proxy(parts.scheme, parts.hostname, port, login, parts.geturl())
