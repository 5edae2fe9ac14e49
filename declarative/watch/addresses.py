"""The addresses of `notify`: webhooks, which get a message whole, and Apprise's services, which get its text."""

import json
import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any
from urllib.parse import unquote

from declarative.definition import Definition
from declarative.definition.chats import for_apprise
from declarative.watch import teams, wording
from declarative.watch.services import Service
from declarative.watch.wording import Digest
from rubberneck.downloader import SessionPoolDownloader
from rubberneck.errors import RequestError, RubberneckError
from rubberneck.model import Request, Secrets
from rubberneck.web import urls

_VERSION = 1
TOO_LARGE = 413
# These find fault with the message. Any other status may be the address's, or pass.
_FOR_GOOD = (400, TOO_LARGE, 422)
_QUOTED_LENGTH = 200


@dataclass(frozen=True)
class Refusal:
    """Why a message was not delivered."""

    reason: str
    status: int | None = None

    @property
    def is_for_good(self) -> bool:
        return self.status in _FOR_GOOD


class Address:
    """It is a secret, so people know it by its `label`, and the store by its `digest`."""

    def __init__(self, place: int, written: str, url: str, definition: Definition) -> None:
        self._url = url.strip()
        self._definition = definition
        self._for_apprise = for_apprise(self._url)
        self._is_connector = teams.is_connector(self._url)
        self.is_webhook = self._for_apprise is None and not self._is_connector
        scheme = re.match(r"\w+://", self._url)
        self.label = f"address {place} of notify ({scheme[0] if scheme else ''}***)"
        # As it is written, so that its messages still go out once a wrong ${env.NAME} is mended.
        self.digest = sha256(written.encode(errors="replace")).hexdigest()

    def fault(self) -> str | None:
        """Why nothing can ever be sent to it. Raises if Apprise is needed and missing."""
        if self._for_apprise is None:
            try:
                urls.split(self._url)
            except urls.BadUrl:
                return "it is not a valid URL"
            return None
        if self._service.is_known:
            return None
        if urls.is_http(self._url):
            return "it is a chat service's, but not the address of a webhook; copy all that the service shows"
        return "Apprise does not know it; its manual has the form for each service"

    def send(self, message: Mapping[str, Any], digest: Digest | None = None) -> Refusal | None:
        """Gives None if it was delivered. A `digest` is what the message's text was made from."""
        try:
            fault = self.fault()
        except RubberneckError as error:
            fault = str(error)
        if fault:
            return Refusal(fault)
        if self.is_webhook:
            return self._post(message)
        digest = digest or Digest.of_text(message["text"])
        if self._is_connector:
            return self._post(teams.card(digest))
        if failure := self._service.send(message["name"], digest):
            reason, status = failure
            return Refusal(wording.short(self._secrets.mask(reason), _QUOTED_LENGTH), status)
        return None

    def _post(self, message: Mapping[str, Any]) -> Refusal | None:
        request = Request(self._url, "POST", {"Content-Type": "application/json"}, json.dumps(message))
        try:
            with closing(SessionPoolDownloader(timeout=self._definition.settings.timeout)) as downloader:
                (response,) = downloader.fetch(request)
        except RequestError as error:
            return Refusal(error.reason)
        if self._is_connector and (status := teams.failure_status(response.text)):
            return Refusal(f"HTTP {status}", status)
        if response.ok:
            return None
        reason = f"HTTP {response.status}"
        if response.status in _FOR_GOOD and response.body.strip():
            # Masked before it is cut, or the start of a secret could be left.
            reason += f" ({wording.short(self._secrets.mask(response.text[:20_000]), _QUOTED_LENGTH)})"
        return Refusal(reason, response.status)

    @cached_property
    def _service(self) -> Service:
        return Service(self._for_apprise or "")

    @cached_property
    def _secrets(self) -> Secrets:
        # An option's name, such as `to`, is an ordinary word.
        parts = re.split(r"[?&]\w+=|[/:@?&=,#]", self._url)[1:]
        return Secrets([*parts, *map(unquote, parts), *self._definition.environment.values()])


def addresses_of(definition: Definition, values: Mapping[str, str]) -> list[Address]:
    """`values` are the run's."""
    templates = definition.watch.notify if definition.watch else ()
    return [
        Address(place, template.text, template.render_address(values) or "", definition)
        for place, template in enumerate(templates, 1)
    ]


def message(event: str, name: str, run: int | None, text: str, **more: Any) -> dict[str, Any]:
    return {"version": _VERSION, "event": event, "name": name, "run": run, "text": text, **more}
