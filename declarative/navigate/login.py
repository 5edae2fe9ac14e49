"""Logs in before the first request, and again when the login has expired."""

from declarative.definition.model import Login
from declarative.extract import Extractor
from declarative.navigate.login_pages import LoginPages
from declarative.navigate.session import LOGIN, RUN
from rubberneck.downloader import ChallengeDownloaderMiddleware, is_passing
from rubberneck.errors import RequestError
from rubberneck.model import Context, Request, Response, Stream, WaitFor


class LoginDownloaderMiddleware(ChallengeDownloaderMiddleware):
    """Logins are numbered in the shared state. All who find login N expired wait for N + 1, so it happens once.

    A request fails only if it is still refused after a login that it asked for itself.
    """

    # Outside `redirect`, so that each hop knows the login under which its chain began.
    position = 350
    max_attempts = 20

    def __init__(self, login: Login, extractor: Extractor) -> None:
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
        return LoginPages(self._login, self._extractor, self._state.read(RUN))

    def process_input(self, request: Request) -> Request:
        is_hop = "visited" in request.trail
        return request if is_hop or "errand" in request.trail else request.with_trail(login=self._number)

    def process_output(self, request: Request, output: Stream) -> Stream:
        if "errand" in request.trail:
            return self._log_in(request, output) if request.trail["errand"] == "login" else output
        if not (number := self._number):
            return [self._after_login(request, asked_by=None)]
        if request.trail.get("login", number) != number:
            # It may be on its way to the login page, which would now send it on to some other page.
            return [self.repeat(request)]
        return super().process_output(request, output)

    def is_challenge(self, response: Response) -> bool:
        return self._pages.shows_expiry(response)

    def answer(self, response: Response) -> Request:
        return self._pages.first_request()

    def meet(self, response: Response, again: Request) -> Stream:
        if self._state.read(LOGIN).get("asked_by") == again.fingerprint():
            cause = "HTTP 401" if response.status == 401 else "it asks for a login; exclude any link that logs out"
            raise RequestError("still refused after logging in again", cause, hint="login")
        return [self._after_login(again, asked_by=again.fingerprint())]

    def _after_login(self, request: Request, asked_by: str | None) -> WaitFor:
        number, prerequisite = self._number + 1, self._pages.first_request()
        trail = {"errand": "login", "login": number, "asked_by": asked_by, "anonymous": True}
        prerequisite = prerequisite.replace(home=prerequisite.origin, trail=trail)
        return WaitFor(request=request, section=LOGIN, key=str(number), prerequisite=prerequisite, exclusive=True)

    def _log_in(self, request: Request, output: Stream) -> Stream:
        pages = self._pages
        for value in output:
            if not isinstance(value, Response) or is_passing(value.status):
                yield value
            elif "submitted" not in request.trail and (sent := pages.filled_form(value)):
                trail = {name: request.trail.get(name) for name in ("errand", "login", "asked_by")}
                public = not value.private and sent.origin != request.home
                yield sent.replace(home=request.home, public_only=public, trail=trail | {"submitted": True})
            else:
                number = request.trail["login"]
                session = {"number": number, "values": pages.granted(value), "asked_by": request.trail["asked_by"]}
                self._state.write(LOGIN, session | {str(number): True, str(number - 2): None})
