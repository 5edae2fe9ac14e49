"""Fetches a few pages of each page type, and makes recordings of them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from declarative.authoring.recording.differences import differences
from declarative.authoring.recording.dummies import MASKED, dummy_for
from declarative.authoring.recording.folder import (
    READING_SETTINGS,
    NewerRecordings,
    RecordedPage,
    RecordedRun,
    Recording,
    checksum,
    folder_of,
    read_folder,
    with_line_feeds,
)
from declarative.authoring.recording.replay import as_replayed, environment, masked_values, message_of, replay
from declarative.authoring.recording.save import Entry, write_folder
from declarative.authoring.recording.secrets import is_secret_name, page_secrets, session_secrets, written_secrets
from declarative.client.client import Client, explained
from declarative.client.parsing import Parsed
from declarative.client.walk import Miss, Walk
from declarative.definition import Definition, check
from declarative.definition.model import PageType
from declarative.extract.formats import format_for
from declarative.extract.select.jsontext import starts_as_json
from declarative.spider.hosts import NamedHosts
from declarative.spider.lookups import FETCHED
from declarative.spider.session import RUN, login_values
from rubberneck.downloader import first_hop
from rubberneck.errors import RubberneckError, StoreError
from rubberneck.model import Response, Secrets
from rubberneck.store import codec
from rubberneck.system import shell_word
from rubberneck.web import encoding, urls

# These tell of the transfer, which is over.
_SPENT_HEADERS = ("content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive", "set-cookie")


@dataclass(frozen=True, slots=True)
class Recorded:
    folder: Path
    pages: list[RecordedPage]
    warnings: list[str]


def record(definition: Definition, pages: int, vars: Mapping[str, str], overrides: Mapping[str, str]) -> Recorded:
    """Record a definition that was loaded with these `vars` and `overrides`.

    It raises, and leaves the earlier recordings as they are, if the new ones would be worth less.
    """
    site = definition.path
    folder = folder_of(site)
    earlier = _earlier(folder)
    secrets = set(written_secrets(definition))
    crawled = [name for name, page_type in definition.pages.items() if not page_type.is_for_lookups]
    with Client(definition) as client:
        walk = Walk(client, definition, dict.fromkeys(crawled, pages))
        found = []
        for parsed in walk:
            found.append(parsed)
            # After each page, since cookies and tokens may be renewed.
            secrets.update(page_secrets(parsed.response))
            secrets.update(session_secrets(dict(client.state.sections), login_values(client.state)))
    found.sort(key=lambda parsed: list(definition.pages).index(parsed.page_type.name))
    variables = {name: value for name, value in definition.environment.items() if value is not None}
    dummies = {name: value and dummy_for(value, number) for number, (name, value) in enumerate(variables.items(), 1)}
    replacements = {secret: dummy_for(secret) for secret in secrets}
    replacements |= {variables[name]: dummies[name] for name in variables}
    masker = Secrets.with_dummies(replacements, MASKED)
    if problem := _problem(definition, found, walk.misses, earlier):
        kept = f"; {folder} is as it was" if folder.exists() else ""
        raise RubberneckError(client.secrets.mask(f"nothing was recorded{kept}. {problem}"))
    run = RecordedRun(
        started_at=datetime.fromisoformat(client.state.read(RUN)["run.started_at"]),
        vars={name: masker.mask(value) for name, value in vars.items()},
        settings={key: masker.mask(value) for key, value in overrides.items() if key in READING_SETTINGS},
        environment={name: value for name, value in dummies.items() if _suits(site, variables, name, value)},
        login={name: masker.mask_data(value) for name, value in login_values(client.state).items()},
        lookups=masker.mask_data(dict(client.state.read(FETCHED))),
        marker_seed=definition.rules_digest if definition.login else "",
        sites=sorted({masker.mask(origin) for origin in _unnamed_sites(definition, found)}),
    )
    entries = [_entry(number, parsed, definition, masker) for number, parsed in enumerate(found, 1)]
    warnings = [client.secrets.mask(warning) for warning in _shortfalls(definition, found, walk.misses)]
    warnings += _settle(site, run, entries, masker)
    write_folder(folder, run, entries)
    return Recorded(folder, [RecordedPage.of(entry.recording()) for entry in entries], warnings)


def _earlier(folder: Path) -> list[Recording]:
    if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
        raise StoreError(f"{folder} is in the way: recordings need a folder of that name")
    try:
        found = read_folder(folder)
    except NewerRecordings:
        raise
    except StoreError:
        return []
    return found[1] if found else []


def _problem(definition: Definition, found: list[Parsed], misses: list[Miss], earlier: list[Recording]) -> str | None:
    """`repair` learns from the recordings, so those of a broken site must not take the place of good ones."""
    seen = {parsed.page_type.name for parsed in found}
    for miss in misses:
        if miss.page_type not in seen:
            return f"No page of the type '{miss.page_type}' could be read: {explained(miss.url, miss.error)}"
    advice = f"To see why: rubberneck-yaml try {shell_word(definition.path)}"
    for name, page_type in definition.pages.items():
        before = [item for old in earlier if old.page_type == name for item in old.items]
        now = [row for parsed in found if parsed.page_type is page_type for row in parsed.rows()]
        if lost := _lost(page_type, before, now):
            return (
                f"The page type '{name}' had {lost}, and now has none. After a redesign, run `repair`; "
                f"if this is right, delete the folder first. {advice} --page {name}"
            )
    if not found:
        return "The start URLs give no page."
    if not any(parsed.items for parsed in found) and any(
        page_type.has_items for page_type in definition.pages.values()
    ):
        return f"No page gave an item. {advice}"
    return None


def _lost(page_type: PageType, before: list[dict[str, Any]], now: list[dict[str, Any]]) -> str | None:
    if not before or not (page_type.has_items or page_type.parse):
        return None
    if not now:
        return "items"
    always = [name for name in _never_filled(page_type, now) if all(_is_filled(item, name) for item in before)]
    return f"values for {', '.join(always)}" if always else None


def _never_filled(page_type: PageType, items: list[dict[str, Any]]) -> list[str]:
    """Files are not downloaded, so their fields are always null."""
    fields = [
        field
        for field in (*page_type.page_fields, *page_type.fields)
        if field.type not in ("file", "image") and field.name not in page_type.expand
    ]
    return [field.name for field in fields if not (field.hidden or any(_is_filled(item, field.name) for item in items))]


def _is_filled(item: Mapping[str, Any], name: str) -> bool:
    return item.get(name) not in (None, [])


def _shortfalls(definition: Definition, found: list[Parsed], misses: list[Miss]) -> Iterator[str]:
    yield from (f"Left out {explained(miss.url, miss.error)}" for miss in misses)
    for name, page_type in definition.pages.items():
        own = [parsed for parsed in found if parsed.page_type is page_type]
        rows = [row for parsed in own for row in parsed.rows()]
        if page_type.is_for_lookups:
            continue
        if not own:
            yield f"No link led to a page of the type '{name}', so `test` cannot check it."
        elif empty := _never_filled(page_type, rows):
            yield f"No recorded page of the type '{name}' has a value for: {', '.join(empty)}."


def _suits(site: Path, variables: Mapping[str, str], name: str, value: str) -> bool:
    """A variable that holds a setting, such as a time zone, cannot have a dummy value. It is left unset."""
    with environment(dict.fromkeys(variables) | {name: value}):
        return bool(value) and all(found.severity != "error" for found in check(site))


def _unnamed_sites(definition: Definition, found: list[Parsed]) -> Iterator[str]:
    """Those that are in scope as a file lists them, or as a start URL redirects there."""
    named = NamedHosts.of(definition)
    for parsed in found if definition.settings.allowed_domains != "any" else ():
        for link in parsed.links:
            with suppress(urls.BadUrl):
                url = urls.split(link.request.url)
                if link.rule not in ("file", "parse") and url.hostname not in named:
                    yield url.origin


def _entry(number: int, parsed: Parsed, definition: Definition, masker: Secrets) -> Entry:
    response, page_type = parsed.response, parsed.page_type
    request = first_hop(response.request)
    asked = message_of(request) | {"home": request.home}
    asked = masked_values(asked, masker) | {"depth": request.depth or 0}
    if meta := {key: masker.mask_data(value) for key, value in codec.plain(request.meta).items() if key != "page"}:
        asked["meta"] = meta
    if request.role == "detail":
        asked["is_detail"] = True
    page_format = format_for(response, page_type.format)
    is_text = not page_format.is_binary
    body, forced = _masked_body(response, definition, masker) if is_text else (response.body, None)
    headers = {name: value for name, value in response.headers.items() if name.lower() not in _SPENT_HEADERS}
    answer = {
        "url": masker.mask(response.url),
        "status": response.status,
        "fetched_at": datetime.fromtimestamp(int(response.fetched_at), UTC).isoformat(),
        "headers": {name: MASKED if is_secret_name(name) else masker.mask(value) for name, value in headers.items()},
        **({"encoding": forced} if forced else {}),
        **({"line_ends": "crlf"} if is_text and 0 < body.count(b"\n") == body.count(b"\r\n") else {}),
        "sha256": checksum(body),
    }
    live = as_replayed(parsed, masker)
    data = {"page": page_type.name, "request": asked, "response": answer, "items": live.items, "links": live.links}
    name = f"{number:02}-{re.sub(r'[^A-Za-z0-9_-]', '_', page_type.name)[:40]}.{page_type.format or _format(response)}"
    return Entry(name, with_line_feeds(body) if is_text else body, data)


def _masked_body(response: Response, definition: Definition, masker: Secrets) -> tuple[bytes, str | None]:
    """The body, and its encoding if neither the page nor the definition tells that."""
    text, name = masker.mask(response.text), response.decoded.encoding
    if text == response.text and not name.startswith(("utf-16", "utf-32")):
        is_told = response.forced_encoding == definition.settings.encoding
        return response.body, None if is_told else name
    # In UTF-16, a change of line ends would break the text.
    name = encoding.output_encoding(name)
    return encoding.encode(text, name), name


def _format(response: Response) -> str:
    name = format_for(response, None).name
    return "json" if name == "html" and starts_as_json(response.text) else name


def _settle(site: Path, run: RecordedRun, entries: list[Entry], masker: Secrets) -> list[str]:
    """What is expected of a page is what its masked form gives. Says where that is not what the site gave."""
    live = [entry.recording() for entry in entries]
    changed: dict[str, None] = {}
    for entry, recording, replayed in zip(entries, live, replay(site, run, live), strict=True):
        if replayed.error:
            raise RubberneckError(
                f"nothing was recorded. {recording.response.url} cannot be replayed: {replayed.error}"
            )
        replayed = replace(
            replayed,
            items=masker.mask_data(replayed.items),
            links=[masked_values(link, masker) for link in replayed.links],
        )
        changed |= dict.fromkeys(difference.subject for difference in differences(recording, replayed))
        entry.data.update(items=replayed.items, links=replayed.links)
    cause = "they depend on a secret, or Python gives something else each time"
    return [f"The recordings differ from the site in: {', '.join(changed)}. Either {cause}."] if changed else []
