"""The hosts that may have the `auth`, `cookies` and `headers` of the settings."""

from collections import defaultdict
from functools import cached_property

from declarative.definition.model import Definition, Settings
from declarative.spider.hosts import NamedHosts, bare, domain_of, fixed_url
from declarative.spider.scope import start_addresses
from rubberneck.downloader import shares_secrets
from rubberneck.web import urls
from rubberneck.web.http import addresses
from rubberneck.web.http.cookies import registrable_domain

# Among a response's facts: its request went without them.
WITHHELD = "credentials_withheld"


class TrustedHosts:
    """Those of the start URLs and the login, other named hosts of their registrable domains, and `trusted_hosts`.

    A Python spider has no `definition`, and its start URLs are known only as the homes of its requests.
    """

    def __init__(self, definition: Definition | None, named: NamedHosts, settings: Settings) -> None:
        self._definition = definition
        self._named = named
        self._hosts = {domain_of(entry) for entry in settings.trusted_hosts}
        self._domains = {domain_of(entry) or "" for entry in settings.trusted_hosts if entry.startswith("*.")}

    def allows(self, url: urls.Url, home: urls.Url | None) -> bool:
        """`home` is the start URL that led to the request, unless a lookup did."""
        if home and shares_secrets(home, url):
            return True
        kin = list(self._own.get(registrable_domain(url.hostname), {}).values())
        if home and registrable_domain(home.hostname) == registrable_domain(url.hostname):
            kin.append(home)
        if any(shares_secrets(own, url) for own in kin):
            return True
        is_listed = bare(url.hostname) in self._hosts or addresses.in_domains(bare(url.hostname), self._domains)
        if self._named.is_written(url):
            return is_listed or bool(kin)
        # A site's link or redirect may not take them from HTTPS to plain HTTP.
        if url.scheme == "http" and not (home.scheme == "http" if home else self._has_plain_http):
            return False
        return is_listed or (bool(kin) and self._named.in_domains(url.hostname))

    @cached_property
    def _own(self) -> dict[str, dict[str, urls.Url]]:
        """The start URLs and the login's, by registrable domain and origin."""
        own: dict[str, dict[str, urls.Url]] = defaultdict(dict)
        if definition := self._definition:
            login = fixed_url(definition.login.request.url) if definition.login else None
            for url in filter(None, (login, *start_addresses(definition))):
                own[registrable_domain(url.hostname)][url.origin] = url
        return own

    @cached_property
    def _has_plain_http(self) -> bool:
        return any(url.scheme == "http" for kin in self._own.values() for url in kin.values())
