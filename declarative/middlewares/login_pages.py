"""What a `login` sends, and what it makes of the site's answers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from declarative.definition.model import Field, Login
from declarative.extract import Extractor, Page, describe
from declarative.middlewares.rendering import filled
from declarative.spider import looks
from declarative.spider.requests import Message, parameters
from rubberneck.downloader import first_hop
from rubberneck.errors import RequestError
from rubberneck.model import Request, Response
from rubberneck.web import urls
from rubberneck.web.http import media
from rubberneck.web.tree import forms

# A downloaded file that is larger than this is no login page.
_LARGEST_PAGE = 4 * 2**20


@dataclass(frozen=True, slots=True)
class LoginPages:
    """A login's requests and answers. `values` are the run's placeholders, and `secrets` the environment's values."""

    login: Login
    extractor: Extractor
    values: Mapping[str, Any]
    secrets: Collection[str | None] = ()

    @property
    def url(self) -> str:
        template = self.login.request.url
        return (template and template.render_url(self.values)) or ""

    def first_request(self) -> Request:
        keys = self.login.request
        if self.login.submit:
            keys = replace(keys, method=None, form=None, body=None)
        message = Message(self.url).with_keys(keys, self.values)
        render = self.login.render
        if render:
            render = replace(render, steps=tuple(filled(self.login.steps, self.values, self.secrets)))
        return Request(message.url, message.method, message.headers, message.body, render=render)

    def filled_form(self, response: Response) -> Request | None:
        """The request that sends the form, or None if there is none to send, as when the last login still holds."""
        login = self.login
        if not (login.submit and response.ok):
            return None
        if not (found := self._page(response).elements(login.submit)):
            if self._holds(login.success, response):
                return None
            raise RequestError(
                f"'{login.submit}' matches no form", f"on {_path(response.url)}", id="login-form-missing"
            )
        overrides = parameters(login.request.form or {}, self.values)
        try:
            sent = forms.submission(found[0], response.url, response.base_url, overrides, response.decoded.encoding)
        except (forms.NotAForm, urls.BadUrl) as error:
            raise RequestError(f"'{login.submit}' cannot be sent", str(error), id="login-form-unsendable") from error
        message = Message.of_form(sent).with_keys(replace(login.request, query={}, form=None), self.values)
        return Request(message.url, message.method, message.headers, message.body, referer=response.url)

    def granted(self, answer: Response) -> dict[str, Any]:
        """The `login.*` placeholders. Raises RequestError if this answer is a refusal."""
        login = self.login
        advice = f"on {_path(answer.url)}; check the user name and password"
        if not answer.ok:
            raise RequestError(
                f"HTTP {answer.status}", f"from {_path(answer.url)}; check the login's details", id="login-refused"
            )
        if login.success and not self._holds(login.success, answer):
            raise RequestError(
                f"success ('{describe(login.success.selection)}') found nothing", advice, id="login-refused"
            )
        if not login.success and self._asks_for_login(answer, may_guess=True):
            raise RequestError("the answer asks for a login again", advice, id="login-refused")
        if not login.fields:
            return {}
        record = self._page(answer).record(login.fields)
        if record is None or all(value is None for value in record.values.values()):
            raise RequestError("its fields found nothing", advice, id="login-refused")
        return {f"login.{name}": value for name, value in record.values.items()}

    def shows_expiry(self, response: Response) -> bool:
        """Whether a response shows that the login has expired. A login page saved in place of a file is deleted."""
        first = first_hop(response.request)
        is_elsewhere = first.render and urls.route(first.url) != urls.route(self.url)
        if urls.canonical(first.url) == urls.canonical(self.url) and not is_elsewhere:
            return False  # a link to the login page itself
        if response.status == 401:
            # A file host may want a login of its own.
            return first.role != "file" or first.origin == first.home
        is_a_page = first.role in ("page", "detail") or media.essence(response.content_type) == "text/html"
        if not (is_a_page and (response.ok or response.status == 403)):
            return False
        was_redirected = _path(first.url) != _path(response.url)
        if response.saved is None:
            return self._asks_for_login(response, may_guess=was_redirected)
        saved = Path(response.saved)
        if saved.stat().st_size > _LARGEST_PAGE:
            return False
        if expired := self._asks_for_login(response.replace(body=saved.read_bytes()), may_guess=was_redirected):
            saved.unlink()
        return expired

    def signs(self, response: Response) -> tuple[bool, bool] | None:
        """Whether a web page shows `success`, and whether it has a password box. None where `expired` decides."""
        first = first_hop(response.request)
        is_web_page = first.role in ("page", "detail") and response.ok and looks.is_html(response)
        if self.login.expired or not (is_web_page and response.body.strip()) or _path(first.url) == _path(self.url):
            return None
        return self._holds(self.login.success, response), _has_password_box(response)

    def _asks_for_login(self, response: Response, *, may_guess: bool) -> bool:
        """Whether a page asks for a login. Without `expired`, the sign is a password box at the login's address."""
        if self.login.expired:
            return self._holds(self.login.expired, response)
        if not (may_guess and _path(response.url) == _path(self.url)) or self._holds(self.login.success, response):
            return False
        return _has_password_box(response)

    def _page(self, response: Response) -> Page:
        return self.extractor.page(response, "login", None, self.values)

    def _holds(self, test: Field | None, response: Response) -> bool:
        if test is None or response.kind == "binary":
            return False
        return self._page(response).holds(test)


def _has_password_box(response: Response) -> bool:
    return any(box.get("type", "").lower() == "password" for box in response.html.iter("input"))


def _path(url: str) -> str:
    """A URL without its query, which may hold a password."""
    return urls.canonical(url).partition("?")[0]
