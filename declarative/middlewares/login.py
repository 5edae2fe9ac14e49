"""Logs in before the first request, and again when the login has expired."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from declarative.definition.model import Login
from declarative.extract import Extractor
from declarative.middlewares.login_pages import LoginPages
from declarative.spider import looks
from declarative.spider.session import LOGIN, RUN
from declarative.spider.trust import WITHHELD
from rubberneck.downloader import Anonymous, ChallengeDownloaderMiddleware, Fresh, Hops, is_passing
from rubberneck.errors import RequestError
from rubberneck.model import Context, Failure, Mark, Request, Response, Stream, WaitFor, parsing

# The section of the shared state that says, by kind of page, whether it shows `success` and has a password box.
_SIGNS = "login signs"


@dataclass(frozen=True)
class SentUnder(Mark):
    """The login under which a request's chain of redirects began."""

    number: int


@dataclass(frozen=True)
class LoggingIn(Mark):
    """Marks the requests of a login. `asked_by` is the fingerprint of the one that found the last login expired."""

    number: int
    asked_by: str | None
    submitted: bool = False


class LoginDownloaderMiddleware(ChallengeDownloaderMiddleware):
    """Logins are numbered in the shared state. All who find login N expired wait for N + 1, so it happens once.

    A request fails only if it is still refused after a login that it asked for itself.
    """

    # Outside `redirect`, so that each hop knows the login under which its chain began.
    position = 350
    max_attempts = 20

    def __init__(self, login: Login, extractor: Extractor, secrets: Collection[str | None]) -> None:
        self._secrets = secrets
        self._login = login
        self._extractor = extractor

    def bind(self, context: Context) -> None:
        self._state = context.state

    @property
    def _number(self) -> int:
        number: int = self._state.read(LOGIN).get("number", 0)
        return number

    @property
    def _pages(self) -> LoginPages:
        return LoginPages(self._login, self._extractor, self._state.read(RUN), self._secrets)

    def process_input(self, request: Request) -> Request:
        if Hops.of(request) or request.is_prerequisite:
            return request
        return request.with_trail(SentUnder(self._number))

    def process_output(self, request: Request, output: Stream) -> Stream:
        if login := LoggingIn.of(request):
            return self._log_in(request, login, output)
        if request.is_prerequisite:
            return output
        if not (number := self._number):
            return [self._after_login(request, asked_by=None)]
        if (sent := SentUnder.of(request)) and sent.number != number:
            # It may be on its way to the login page, which would now send it on to some other page.
            return [self.repeat(request)]
        if request.render:
            output = map(self._login_page_or_same, output)
        return super().process_output(request, output)

    def _login_page_or_same(self, value: object) -> object:
        """Give the login page in place of the failure of a browser that was shown it and waited for other content."""
        shown = value.value if isinstance(value, Failure) else None
        return shown if isinstance(shown, Response) and self.is_challenge(shown) else value

    def is_challenge(self, response: Response) -> bool:
        if response.facts.get(WITHHELD):
            return False  # no login would help
        with parsing(response):
            return self._pages.shows_expiry(response) or self._looks_logged_out(response)

    def _looks_logged_out(self, response: Response) -> bool:
        """Whether a page has lost `success`, or gained a password box, that the others of its type had or lacked."""
        if (signs := self._pages.signs(response)) is None:
            return False
        # Later pages of a list may be bare fragments, which show neither.
        kind = f"{response.request.meta.get('page')} {looks.closing(response) == 'fragment'}"
        shows_success, has_box = signs
        if (usual := self._state.read(_SIGNS).get(kind)) is not None:
            showed_success, had_box = usual
            if not shows_success and (showed_success or (has_box and not had_box)):
                return True
        if usual is None or (shows_success and not usual[0]):
            self._state.write(_SIGNS, {kind: [shows_success, has_box]}, durable=True)
        return False

    def answer(self, response: Response) -> Request:
        return self._pages.first_request()

    def meet(self, response: Response, again: Request) -> Stream:
        if self._state.read(LOGIN).get("asked_by") == again.fingerprint():
            cause = "HTTP 401" if response.status == 401 else "it asks for a login; exclude any link that logs out"
            raise RequestError("still refused after logging in again", cause, id="login-not-accepted", hint="login")
        return [self._after_login(again, asked_by=again.fingerprint())]

    def _after_login(self, request: Request, asked_by: str | None) -> WaitFor:
        number = self._number + 1
        first = self._pages.first_request()
        trail = (LoggingIn(number, asked_by), Fresh(secret=True), Anonymous())
        first = first.replace(home=first.origin, is_prerequisite=True, trail=trail)
        return WaitFor(
            request=request, section=LOGIN, key=str(number), prerequisite=first, name="login", exclusive=True
        )

    def _log_in(self, request: Request, login: LoggingIn, output: Stream) -> Stream:
        pages = self._pages
        for value in output:
            if not isinstance(value, Response) or is_passing(value.status):
                yield value
            elif not login.submitted and (sent := pages.filled_form(value)):
                trail = (replace(login, submitted=True), Fresh(secret=True))
                public = not value.private and sent.origin != request.home
                yield sent.replace(home=request.home, public_only=public, is_prerequisite=True, trail=trail)
            else:
                session = {"number": login.number, "values": pages.granted(value), "asked_by": login.asked_by}
                self._state.write(LOGIN, session | {str(login.number): True, str(login.number - 2): None})
