"""Obeys robots.txt, by RFC 9309."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rubberneck import confinement
from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.http import errors
from rubberneck.downloader.middlewares.redirect import BAD_TARGET, TOO_MANY
from rubberneck.errors import RequestError, as_request_error
from rubberneck.model import Failure, Mark, Note, Request, Response
from rubberneck.model.component import Context, Stream
from rubberneck.model.signals import LONGEST_WAIT, Later, Pace, WaitFor
from rubberneck.version import USER_AGENT
from rubberneck.web import urls
from rubberneck.web.http.robots import MAX_BYTES, Robots

_KEY = "rules"


@dataclass(frozen=True)
class RobotsOf(Mark):
    """Marks the request for an origin's robots.txt, wherever it is redirected."""

    origin: str


class RobotsDownloaderMiddleware(DownloaderMiddleware):
    """After a 4xx all is allowed. After a 5xx or a network error, the origin's requests fail.

    URLs in `exempt` are always allowed, whatever their query. A login page is one.
    """

    position = 200
    is_guard = True

    def __init__(self, *, user_agent: str = USER_AGENT, exempt: Iterable[str] = ()) -> None:
        if isinstance(exempt, str):
            exempt = [exempt]
        if confinement.current:
            # Or an agent could go by another crawler's rules, or call any page its login.
            user_agent = USER_AGENT
            exempt = ()
        self._exempt = {url.partition("?")[0] for url in exempt}
        self._rules = lru_cache(maxsize=1024)(lambda text: Robots(text.encode("latin-1"), user_agent))

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_output(self, request: Request, output: Stream) -> Stream:
        if asked := RobotsOf.of(request):
            return self._learn(asked.origin, output)
        if (request.is_prerequisite and not confinement.current) or not (origin := request.origin):
            return output
        section = f"robots {origin}"
        known = self._state.read(section).get(_KEY)
        if known is None:
            prerequisite = Request(
                f"{origin}/robots.txt",
                jar=request.jar,
                home=request.home,
                role="index",
                public_only=request.public_only,
                is_prerequisite=True,
                trail=(RobotsOf(origin),),
            )
            return [WaitFor(request=request, section=section, key=_KEY, prerequisite=prerequisite, name="robots")]
        if isinstance(known, dict):
            return [Failure(request, RequestError(**known))]
        if not known or self._rules(known).allows(request.url) or request.url.partition("?")[0] in self._exempt:
            return output
        return [
            Note(
                kind="skipped", id="robots-forbidden", reason="forbidden by robots.txt", url=request.url, hint="robots"
            )
        ]

    def _learn(self, origin: str, output: Stream) -> Stream:
        """The state gets the file's text, or the error that the origin's requests fail with."""
        answer = None
        goes_on = False
        for value in output:
            if isinstance(value, Response | Failure):
                answer = value
            else:
                goes_on |= isinstance(value, Request | Later | WaitFor)
                yield value
        if answer is None and goes_on:
            return
        known: str | RequestError = ""
        if answer is None or _is_unknown_url(answer):
            reason = "the downloader or a middleware has no answer for robots.txt, so all is allowed"
            yield Note(kind="notice", id="robots-unanswered", reason=reason, url=f"{origin}/robots.txt", hint="robots")
        else:
            known = _text_or_error(answer)
        if isinstance(known, str) and (delay := self._rules(known).delay):
            if delay > LONGEST_WAIT:
                detail = f"{delay:.0f} s; the longest is {LONGEST_WAIT} s"
                known = RequestError("Crawl-delay is too long", detail, id="crawl-delay-too-long", hint="robots")
            else:
                yield Pace(host=urls.split(origin).host, seconds=delay)
        self._state.write(f"robots {origin}", {_KEY: known if isinstance(known, str) else _as_json(known)})


def _is_unknown_url(answer: Response | Failure) -> bool:
    """Whether a user's code, such as a downloader with a table of pages, has tripped over the URL."""
    error = answer.exception if isinstance(answer, Failure) else None
    return isinstance(error, LookupError | ValueError | AssertionError) and not isinstance(error, OSError)


def _text_or_error(value: Response | Failure) -> str | RequestError:
    response = value if isinstance(value, Response) else value.value
    if isinstance(response, Response) and response.status >= 500:
        reason = f"robots.txt answered HTTP {response.status}"
        return RequestError(reason, "so nothing may be fetched from this host", id="robots-failed", hint="robots")
    if isinstance(response, Response):
        return response.body[: MAX_BYTES + 1].decode("latin-1") if response.ok else ""
    assert isinstance(value, Failure)
    error = as_request_error(value.exception)
    if error.id in (TOO_MANY, BAD_TARGET, errors.NOT_CACHED):
        return ""
    detail = f"{error.detail} (while reading robots.txt)".strip()
    return RequestError(error.reason, detail, id=error.id, hint=error.hint)


def _as_json(error: RequestError) -> dict[str, str]:
    return {"id": error.id, "reason": error.reason, "detail": error.detail, "hint": error.hint}
