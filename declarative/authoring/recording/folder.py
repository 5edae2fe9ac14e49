"""Recordings as they are read from their folder. All that the folder holds is checked, as it may come from anyone."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from declarative.authoring.recording.dummies import DUMMY
from declarative.definition import Definition
from declarative.definition.formats import FORMATS, format_named
from rubberneck.errors import StoreError
from rubberneck.model import Request, Response
from rubberneck.web import urls

VERSION = 1
INDEX, EXPECTED = "index.json", ".expected.json"
PAGE_NAME = re.compile(rf"[0-9]{{2,}}-[A-Za-z0-9_-]*\.(?:{'|'.join(FORMATS)})")
# The settings that change how a page is read. Any other has no say in a replay.
READING_SETTINGS = ("encoding", "locale", "timezone", "allowed_domains")
_MAX_FILE_BYTES = 2**28
_Kind = TypeVar("_Kind")


@dataclass(frozen=True, slots=True)
class Recording:
    """`name` is the page's file. `is_edited` says that this has changed since it was recorded.

    A link has `rule` (as `parsing.Link` has it), `to` and `url`, and where they apply `number`, `method`, `headers`,
    `body` and `carry`.
    """

    name: str
    response: Response
    items: list[dict[str, Any]]
    links: list[dict[str, Any]]
    is_edited: bool = False

    @property
    def page_type(self) -> str:
        return str(self.response.request.meta["page"])


@dataclass(frozen=True, slots=True)
class RecordedPage:
    """A recording in short, with the numbers of its items and links."""

    name: str
    url: str
    items: int
    links: int
    is_edited: bool

    @classmethod
    def of(cls, recording: Recording) -> "RecordedPage":
        url = recording.response.url
        return cls(recording.name, url, len(recording.items), len(recording.links), recording.is_edited)


@dataclass(frozen=True, slots=True)
class RecordedRun:
    """What the pages were read under, besides the definition.

    `environment` has a dummy value for each variable. `marker_seed` keeps the markers for `login.*` in links as they
    were, whatever is edited. `sites` are origins that were in scope though no rule names them. `lookups` has
    the rows of those that were fetched.
    """

    started_at: datetime
    vars: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    login: Mapping[str, Any] = field(default_factory=dict)
    marker_seed: str = ""
    sites: list[str] = field(default_factory=list)
    lookups: Mapping[str, Any] = field(default_factory=dict)


class NewerRecordings(StoreError):
    """They are in a format that this release does not know."""


def folder_of(site: Path) -> Path:
    return site.with_name(f"{site.stem}.recordings")


def set_aside(folder: Path) -> Path:
    """Where the earlier recordings are for the moment in which they are replaced."""
    return folder.with_name(f".{folder.name}.old")


def read_recordings(definition: Definition) -> list[Recording]:
    """Empty if there are none. Raises StoreError, which names the file, if they are damaged or newer."""
    found = read_folder(folder_of(definition.path))
    return found[1] if found else []


def read_folder(folder: Path) -> tuple[RecordedRun, list[Recording]] | None:
    if not folder.exists() and set_aside(folder).exists():
        folder = set_aside(folder)
    if folder.is_symlink():
        raise StoreError(f"{folder} is a link; recordings must be in a folder of their own")
    if not folder.is_dir() or not any(
        file.name == INDEX or PAGE_NAME.fullmatch(file.name) for file in folder.iterdir()
    ):
        return None
    with _checking(folder / INDEX):
        index = _json(folder / INDEX)
        run, names = _recorded_run(index), _entry(index, "pages", list)
        for name in names:
            if not (isinstance(name, str) and PAGE_NAME.fullmatch(name)):
                raise ValueError(f"{name!r:.80} is not the name of a recorded page")
    return run, [_recording(folder / name) for name in names]


def expected_name(page_name: str) -> str:
    return page_name.rpartition(".")[0] + EXPECTED


def with_line_feeds(body: bytes) -> bytes:
    """The form that is the same whatever git or an editor does to line ends."""
    return re.sub(rb"\r++(\n?)", lambda ends: ends[1] or ends[0], body)


def checksum(body: bytes) -> str:
    return sha256(with_line_feeds(body)).hexdigest()


@contextmanager
def _checking(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError, OverflowError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"{path} is damaged: {cause}. Restore it, or record again") from error


def _bytes(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise ValueError("it is not a plain file" if path.is_symlink() or path.exists() else "it is missing")
    if path.stat().st_size > _MAX_FILE_BYTES:
        raise ValueError(f"it is larger than the limit of {_MAX_FILE_BYTES:,} bytes")
    return path.read_bytes()


def _json(path: Path) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(_bytes(path))
    if (version := _entry(data, "version", int)) > VERSION:
        raise NewerRecordings(f"{path} is from a newer Rubberneck (format {version}, not {VERSION}); upgrade to use it")
    return data


def _entry(data: Any, key: str, kind: type[_Kind], default: _Kind | None = None) -> _Kind:
    value = data.get(key, default) if isinstance(data, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"'{key}' is missing or of the wrong kind")
    return value


def _texts(data: Any, key: str) -> dict[str, str]:
    found = _entry(data, key, dict, {})
    return {name: _entry(found, name, str) for name in found}


def _objects(data: Any, key: str) -> list[dict[str, Any]]:
    return [_entry({key: inner}, key, dict) for inner in _entry(data, key, list)]


def _recorded_run(index: dict[str, Any]) -> RecordedRun:
    environment = _texts(index, "environment")
    if not all(map(DUMMY.fullmatch, environment.values())):
        raise ValueError("'environment' has a value that is no dummy value")
    return RecordedRun(
        started_at=datetime.fromisoformat(_entry(index, "started_at", str)),
        vars=_texts(index, "vars"),
        settings={key: value for key, value in _texts(index, "settings").items() if key in READING_SETTINGS},
        environment=environment,
        login=_entry(index, "login", dict, {}),
        lookups=_entry(index, "lookups", dict, {}),
        marker_seed=_entry(index, "marker_seed", str, ""),
        sites=[urls.split(site).origin for site in map(str, _entry(index, "sites", list, []))],
    )


def _recording(path: Path) -> Recording:
    with _checking(path):
        body = _bytes(path) if format_named(path.suffix.removeprefix(".")).is_binary else with_line_feeds(_bytes(path))
    with _checking(notes := path.with_name(expected_name(path.name))):
        return recording_of(path.name, body, _json(notes))


def recording_of(name: str, body: bytes, data: dict[str, Any]) -> Recording:
    """From the content of its two files."""
    answer, links = _entry(data, "response", dict), _objects(data, "links")
    response = Response(
        _entry(answer, "url", str),
        _entry(answer, "status", int),
        body.replace(b"\n", b"\r\n") if answer.get("line_ends") == "crlf" else body,
        _texts(answer, "headers"),
        _request(_entry(data, "request", dict), _entry(data, "page", str)),
        forced_encoding=_entry(answer, "encoding", str, "") or None,
        fetched_at=datetime.fromisoformat(_entry(answer, "fetched_at", str)).timestamp(),
    )
    urls.split(response.url)
    for link in links:
        for key in ("rule", "to", "url"):
            _entry(link, key, str)
    return Recording(name, response, _objects(data, "items"), links, answer.get("sha256") != checksum(body))


def _request(data: dict[str, Any], page_type: str) -> Request:
    return Request(
        _entry(data, "url", str),
        _entry(data, "method", str, "GET"),
        _texts(data, "headers"),
        _entry(data, "body", str, "").encode("utf-8", "surrogateescape"),
        _entry(data, "meta", dict, {}) | {"page": page_type},
        depth=_entry(data, "depth", int),
        home=urls.split(_entry(data, "home", str)).origin,
        role="detail" if data.get("is_detail") else "page",
    )
