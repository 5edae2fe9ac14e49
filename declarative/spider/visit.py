"""One response, as link rules and pagination see it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from declarative.definition.model import PageType
from declarative.extract import Page
from declarative.spider.layers import Layers
from declarative.spider.route import Route
from rubberneck.model import Note, NoteKind, Request, Response


def off_site(url: str, count: int = 1) -> Note:
    return Note(kind="skipped", id="off-site", reason="on another site", url=url, hint="allowed_domains", count=count)


@dataclass(frozen=True, slots=True)
class Visit:
    response: Response
    page_type: PageType
    page: Page
    route: Route
    stand_ins: Mapping[str, str] | None  # for `login.*`, if there is a login
    allows: Callable[[Request], bool]
    lists_news: bool = False  # pages of its type are asked for with `${run.last}`

    @property
    def is_detail(self) -> bool:
        """Whether the page adds its fields to an item that waits for it."""
        request = self.response.request
        return request.role == "detail" and not request.is_list_part

    def for_request(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The placeholders that a request from this page may use, with `values` laid over the page's."""
        return Layers(self.stand_ins, values, self.page.values)

    def in_scope(self, requests: Iterable[Request]) -> list[Request]:
        """Give the requests that are in scope, and note the others."""
        kept: list[Request] = []
        refused: list[Request] = []
        for request in requests:
            if self.allows(request):
                kept.append(request)
            else:
                refused.append(request)
        if refused:
            self.page.notes.append(off_site(refused[0].url, len(refused)))
        return kept

    def note(
        self,
        kind: NoteKind,
        reason: str,
        example: str = "",
        hint: str = "",
        *,
        id: str,
        field: str = "",
        selector: str = "",
    ) -> None:
        reason = f"{self.page_type.name}: {reason}"
        note = Note(
            kind=kind,
            id=id,
            reason=reason,
            field=field,
            selector=selector,
            url=self.response.url,
            example=example,
            hint=hint,
        )
        self.page.notes.append(note)
