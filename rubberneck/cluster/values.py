"""What the download and parse stages give, as JSON values."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from rubberneck.errors import RequestError, as_request_error
from rubberneck.model import EngineAction, EngineEvent, Failure, Item, LogRecord, Note, Part, Request, Response
from rubberneck.model.signals import Later, Pace, PageFacts, Saved, SlowDown, WaitFor
from rubberneck.store import codec

# The base class is last, since the first that fits is taken.
_EVENTS: dict[str, type[EngineEvent]] = {
    kind.__name__: kind for kind in (Note, Later, WaitFor, SlowDown, Pace, Saved, PageFacts, EngineEvent)
}
_OWN_FIELDS = {kind: [field for field in fields(kind) if field.kw_only] for kind in _EVENTS.values()}


def encode(value: Request | Item | Failure | EngineEvent) -> list[Any]:
    if isinstance(value, Request):
        return ["Request", value.to_json()]
    if isinstance(value, Item):
        parts = [[part.request.to_json(), part.place] for part in value.parts]
        return ["Item", value, value.type, value.identity, parts, value.unreadable]
    if isinstance(value, Failure):
        error = as_request_error(value.exception)
        response = _encode_response(value.value) if isinstance(value.value, Response) else None
        return ["Failure", value.stage, error.id, error.reason, error.detail, error.hint, error.transient, response]
    return _encode_event(value)


def decode(encoded: list[Any], request: Request) -> Request | Item | Failure | EngineEvent:
    """`request` is the one that the value came of. What has the wrong shape raises one of `SHAPE_ERRORS`."""
    match encoded:
        case ["Request", dict(data)]:
            return Request.from_json(data)
        case ["Item", dict(data), str() | None as kind, dict() | None as identity, list(parts), list(unreadable)]:
            parts = [Part(Request.from_json(part), tuple(place)) for part, place in parts]
            return Item(data, type=kind, identity=identity, parts=parts, unreadable=unreadable)
        case ["Failure", str(stage), str(error_id), str(reason), str(detail), str(hint), bool(transient), response]:
            error = RequestError(reason, detail, id=error_id, hint=hint, transient=transient)
            return Failure(_decode_response(response, request) if response else request, error, stage)
        case [str(name), str(action), dict(payload), log, dict(own)]:
            kind_of_event = _EVENTS[name]
            own = {field.name: _decode_field(field.type, own[field.name]) for field in _OWN_FIELDS[kind_of_event]}
            return kind_of_event(EngineAction(action), payload, LogRecord(*log) if log else None, **own)
    raise ValueError("a value of no known kind")


def storable(encoded: list[Any], stage: str) -> list[Any]:
    """The value, or the failure that it would be in the store."""
    try:
        codec.dumps(encoded)
    except (TypeError, RecursionError) as error:
        return encode(Failure(None, error, stage))
    return encoded


def _encode_event(event: EngineEvent) -> list[Any]:
    kind = next(kind for kind in _EVENTS.values() if isinstance(event, kind))
    own = {field.name: getattr(event, field.name) for field in _OWN_FIELDS[kind]}
    own |= {name: value.to_json() for name, value in own.items() if isinstance(value, Request)}
    log = event.log and [event.log.source, event.log.action, _shown(event.log.payload), event.log.level]
    return [kind.__name__, event.action.value, _shown(event.payload), log, own]


def _decode_field(hint: Any, value: Any) -> Any:
    if hint is Request:
        return Request.from_json(value)
    return hint(value) if hint in (int, float, bool, dict[str, Any]) else str(value)


def _shown(payload: Mapping[str, Any] | None) -> Any:
    """A payload is only counted and shown, so what JSON lacks becomes text instead of failing the request."""
    return json.loads(json.dumps(dict(payload), default=str, skipkeys=True), parse_constant=str) if payload else {}


def _encode_response(response: Response) -> list[Any]:
    body = b64encode(response.body).decode()
    return [response.url, response.status, body, response.headers.pairs, response.forced_encoding]


def _decode_response(encoded: list[Any], request: Request) -> Response:
    url, status, body, headers, encoding = encoded
    pairs = [(name, value) for name, value in headers]
    return Response(url, status, b64decode(body), pairs, request, forced_encoding=encoding)
