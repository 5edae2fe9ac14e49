"""The base of middlewares that get past an interstitial page."""

from abc import ABC, abstractmethod

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.middlewares.redirect import first_hop, redirect_target
from rubberneck.errors import RequestError
from rubberneck.model import Request, Response
from rubberneck.model.component import Stream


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
        if "errand" in request.trail:
            yield from output
            return
        owner, original = request.trail.get("answering", (None, None))
        for value in output:
            if not isinstance(value, Response):
                yield value
            elif owner == type(self).__name__:
                # The answer's redirects are followed, since they may be what sets the cookie.
                yield value if redirect_target(value) else Request.from_json(original)
            elif self.is_challenge(value):
                yield from self.meet(value, self.repeat(request))
            else:
                yield value

    def meet(self, response: Response, again: Request) -> Stream:
        """Give what leads to `again` being downloaded once the challenge is out of the way."""
        if (answer := self.answer(response)) is None:
            return [again]
        trail = {"answering": (type(self).__name__, again.to_json()), "fresh": True}
        public = not response.private and answer.origin != again.home
        return [answer.replace(jar=again.jar, home=again.home, referer=response.url, public_only=public, trail=trail)]

    def repeat(self, request: Request) -> Request:
        """The request as it was before any redirect. Raises RequestError when it has had its attempts."""
        name, attempts = type(self).__name__, request.trail.get("challenges", {})
        if (made := attempts.get(name, 0)) >= self.max_attempts:
            raise RequestError("the challenge came back", f"{name} answered it {made} times", hint="max_attempts")
        return first_hop(request).with_trail(challenges={**attempts, name: made + 1}, fresh=True)
