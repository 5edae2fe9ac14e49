"""What a site's pages gave when its definition still worked."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from declarative.authoring.recording.dummies import MASKED
from declarative.authoring.recording.folder import Recording, folder_of, read_recordings
from declarative.definition import Definition
from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import reading
from declarative.runs.upgrade import open_folder
from declarative.spider.paging import PAGING
from declarative.spider.requests import Message
from declarative.spider.route import Route
from rubberneck.errors import RubberneckError
from rubberneck.model import Request
from rubberneck.store import StoredPage
from rubberneck.web import urls

# A key that no field can have, for an item's `detail` link.
DETAIL = ""
_MOST_PAGES = 60


@dataclass(frozen=True)
class KnownLink:
    """`key` is as `link_key` gives it. `number` is that of its `follow` rule, from 1, or 0 if that is not known."""

    key: str
    to: str
    carried: Mapping[str, Any] = field(default_factory=dict)
    number: int = 0


@dataclass(frozen=True)
class KnownPage:
    """In `items`, a file is its URL."""

    request: Request
    items: list[dict[str, Any]]
    followed: list[KnownLink]
    next: str | None


@dataclass(frozen=True)
class Known:
    source: str
    pages: Mapping[str, list[KnownPage]]


def link_key(url: str, body: bytes = b"") -> str:
    return urls.canonical(url) + (f" {body.decode(errors='replace')}" if body else "")


def read_known(definition: Definition) -> Known:
    """From the last healthy run with these vars, else from the recordings."""
    folder = open_folder(definition)
    healthy = [run for run in folder.runs() if run.is_healthy]
    for run in healthy:
        if run.signature["vars"] == digest(definition.vars) and run.queue != "custom":
            with reading(run.path) as reader:
                stored = {name: list(reader.pages(name, _MOST_PAGES)) for name in definition.pages}
            if any(stored.values()):
                pages = {name: [_from_store(page, definition) for page in found] for name, found in stored.items()}
                return Known(f"run {run.number}", pages)
    if recordings := read_recordings(definition):
        pages = {
            name: [_from_recording(one, definition) for one in recordings if one.page_type == name]
            for name in definition.pages
        }
        return Known(str(folder_of(definition.path)), pages)
    advice = "give it the --var options of a healthy run" if healthy else "use try to see what each selector finds"
    raise RubberneckError(
        f"{definition.name} has no healthy run{' with these vars' if healthy else ''} and no recordings, "
        f"so repair has no values to look for; {advice}"
    )


def at_todays_address(known: Known, starts: Sequence[Request]) -> Known:
    """If the start URLs are on another host by now, so is all that was known."""
    first = next((page.request for pages in known.pages.values() for page in pages), None)
    old = first and (first.home or first.origin)
    if not old or not starts or any(start.origin == old for start in starts):
        return known
    new = starts[0].origin

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return [moved(inner) for inner in value]
        if isinstance(value, Mapping):
            return {name: moved(inner) for name, inner in value.items()}
        is_on_it = isinstance(value, str) and (value == old or value.startswith(f"{old}/"))
        return new + value.removeprefix(old) if is_on_it else value

    def page_moved(page: KnownPage) -> KnownPage:
        request = page.request.replace(url=moved(page.request.url), home=None, referer=None)
        followed = [replace(link, key=moved(link.key), carried=moved(link.carried)) for link in page.followed]
        return KnownPage(request, moved(page.items), followed, moved(page.next))

    return replace(known, pages={name: list(map(page_moved, pages)) for name, pages in known.pages.items()})


def _from_store(page: StoredPage, definition: Definition) -> KnownPage:
    for data, parts in page.items:
        for part in parts:
            _put(data, part.place or (DETAIL,), part.request.url if part.place else _key(part.request))
    name = page.request.meta["page"]
    links = [link for link in page.links if link.role == "page"]
    page_type = definition.pages[name]
    # The next page comes last. If a follow rule came to it first, its request does not say that it is one.
    may_be_next = page_type.next and links and links[-1].meta.get("page") == name
    is_next = may_be_next and (PAGING in links[-1].meta or all(rule.to != name for rule in page_type.follow))
    onward = _key(links.pop()) if is_next else None
    followed = [KnownLink(_key(link), str(link.meta.get("page")), Route.of(link.meta).carried) for link in links]
    return KnownPage(page.request, [data for data, _ in page.items], followed, onward)


def _from_recording(recording: Recording, definition: Definition) -> KnownPage:
    def of_rule(rule: str) -> list[dict[str, Any]]:
        return [link for link in recording.links if link["rule"] == rule]

    def key(link: Mapping[str, Any]) -> str:
        return link_key(link["url"], str(link.get("body", "")).encode(errors="replace"))

    page_type, items = definition.pages[recording.page_type], [dict(item) for item in recording.items]
    # A recording does not say which item a link is from, so that is clear only if each has its share.
    if len(details := of_rule("detail")) == len(items):
        for item, link in zip(items, details, strict=True):
            item[DETAIL] = key(link)
    names = [one.name for one in (*page_type.page_fields, *page_type.fields) if one.type in ("file", "image")]
    slots = [(item, name) for item in items for name in names]
    if len(files := of_rule("file")) == len(slots):
        for (item, name), link in zip(slots, files, strict=True):
            item[name] = [link["url"]] if isinstance(item.get(name), list) else link["url"]
    followed = [KnownLink(key(one), one["to"], one.get("carry", {}), one.get("number", 0)) for one in of_rule("follow")]
    was = recording.response.request
    headers = {name: value for name, value in was.headers.items() if MASKED not in value}
    # Recordings may come from anyone, so they lead to a private address only if the definition does.
    request = Message(was.url, was.method, headers, was.body).to(
        page_type, Route.of(was.meta), was.role, depth=0, home=was.home, public_only=True
    )
    return KnownPage(request, items, followed, next(map(key, of_rule("next")), None))


def _key(request: Request) -> str:
    return link_key(request.url, request.body)


def _put(data: Any, location: Sequence[str | int], value: str) -> None:
    with suppress(LookupError, TypeError):  # Python code may have removed the field
        for step in location[:-1]:
            data = data[step]
        data[location[-1]] = value
