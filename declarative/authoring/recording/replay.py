"""Reads recorded pages by today's rules, with no network, no real environment and the clock as it was."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from declarative.authoring.recording.dummies import MASKED, dummy_for
from declarative.authoring.recording.folder import RecordedRun, Recording
from declarative.authoring.recording.secrets import is_secret_name, written_secrets
from declarative.client.parsing import Link, Parsed, Parser
from declarative.client.state import MemoryState
from declarative.compiler import compile_definition
from declarative.definition import Definition, load
from declarative.definition.model import RequestKeys, Start
from declarative.definition.template import Template, run_values
from declarative.spider.lookups import FETCHED
from declarative.spider.route import Route
from declarative.spider.session import LOGIN, RUN
from rubberneck.errors import UsageError
from rubberneck.model import Context, Request, Secrets
from rubberneck.store import codec


@dataclass(frozen=True, slots=True)
class Replayed:
    """What a page gave, in the form that a recording keeps. `error` is why it could not be read."""

    items: list[dict[str, Any]]
    links: list[dict[str, Any]]
    error: str | None = None


def replay(site: Path, run: RecordedRun, recordings: list[Recording]) -> list[Replayed]:
    written = load(site)
    dummies = {name: run.environment.get(name) for name in written.environment}
    with environment(dummies), ExitStack() as stack:
        definition = _as_recorded(written, run)
        # A lookup that was not recorded has no rows, as it cannot be fetched.
        fetched = {name: run.lookups.get(name, []) for name in definition.lookups}
        state = MemoryState({RUN: run_values(run.started_at), LOGIN: {"values": run.login}, FETCHED: fetched})
        parser = Parser(compile_definition(definition), Context(definition.name, state), stack)
        secrets = set(written_secrets(definition)).difference(dummies.values())
        masker = Secrets.with_dummies({secret: dummy_for(secret) for secret in secrets}, MASKED)
        replays = []
        for recording in recordings:
            response = recording.response
            try:
                parsed = parser.parse(
                    response.replace(forced_encoding=response.forced_encoding or definition.settings.encoding)
                )
            except UsageError as error:
                replays.append(Replayed([], [], str(error)))
            else:
                replays.append(as_replayed(parsed, masker))
        return replays


@contextmanager
def environment(values: Mapping[str, str | None]) -> Iterator[None]:
    """Sets or removes variables for a while. Hooks read the environment too, so it is the real one that changes."""
    before = {name: os.environ.get(name) for name in values}
    try:
        _set(values)
        yield
    finally:
        _set(before)


def as_replayed(parsed: Parsed, masker: Secrets) -> Replayed:
    links = [_link(link, parsed) for link in parsed.links]
    error = masker.mask(str(parsed.error)) if parsed.error else None
    return Replayed(masker.mask_data(parsed.rows()), [masked_values(link, masker) for link in links], error)


def message_of(request: Request) -> dict[str, Any]:
    """What goes on the wire, without what goes without saying."""
    parts = {
        "method": "" if request.method == "GET" else request.method,
        "headers": {name: MASKED if is_secret_name(name) else value for name, value in request.headers.items()},
        "body": request.body.decode("utf-8", "surrogateescape"),
    }
    return {"url": request.url} | {key: value for key, value in parts.items() if value}


def masked_values(data: Mapping[str, Any], masker: Secrets) -> dict[str, Any]:
    """The format's own words stay, even if a password happens to be one of them."""
    return {key: value if key in ("rule", "to", "method") else masker.mask_data(value) for key, value in data.items()}


def _link(link: Link, parsed: Parsed) -> dict[str, Any]:
    number = {"number": link.number} if link.number and len(parsed.page_type.follow) > 1 else {}
    carried = {"carry": codec.plain(values)} if (values := Route.of(link.request.meta).carried) else {}
    return {"rule": link.rule, **number, "to": link.to, **message_of(link.request), **carried}


def _as_recorded(written: Definition, run: RecordedRun) -> Definition:
    """Recorded vars must not name a file, so lists of start URLs are left out, and the rest that may is as written."""
    vars = {name: value for name, value in run.vars.items() if name in written.vars}
    definition = load(written.path, vars=vars, overrides=run.settings, started_at=run.started_at)
    first = next(iter(definition.pages))
    starts = [start for start in definition.start_urls if start.from_file is None]
    starts += [Start(to=first, request=RequestKeys(url=Template.literal(site))) for site in run.sites]
    return replace(
        definition,
        start_urls=tuple(starts),
        components=written.components,
        lookups=written.lookups,
        rules_digest=run.marker_seed,
    )


def _set(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
