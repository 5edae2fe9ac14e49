"""Link rules as targets of a repair."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.candidates import Candidate
from declarative.authoring.infer.lists.next_link import next_candidates
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.paths import named_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.repair.known import link_key
from declarative.authoring.repair.targets import Score, Target
from declarative.definition.model import LinkRule, Selection
from declarative.spider.links import messages
from declarative.spider.visit import Visit
from rubberneck.model import Response


class DetailTarget(Target):
    """Of the links that it finds, the first counts."""

    is_link = True

    def __init__(self, name: str, rule: LinkRule, visits: Mapping[Response, Visit]) -> None:
        assert rule.selection
        super().__init__(name, rule.selection)
        self._rule = rule
        self._visits = visits

    def read(self, region: Region, selection: Selection) -> Any:
        return next(iter(self._links(region, selection, region.node)), None)

    def _links(self, region: Region, selection: Selection, node: Any) -> list[str]:
        rule = replace(self._rule, selection=selection)
        found = messages(self._visits[region.response], rule, node, region.values or {}, name=None)
        return list(dict.fromkeys(link_key(message.url, message.body) for message in found))

    def _readings(self, region: Region) -> Iterator[tuple[Location, Any]]:
        plain, own = Selection(), Selection(attr=self.selection.attr, regex=self.selection.regex)
        is_built = own != plain or self._rule.request.url is not None
        for element in region.starts:
            if is_built:
                yield Location(element, reading=own), self._links(region, own, element)
            if element.get("href") and self._rule.request.url is None:
                yield Location(element, cost=0.5 * is_built), self._links(region, plain, element)


class NextTarget(DetailTarget):
    def read(self, region: Region, selection: Selection) -> Any:
        here = link_key(region.response.url)
        return next((link for link in self._links(region, selection, None) if link != here), None)

    def candidates(self, region: Region, location: Location) -> list[Candidate]:
        others = [Candidate(selection, cost + 3.0) for selection, cost in super().candidates(region, location)]
        return next_candidates(region, location.element) + others


class FollowTarget(DetailTarget):
    """`pool` has the links that it gave on any page, since a list's items move from page to page."""

    def __init__(self, rule: LinkRule, visits: Mapping[Response, Visit], pool: Collection[str]) -> None:
        super().__init__(rule.to, rule, visits)
        self._pool = set(pool)
        self._forms = {_form(link) for link in pool}
        self._hosts = {form[0] for form in self._forms}

    def read(self, region: Region, selection: Selection) -> Any:
        return self._links(region, selection, None) or None

    def locations(self, region: Region, known: Any) -> list[Location]:
        return super().locations(region, [*known, *sorted(self._pool)])

    def candidates(self, region: Region, location: Location) -> list[Candidate]:
        # A selector that says where the links are will not follow whatever else the site adds.
        return [
            Candidate(replace(location.reading, css=(path.css,)), path.cost + (0 if re.search("[.#]", path.css) else 1))
            for path in named_paths(region, location.element)
        ]

    def score(self, region: Region, found: Any, known: Any) -> Score:
        links, wanted = set(found or ()), len(known or ())
        hits = min(len(links & self._pool), wanted)
        forms = [_form(link) for link in links - self._pool]
        # A new link of a known form is a new item.
        unlike = sum(form not in self._forms and form[0] in self._hosts for form in forms)
        return Score(known=wanted, hits=hits, missing=max(wanted - len(links), 0), stray=unlike)


def _form(link: str) -> tuple[str, ...]:
    """What the URLs of one kind of page have in common: host, depth, first folder and parameters."""
    address, _, query = link.partition("?")
    _, _, host, *path = address.split("/")
    folder = re.sub(r"\d+", "0", path[0]) if len(path) > 1 else ""
    return host, str(len(path)), folder, *sorted(re.findall(r"(\w+)=", query))
