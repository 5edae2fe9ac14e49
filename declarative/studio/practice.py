"""The practice shop, which the studio serves from when it is first wanted."""

import re
from contextlib import ExitStack, suppress
from threading import Lock

from declarative.app import PracticeSite
from rubberneck.errors import RubberneckError

_USUAL_PORT = 8000  # that of `demo --serve`, so that a definition made here runs there too
_ADDRESS = re.compile(r"http://127\.0\.0\.1:(\d+)")


class Shop:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._lock = Lock()
        self._site: PracticeSite | None = None

    def open(self, text: str) -> dict[str, str]:
        """Serve it where the text expects it, if that port is free. Give its `url`, and the `text` that leads there."""
        written = _ADDRESS.search(text)
        with self._lock:
            if self._site is None:
                with suppress(RubberneckError):
                    self._site = self._stack.enter_context(PracticeSite(int(written[1]) if written else _USUAL_PORT))
            if self._site is None:
                self._site = self._stack.enter_context(PracticeSite())
        return {"url": f"{self._site.url}/", "text": _ADDRESS.sub(self._site.url, text)}
