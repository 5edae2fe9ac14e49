"""Logs in before the first request, and again when the login has expired."""

from dataclasses import replace
from typing import Any

from declarative.definition.model import Field, Login
from declarative.extract import Extractor, Page, describe
from declarative.navigate.requests import Message, parameters
from declarative.navigate.session import LOGIN, RUN
from rubberneck.downloader.middlewares.challenge import ChallengeDownloaderMiddleware
from rubberneck.downloader.middlewares.redirect import first_hop, redirect_target
from rubberneck.downloader.middlewares.retry import is_passing
from rubberneck.errors import RequestError
from rubberneck.model import Request, Response
from rubberneck.model.component import Context, Stream
from rubberneck.model.signals import After
from rubberneck.web import forms, media, urls


class LoginDownloaderMiddleware(ChallengeDownloaderMiddleware):
    """Logins are numbered in the shared state. All who find login N expired wait for N + 1, so it happens once.

    A request fails only if it is still refused after the login that it asked for itself.
    """

    max_attempts = 20

    def __init__(self, login: Login, extractor: Extractor) -> None:
        self._login = login
        self._extractor = extractor

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_output(self, request: Request, output: Stream) -> Stream:
        if request.trail.get("errand") == "login":
            return self._log_in(request, output)
        if "errand" in request.trail or self._state.read(LOGIN):
            return super().process_output(request, output)
        return [self._after_login(request, self._first_request(), asked_by=None)]

    def is_challenge(self, response: Response) -> bool:
        first = first_hop(response.request)
        if urls.canonical(first.url) == urls.canonical(self._url()):
            return False  # a link to the login page itself
        if response.status == 401:
            # A file host may want a login of its own.
            return first.role != "file" or first.origin == first.home
        readable = (response.ok or response.status == 403) and not response.saved and first.role != "index"
        return readable and self._holds(self._login.expired, response)

    def answer(self, response: Response) -> Request:
        return self._first_request()

    def meet(self, response: Response, again: Request) -> Stream:
        if again.trail["challenges"] > 1 and self._state.read(LOGIN).get("asked_by") == again.fingerprint():
            cause = "HTTP 401" if response.status == 401 else "the page matches login.expired"
            raise RequestError("still refused after logging in again", cause)
        return [self._after_login(again, self.answer(response), asked_by=again.fingerprint())]

    def _after_login(self, request: Request, errand: Request, asked_by: str | None) -> After:
        number = self._state.read(LOGIN).get("number", 0) + 1
        trail = {"errand": "login", "login": number, "asked_by": asked_by, "anonymous": True}
        errand = errand.replace(home=errand.origin, trail=trail)
        return After(request=request, section=LOGIN, key=str(number), errand=errand, exclusive=True)

    def _url(self) -> str:
        template = self._login.request.url
        return (template and template.render_url(self._state.read(RUN))) or ""

    def _first_request(self) -> Request:
        keys = self._login.request
        if self._login.submit:
            keys = replace(keys, method=None, form=None, body=None)
        message = Message(self._url()).with_keys(keys, self._state.read(RUN))
        return Request(message.url, message.method, message.headers, message.body)

    def _log_in(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if not isinstance(value, Response) or is_passing(value.status) or redirect_target(value):
                yield value
            elif not value.ok:
                raise RequestError(f"HTTP {value.status}", f"from {request.url}; check the login's details")
            elif self._login.submit and "submitted" not in request.trail and (sent := self._submit(request, value)):
                yield sent
            else:
                self._accept(request, value)

    def _submit(self, request: Request, response: Response) -> Request | None:
        """None if there is no form because the last login still holds."""
        login, values = self._login, self._state.read(RUN)
        found = self._page(response).elements(login.submit or "")
        if not found and self._holds(login.success, response):
            return None
        if not found:
            raise RequestError(f"'{login.submit}' matches no form", f"on {response.url}")
        overrides = parameters(login.request.form or {}, values)
        try:
            sent = forms.submission(found[0], response.url, response.base_url, overrides, response.decoded.encoding)
        except (forms.NotAForm, urls.BadUrl) as error:
            raise RequestError(f"'{login.submit}' cannot be sent", str(error)) from error
        message = Message.of_form(sent).with_keys(replace(login.request, query={}, form=None), values)
        trail = {name: request.trail[name] for name in ("errand", "login", "asked_by")} | {"submitted": True}
        outgoing = Request(message.url, message.method, message.headers, message.body, referer=response.url)
        public = not response.private and outgoing.origin != request.home
        return outgoing.replace(home=request.home, public_only=public, trail=trail)

    def _accept(self, request: Request, response: Response) -> None:
        login, advice = self._login, f"on {response.url}; check the user name and password"
        if login.success and not self._holds(login.success, response):
            raise RequestError(f"success ('{describe(login.success.selection)}') found nothing", advice)
        if not login.success and self._holds(login.expired, response):
            raise RequestError("the answer matches login.expired", advice)
        values: dict[str, Any] = {}
        if login.fields:
            record = self._page(response).record(login.fields)
            if record is None or all(value is None for value in record.values.values()):
                raise RequestError("its fields found nothing", advice)
            values = {f"login.{name}": value for name, value in record.values.items()}
        number = request.trail["login"]
        session = {"number": number, str(number): True, "values": values, "asked_by": request.trail["asked_by"]}
        self._state.write(LOGIN, session | {str(number - 2): None})

    def _page(self, response: Response) -> Page:
        return self._extractor.page(response, "login", None, self._state.read(RUN))

    def _holds(self, test: Field | None, response: Response) -> bool:
        if test is None or media.kind(response.content_type, response.body) == "binary":
            return False
        return self._page(response).holds(test)
