"""Messages to the addresses of `notify`. They wait in the store until they have been delivered."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from hashlib import sha256
from itertools import islice
from typing import Any
from urllib.parse import unquote

from declarative.definition import Definition
from declarative.watch import wording
from declarative.watch.store import WatchStore
from rubberneck.downloader import SessionPoolDownloader
from rubberneck.errors import RequestError, import_extra
from rubberneck.model import Request, Secrets
from rubberneck.web import urls

_VERSION, _MOST_CHANGES = 1, 500


class Address:
    """It is a secret, so people know it by its `label`, and the store by its `digest`."""

    def __init__(self, place: int, written: str, url: str, timeout: float) -> None:
        self._url, self._timeout, self.is_webhook = url.strip(), timeout, urls.is_http(url.strip())
        scheme = re.match(r"\w+://", self._url)
        self.label = f"address {place} of notify ({scheme[0] if scheme else ''}***)"
        # As it is written, so that its messages still go out once a wrong ${env.NAME} is mended.
        self.digest = sha256(written.encode(errors="replace")).hexdigest()

    def fault(self) -> str | None:
        """Why nothing can ever be sent to it."""
        if not self.is_webhook:
            return None if self._apprise() else "Apprise does not know it; its manual has the form for each service"
        try:
            urls.split(self._url)
        except urls.BadUrl:
            return "it is not a valid URL"
        return None

    def send(self, message: Mapping[str, Any]) -> str | None:
        """Gives the reason, if it was not delivered."""
        return self.fault() or (self._post(message) if self.is_webhook else self._notify(message))

    def _post(self, message: Mapping[str, Any]) -> str | None:
        request = Request(self._url, "POST", {"Content-Type": "application/json"}, json.dumps(message))
        try:
            with closing(SessionPoolDownloader(timeout=self._timeout)) as downloader:
                (response,) = downloader.fetch(request)
        except RequestError as error:
            return error.reason
        return None if 200 <= response.status < 300 else f"HTTP {response.status}"

    def _notify(self, message: Mapping[str, Any]) -> str | None:
        # Apprise raises nothing, and only its log has the reason.
        with import_extra("apprise", "notify").LogCapture(level=logging.WARNING, fmt="%(message)s") as log:
            if self._apprise().notify(message["text"], title=message["name"], body_format="text"):
                return None
            reason = log.getvalue().strip().partition("\n")[0].rstrip(".") or "Apprise could not send it"
        parts = re.split(r"[/:@?&=,#]", self._url)[1:]
        return Secrets([*parts, *map(unquote, parts)]).mask(reason)

    def _apprise(self) -> Any:
        """It is false if it does not know the address."""
        logging.getLogger("apprise").propagate = False  # its records may quote the address
        return import_extra("apprise", "notify").Apprise(self._url)


def addresses_of(definition: Definition, values: Mapping[str, str]) -> list[Address]:
    """`values` are the run's."""
    templates = definition.watch.notify if definition.watch else ()
    timeout = definition.settings.timeout
    return [Address(n, one.text, one.render_text(values) or "", timeout) for n, one in enumerate(templates, 1)]


def message(event: str, name: str, run: int | None, text: str, **more: Any) -> dict[str, Any]:
    return {"version": _VERSION, "event": event, "name": name, "run": run, "text": text, **more}


class Outbox:
    """The messages of one series. Those of the run `run` of the site `name` are added."""

    def __init__(self, store: WatchStore, series: int, addresses: list[Address], name: str, run: int) -> None:
        self._store, self._series, self._addresses, self._name, self._run = store, series, addresses, name, run
        (self._told,) = store.execute("SELECT coalesce(max(number), 0) FROM changes").fetchone()

    def add(self, event: str, text: str, addresses: list[Address] | None = None, **more: Any) -> None:
        body = json.dumps(message(event, self._name, self._run, text, **more))
        rows = [(self._series, one.digest, body) for one in (self._addresses if addresses is None else addresses)]
        self._store.execute_many("INSERT INTO messages VALUES (NULL, ?, ?, ?)", rows)

    def add_changes(self) -> None:
        """Those that were recorded since the outbox was made."""
        if not self._addresses:
            return
        counts: Counter[str] = Counter()
        webhooks = [one for one in self._addresses if one.is_webhook]
        changes = self._store.changes([self._series], "number > ?", self._told)
        while part := list(islice(changes, _MOST_CHANGES)):
            counts += (own := Counter(change["change"] for change in part))
            self.add("changes", wording.digest(self._name, own, part), webhooks, changes=part)
        if counts:
            text = wording.digest(self._name, counts, self._store.changes([self._series], "number > ?", self._told))
            self.add("changes", text, [one for one in self._addresses if not one.is_webhook])

    def deliver(self) -> Iterator[tuple[Address, str]]:
        """Gives each address that failed, with the reason. It gets no later message before the one that it missed."""
        sql = "SELECT number, message FROM messages WHERE series = ? AND address = ? ORDER BY number LIMIT 1"
        for address in self._addresses:
            while waiting := self._store.execute(sql, (self._series, address.digest)).fetchone():
                if reason := address.send(json.loads(waiting[1])):
                    yield address, reason
                    break
                self._store.execute("DELETE FROM messages WHERE number = ?", waiting[:1])
