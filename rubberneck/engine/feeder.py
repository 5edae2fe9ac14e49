"""Reads a spider's start requests ahead of need, in a thread, since they may come from something slow."""

import threading
from typing import Any

from rubberneck.engine.chain import stream
from rubberneck.engine.pool import Post
from rubberneck.model import Failure
from rubberneck.spider.base import Spider

_CHUNK = 256
# Seconds for the first chunk to fill, so that the first request does not leave before one of higher priority is known.
_HEAD_START = 0.05


class Feeder:
    """Posts None when there is something new to take. `_changed` guards the three fields after it."""

    def __init__(self, spider: Spider, post: Post) -> None:
        self._spider = spider
        self._post = post
        self._changed = threading.Condition()
        self._values: list[Any] = []
        self._ended = False
        self._stopped = False
        self._filled = threading.Event()
        self._thread = threading.Thread(target=self._read, name="start-requests", daemon=True)

    @property
    def ready(self) -> bool:
        return bool(self._values)

    @property
    def exhausted(self) -> bool:
        return self._ended and not self._values

    def start(self) -> None:
        self._thread.start()
        self._filled.wait(_HEAD_START)

    def take(self) -> list[Any]:
        with self._changed:
            values, self._values = self._values, []
            self._changed.notify()
        return values

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(0.2)

    def _read(self) -> None:
        try:
            for value in stream(self._spider.start_requests()):
                if not self._give(value):
                    return
        except BaseException as error:
            self._give(Failure(None, error))
        self._ended = True
        self._filled.set()
        self._post(None)

    def _give(self, value: object) -> bool:
        with self._changed:
            self._values.append(value)
            if len(self._values) == 1:
                self._post(None)
            while len(self._values) >= _CHUNK and not self._stopped:
                self._filled.set()
                self._changed.wait()
            return not self._stopped
