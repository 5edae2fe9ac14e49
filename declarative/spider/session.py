"""The placeholders that belong to the run as a whole: `run.*` and `login.*`."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any
from urllib.parse import quote

from declarative.definition.template import Template, as_text, run_values
from rubberneck.errors import RequestError
from rubberneck.model import Request, SharedState

# Sections of the shared state.
RUN = "run"
LOGIN = "login"


def fresh_run_values() -> dict[str, str]:
    return run_values(datetime.now(UTC))


def login_values(state: SharedState) -> Mapping[str, Any]:
    values: Mapping[str, Any] = state.read(LOGIN).get("values", {})
    return values


class LoginStandIns(Mapping[str, str]):
    """Stands in for `login.*` in requests, which are stored and may outlive many logins. `fill` puts the values in.

    The stand-ins hold a hash of the definition, so that a page cannot make one up and be sent a token.
    """

    def __init__(self, seed: str) -> None:
        self._prefix = "login" + blake2b(seed.encode(), digest_size=8).hexdigest()
        self._pattern = re.compile(rf'("?){self._prefix}([0-9a-f]+)x("?)')

    def __getitem__(self, name: str) -> str:
        if not name.startswith("login."):
            raise KeyError(name)
        return f"{self._prefix}{name.encode().hex()}x"

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __bool__(self) -> bool:
        """The mapping has every name, though it can list none."""
        return True

    def fill(self, request: Request, values: Mapping[str, Any]) -> Request:
        # Latin-1 gives every byte back as it was.
        body = request.body.decode("latin-1")
        if not any(self._prefix in text for text in (request.url, body, *request.headers.values())):
            return request
        return request.replace(
            url=self._fill(request.url, values, "url"),
            headers=[(name, self._fill(value, values, "header")) for name, value in request.headers.pairs],
            body=self._fill(body, values, _body_style(request)).encode("latin-1"),
        )

    def _fill(self, text: str, values: Mapping[str, Any], style: str) -> str:
        def value_of(match: re.Match[str]) -> str:
            opening_quote, hex_name, closing_quote = match.groups()
            name = bytes.fromhex(hex_name).decode()
            if (value := Template.parse(f"${{{name}}}").render(values)) is None:
                raise RequestError(
                    f"the login gave no value for ${{{name}}}", id="login-lacks-value", hint="login.fields"
                )
            if style == "json" and opening_quote and closing_quote:
                return json.dumps(value)
            shown = as_text(value)
            spelled = {
                "json": json.dumps(shown)[1:-1],
                "url": quote(shown, safe="", errors="replace"),
                "text": shown.encode("utf-8", "replace").decode("latin-1"),
                "header": shown,
            }
            return f"{opening_quote}{spelled[style]}{closing_quote}"

        return self._pattern.sub(value_of, text)


def _body_style(request: Request) -> str:
    content_type = request.headers.get("content-type", "")
    if "json" in content_type:
        return "json"
    return "url" if "urlencoded" in content_type else "text"
