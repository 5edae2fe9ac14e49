"""Keeps a secret in a page's address out of the values that are made from that address."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from declarative.definition import walk
from declarative.definition.model import Definition, Field, RequestKeys
from declarative.definition.template import Template, placeholders
from declarative.spider.address_keys import with_keys
from rubberneck.model import MASK, Secrets

# A shorter value that the definition puts into no address would be found in one only by chance.
_UNMISTAKABLE = 8
# In an identity. No field has this name.
_WHICH_SECRETS = ""
_HOST = re.compile(r"\s*\w+://(?:[^/?#]*@)?([^/?#]*)")
_SEPARATOR = re.compile(r"[/?&=;#]")


class Place(NamedTuple):
    """Where an address has one of the `secrets`: after `lead`, such as `key=` or `v1/`."""

    lead: str
    secrets: Secrets


class AddressMask:
    """Masks whole items only, since a link rule may need the real value of a field.

    A link that inherits a secret may lie anywhere in any value, while the same word in a page's own text or links is
    no secret. So a secret is masked where it follows what it follows in an address.
    """

    def __init__(self, definition: Definition) -> None:
        written = [definition.written.get(name) for name in ("start_urls", "pages")]
        used = placeholders(json.dumps([*written, definition.vars]))
        self._values = with_keys(
            value
            for name, value in definition.environment.items()
            if value and (f"env.{name}" in used or len(value) >= _UNMISTAKABLE)
        )
        self._uses = [
            (field.name, {name for template in walk(field, Template) for name in template.names})
            for field in walk(definition.pages, Field)
        ]
        self._from_the_address = self._made_from({"page.url"})
        self._written = self._places_in(_written_addresses(definition))

    @property
    def has_secrets(self) -> bool:
        return bool(self._values)

    def add_addresses(self, addresses: Iterable[str]) -> None:
        """Take these as written out too."""
        self._written |= self._places_in(addresses)

    def _places_in(self, addresses: Iterable[str | None]) -> set[Place]:
        """Where these addresses have secrets."""
        if not self._values:
            return set()
        return {place for address in addresses if address for place in _places(self._values, address)}

    def everywhere(self, addresses: Iterable[str | None]) -> set[Place]:
        """Where these addresses have secrets, or those that the definition writes out."""
        return self._written | self._places_in(addresses)

    def apply(self, item: Mapping[str, Any], url: str, referer: str | None) -> Mapping[str, Any]:
        """The item as it may be shown. Its page is at `url`."""
        if not self._values:
            return item
        masked: dict[str, Any] = masked_at(self.everywhere([url, referer]), item)
        # A transform may have taken the secret out of its place.
        links = {name for name, value in item.items() if masked[name] != value}
        for name in (self._from_the_address | self._made_from(links)) & item.keys():
            masked[name] = _secrets(self._values, _host(url)).mask_all(masked[name])
        return masked

    def for_identity(self, identity: dict[str, Any], url: str) -> dict[str, Any]:
        """An item's identity, masked, since `watch` may show it as a key. Items of different secrets stay apart."""
        if not self._values:
            return identity
        masked: dict[str, Any] = masked_at(self.everywhere([url]), identity)
        if masked != identity:
            text = str(identity)
            masked[_WHICH_SECRETS] = [number for number, value in enumerate(self._values) if _only(value).places(text)]
        return masked

    def for_file_name(self, link: str, url: str) -> str:
        """The link, but masked if a file would be named after a secret in it. Its page is at `url`."""
        masked: str = masked_at(self.everywhere([url]), link)
        return masked if MASK in masked.partition("?")[0].rstrip("/").rpartition("/")[2] else link

    def _made_from(self, sources: set[str]) -> set[str]:
        """The fields that use one of these placeholders, or a field that does."""
        found: set[str] = set()
        while more := {
            field
            for field, names in self._uses
            if field not in found and any(name in sources or name.partition(".")[0] in found for name in names)
        }:
            found |= more
        return found


def masked_at(places: Collection[Place], value: Any) -> Any:
    """A JSON value with the secrets masked that are in these places."""
    if isinstance(value, list):
        return [masked_at(places, entry) for entry in value]
    if isinstance(value, Mapping):
        return {name: masked_at(places, entry) for name, entry in value.items()}
    if not isinstance(value, str):
        return value
    spans = set()
    for lead, secrets in places:
        if lead in value:
            for start, end in secrets.places(value):
                if _is_in_place(value, lead, start, end):
                    spans.add((start, end))
    for start, end in sorted(spans, reverse=True):
        value = value[:start] + MASK + value[end:]
    return value


def _is_in_place(text: str, lead: str, start: int, end: int) -> bool:
    if not text.endswith(lead, 0, start):
        return False
    # `year=2024` is in `year=20245` and in `tax_year=2024` only by chance.
    before = text[: start - len(lead)][-1:]
    return end - start >= _UNMISTAKABLE or not re.search(r"[\w-]", before + text[end : end + 1])


def _written_addresses(definition: Definition) -> Iterator[str]:
    for keys in walk([definition.start_urls, definition.pages], RequestKeys):
        if keys.url:
            yield keys.url.bound_text
        for name, value in keys.query.items():
            for template in walk(value, Template):
                yield f"?{quote_plus(name)}={template.bound_text}"


@lru_cache(maxsize=256)
def _places(values: tuple[str, ...], address: str) -> list[Place]:
    secrets = _secrets(values, _host(address))
    places = []
    for start, _ in secrets.places(address):
        ends = [0, 0, *(separator.end() for separator in _SEPARATOR.finditer(address, 0, start))]
        if lead := address[ends[-2] : start]:
            places.append(Place(lead, secrets))
    return places


@lru_cache(maxsize=256)
def _only(value: str) -> Secrets:
    return Secrets([value])


def _host(address: str) -> str:
    found = _HOST.match(address)
    return found[1].lower() if found else ""


@lru_cache(maxsize=256)
def _secrets(values: tuple[str, ...], host: str) -> Secrets:
    """The values to mask on one host. The site's own address is no secret."""
    own = ("http://", "https://", host) if host else ("http://", "https://")
    return Secrets(value for value in values if not (value.lower() in host or value.lower().startswith(own)))
