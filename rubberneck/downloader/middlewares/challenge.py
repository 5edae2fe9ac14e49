"""The base of middlewares that get past an interstitial page."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.middlewares.cache import Fresh
from rubberneck.downloader.middlewares.redirect import first_hop, redirect_target
from rubberneck.errors import RequestError
from rubberneck.model import Mark, Request, Response
from rubberneck.model.component import Stream


@dataclass(frozen=True)
class Answering(Mark):
    """On the answer that a middleware gives to a challenge: the request to repeat afterwards."""

    middleware: str
    original: Request


@dataclass(frozen=True)
class Attempts(Mark):
    by_middleware: dict[str, int]


class ChallengeDownloaderMiddleware(DownloaderMiddleware, ABC):
    """Spots a page such as a consent form, answers it, and repeats the original request, `max_attempts` times."""

    max_attempts = 3

    def __init__(self, *, max_attempts: int = max_attempts) -> None:
        self.max_attempts = max_attempts

    @abstractmethod
    def is_challenge(self, response: Response) -> bool: ...

    @abstractmethod
    def answer(self, response: Response) -> Request | None:
        """The request that gets past the challenge, or None to simply ask again."""

    def process_output(self, request: Request, output: Stream) -> Stream:
        if request.is_prerequisite:
            yield from output
            return
        answering = Answering.of(request)
        for value in output:
            if not isinstance(value, Response):
                yield value
            elif answering and answering.middleware == type(self).__name__:
                # The answer's redirects are followed, since they may be what sets the cookie.
                yield value if redirect_target(value) else answering.original
            elif self.is_challenge(value):
                yield from self.meet(value, self.repeat(request))
            else:
                yield value

    def meet(self, response: Response, again: Request) -> Stream:
        """Give what leads to `again` being downloaded once the challenge is out of the way."""
        if (answer := self.answer(response)) is None:
            return [again]
        trail = (Answering(type(self).__name__, again), Fresh())
        public = not response.private and answer.origin != again.home
        return [answer.replace(jar=again.jar, home=again.home, referer=response.url, public_only=public, trail=trail)]

    def repeat(self, request: Request) -> Request:
        """The request as it was before any redirect. Raises RequestError when it has had its attempts."""
        name = type(self).__name__
        attempts = (Attempts.of(request) or Attempts({})).by_middleware
        if (made := attempts.get(name, 0)) >= self.max_attempts:
            raise RequestError(
                "the challenge came back",
                f"{name} answered it {made} times",
                id="challenge-came-back",
                hint="max_attempts",
            )
        return first_hop(request).with_trail(Attempts({**attempts, name: made + 1}), Fresh())
