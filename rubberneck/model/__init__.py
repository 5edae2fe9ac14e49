"""The values that pass between components."""

from rubberneck.model.component import Component, Context, Middleware, SharedState, Stream
from rubberneck.model.events import EngineAction, EngineEvent, Failure, LogRecord, Note, NoteKind
from rubberneck.model.headers import Headers
from rubberneck.model.item import Item, Part
from rubberneck.model.large_pages import parsing
from rubberneck.model.render import FOLLOWS, Action, Preview, Render, Step
from rubberneck.model.request import LIST_PART, Mark, Request, Rereading, Role
from rubberneck.model.response import Response
from rubberneck.model.secrets import MASK, Secrets
from rubberneck.model.signals import Saved, WaitFor
from rubberneck.model.stats import EngineStats

__all__ = [
    "FOLLOWS",
    "LIST_PART",
    "MASK",
    "Action",
    "Component",
    "Context",
    "EngineAction",
    "EngineEvent",
    "EngineStats",
    "Failure",
    "Headers",
    "Item",
    "LogRecord",
    "Mark",
    "Middleware",
    "Note",
    "NoteKind",
    "Part",
    "Preview",
    "Render",
    "Request",
    "Rereading",
    "Response",
    "Role",
    "Saved",
    "Secrets",
    "SharedState",
    "Step",
    "Stream",
    "WaitFor",
    "parsing",
]
