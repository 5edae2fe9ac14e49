"""The values that pass between components."""

from rubberneck.model.events import EngineAction, EngineEvent, Failure, LogRecord, Note, NoteKind
from rubberneck.model.headers import Headers
from rubberneck.model.item import Item, Part
from rubberneck.model.request import Render, Request, Role
from rubberneck.model.response import Response

__all__ = [
    "EngineAction",
    "EngineEvent",
    "Failure",
    "Headers",
    "Item",
    "LogRecord",
    "Note",
    "NoteKind",
    "Part",
    "Render",
    "Request",
    "Response",
    "Role",
]
