"""One response, as link rules and pagination see it."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from declarative.definition.model import PageType
from declarative.extract import Page
from declarative.navigate.route import Route
from rubberneck.model import Note, NoteKind, Response


@dataclass(frozen=True, slots=True)
class Visit:
    response: Response
    page_type: PageType
    page: Page
    route: Route
    markers: Mapping[str, str] | None  # for `login.*`, if there is a login

    def for_request(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The placeholders that a request from this page may use, with `values` laid over the page's."""
        markers = [] if self.markers is None else [self.markers]
        return ChainMap(*markers, values, self.page.values)  # type: ignore[arg-type]

    def note(self, kind: NoteKind, reason: str, example: str = "") -> None:
        reason = f"{self.page_type.name}: {reason}"
        self.page.notes.append(Note(kind=kind, reason=reason, url=self.response.url, example=example))
