"""Link rules as targets of a repair."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.candidates import Candidate
from declarative.authoring.infer.paging import next_candidates
from declarative.authoring.infer.paths import named_paths
from declarative.authoring.infer.places import Place
from declarative.authoring.infer.scope import Scope
from declarative.authoring.repair.known import link_key
from declarative.authoring.repair.targets import Tally, Target
from declarative.definition.model import LinkRule, Selection
from declarative.navigate.links import messages
from declarative.navigate.visit import Visit
from rubberneck.model import Response


class DetailTarget(Target):
    """Of the links that it finds, the first counts."""

    is_link = True

    def __init__(self, name: str, rule: LinkRule, visits: Mapping[Response, Visit]) -> None:
        assert rule.selection
        super().__init__(name, rule.selection)
        self._rule = rule
        self._visits = visits

    def read(self, scope: Scope, selection: Selection) -> Any:
        return next(iter(self._links(scope, selection, scope.node)), None)

    def _links(self, scope: Scope, selection: Selection, node: Any) -> list[str]:
        rule = replace(self._rule, selection=selection)
        found = messages(self._visits[scope.response], rule, node, scope.values or {}, name=None)
        return list(dict.fromkeys(link_key(message.url, message.body) for message in found))

    def _readings(self, scope: Scope) -> Iterator[tuple[Place, Any]]:
        plain, own = Selection(), Selection(attr=self.selection.attr, regex=self.selection.regex)
        is_built = own != plain or self._rule.request.url is not None
        for element in scope.starts:
            if is_built:
                yield Place(element, reading=own), self._links(scope, own, element)
            if element.get("href") and self._rule.request.url is None:
                yield Place(element, cost=0.5 * is_built), self._links(scope, plain, element)


class NextTarget(DetailTarget):
    def read(self, scope: Scope, selection: Selection) -> Any:
        here = link_key(scope.response.url)
        return next((link for link in self._links(scope, selection, None) if link != here), None)

    def candidates(self, scope: Scope, place: Place) -> list[Candidate]:
        others = [Candidate(selection, cost + 3.0) for selection, cost in super().candidates(scope, place)]
        return next_candidates(scope, place.element) + others


class FollowTarget(DetailTarget):
    """`pool` has the links that it gave on any page, since a list's items move from page to page."""

    def __init__(self, rule: LinkRule, visits: Mapping[Response, Visit], pool: Collection[str]) -> None:
        super().__init__(rule.to, rule, visits)
        self._pool = set(pool)
        self._forms = {_form(link) for link in pool}
        self._hosts = {form[0] for form in self._forms}

    def read(self, scope: Scope, selection: Selection) -> Any:
        return self._links(scope, selection, None) or None

    def places(self, scope: Scope, known: Any) -> list[Place]:
        return super().places(scope, [*known, *sorted(self._pool)])

    def candidates(self, scope: Scope, place: Place) -> list[Candidate]:
        # A selector that says where the links are will not follow whatever else the site adds.
        return [
            Candidate(replace(place.reading, css=(path.css,)), path.cost + (0 if re.search("[.#]", path.css) else 1))
            for path in named_paths(scope, place.element)
        ]

    def tally(self, scope: Scope, found: Any, known: Any) -> Tally:
        links, wanted = set(found or ()), len(known or ())
        hits = min(len(links & self._pool), wanted)
        forms = [_form(link) for link in links - self._pool]
        # A new link of a known form is a new item.
        unlike = sum(form not in self._forms and form[0] in self._hosts for form in forms)
        return Tally(known=wanted, hits=hits, missing=max(wanted - len(links), 0), stray=unlike)


def _form(link: str) -> tuple[str, ...]:
    """What the URLs of one kind of page have in common: host, depth, first folder and parameters."""
    address, _, query = link.partition("?")
    _, _, host, *path = address.split("/")
    folder = re.sub(r"\d+", "0", path[0]) if len(path) > 1 else ""
    return host, str(len(path)), folder, *sorted(re.findall(r"(\w+)=", query))
