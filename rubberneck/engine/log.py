"""What the engine tells the logger."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from traceback import format_exception
from typing import Any

from rubberneck.engine.work_order import WorkOrder, collect
from rubberneck.errors import RubberneckError, as_request_error
from rubberneck.logger.base import Logger
from rubberneck.model import LogRecord, Note
from rubberneck.model.secrets import Secrets

# These hold names that code compares, so a secret that happens to be a part of one must not change it.
_IDS = ("id", "kind", "field", "stage", "ending", "cause")
_OF_A_NOTE = ("kind", "id", "reason", "field", "url", "example", "hint", "count")


class Log:
    """Every record is masked before the logger sees it."""

    def __init__(self, logger: Logger | None, secrets: Secrets) -> None:
        self._logger = logger
        self._secrets = secrets

    def emit(self, record: LogRecord) -> None:
        if self._logger is not None:
            self._logger.emit(replace(record, payload=self._secrets.mask_all(record.payload or {})))

    def say(self, action: str, payload: Mapping[str, Any], level: int = logging.INFO) -> None:
        if self._logger is not None:
            ids = {name: payload[name] for name in _IDS if name in payload}
            self._logger.emit(LogRecord("engine", action, self._secrets.mask_all(payload) | ids, level))

    def note(self, note: Note) -> None:
        if self._logger is not None:
            shown = {name: getattr(note, name) for name in _OF_A_NOTE}
            level = logging.WARNING if note.kind == "notice" else logging.DEBUG
            self.say("event", {name: value for name, value in shown.items() if value}, level)

    def ended(self, order: WorkOrder) -> None:
        if self._logger is None:
            return
        payload: dict[str, Any] = {"processed": order.processed}
        collect(payload, order.payload)
        payload = {"url": order.request.url, "status": order.status, **payload}
        if order.failure is None:
            self.emit(LogRecord("engine", "done", payload, logging.DEBUG))
            return
        exception = order.failure.exception
        error = as_request_error(exception)
        # What a user's code collected may use the same names for any text.
        payload = self._secrets.mask_all(payload)
        payload |= {"stage": order.failure.stage, "id": error.id, "reason": error.reason, "detail": error.detail}
        if exception.__traceback__ and not isinstance(exception, RubberneckError):
            payload["traceback"] = "".join(format_exception(exception))
        self.say("failed", payload, logging.WARNING)
