"""Under confinement, an environment variable's value exists only on the wire to its own hosts.

A definition has a stand-in for it. So no rule can take the value apart, show it, or store it.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from rubberneck import confinement
from rubberneck.errors import RequestError
from rubberneck.model import Request, Response, Secrets
from rubberneck.web import urls

# A larger download is not searched for the value.
_LARGEST_FILE = 64 * 2**20


class StandIns:
    """Wraps `send`. `variables` has the hosts of each, with or without a port."""

    def __init__(self, send: Callable[[Request], Response], variables: Mapping[str, Sequence[str]]) -> None:
        self._send = send
        self._variables = variables
        self._values = {confinement.stand_in(name): os.environ.get(name, "") for name in variables}
        self._back = Secrets.with_dummies({value: word for word, value in self._values.items()}, "hidden")

    def fetch(self, request: Request) -> Response:
        response = self._send(self._filled(request))
        if response.saved:
            self._clean_file(Path(response.saved))
        return response.replace(
            url=urls.split(request.url).href,
            request=request,
            headers=[(name, self._cleaned(value)) for name, value in response.headers.pairs],
            body=self._cleaned(response.body.decode("latin-1")).encode("latin-1"),
        )

    def _filled(self, request: Request) -> Request:
        body = request.body.encode() if isinstance(request.body, str) else request.body
        login = _basic_login(request)
        sent = " ".join([request.url, login, *request.headers.values(), (body or b"").decode("latin-1")])
        used = [name for name in self._variables if confinement.stand_in(name) in sent]
        if not used:
            return request
        for name in used:
            self._check_host(name, request)
        headers = {name: self._put(value, str) for name, value in request.headers.items()}
        filled = request.replace(url=self._put(request.url, _for_url)).with_headers(headers)
        if login:
            filled = filled.with_headers(
                {"Authorization": f"Basic {b64encode(self._put(login, str).encode()).decode()}"}
            )
        if body:
            escape = _escape_for(request.headers.get("content-type", ""))
            text = self._put(body.decode("utf-8", "surrogateescape"), escape)
            filled = filled.replace(body=text.encode("utf-8", "surrogateescape"))
        return filled

    def _check_host(self, name: str, request: Request) -> None:
        hosts = self._variables[name]
        with suppress(urls.BadUrl):
            url = urls.split(request.url)
            if url.hostname in hosts or f"{url.hostname}:{url.port}" in hosts:
                return
        detail = f"{name} may be sent only to {' and '.join(hosts)}"
        raise RequestError("a variable is not for this host", detail, id="variable-withheld", hint="--env")

    def _put(self, text: str, escape: Callable[[str], str]) -> str:
        for word, value in self._values.items():
            text = text.replace(word, escape(value))
        return text

    def _cleaned(self, text: str) -> str:
        """A site may echo the value, as in the link to its next page."""
        return self._back.mask(text) if self._back.places(text) else text

    def _clean_file(self, path: Path) -> None:
        if path.stat().st_size <= _LARGEST_FILE:
            text = path.read_bytes().decode("latin-1")
            if self._back.places(text):
                path.write_bytes(self._back.mask(text).encode("latin-1"))


def _basic_login(request: Request) -> str:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme == "Basic":
            return b64decode(encoded).decode()
    return ""


def _for_url(value: str) -> str:
    return quote(value, safe="")


def _escape_for(content_type: str) -> Callable[[str], str]:
    if "json" in content_type:
        return lambda value: json.dumps(value)[1:-1]
    return _for_url if "urlencoded" in content_type else str
