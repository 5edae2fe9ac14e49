"""Tries again after a passing fault."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.http.errors import BLOCKED
from rubberneck.downloader.middlewares.cache import Fresh
from rubberneck.downloader.middlewares.redirect import first_hop
from rubberneck.errors import RequestError, UsageError
from rubberneck.model import Failure, Mark, Request, Rereading, Response
from rubberneck.model.component import Stream
from rubberneck.model.signals import LONGEST_WAIT, Later, SlowDown, too_long_a_wait

_LONGEST_BACK_OFF = 60
# The widest spacing, in seconds, for a host that answers 429, and the least such limit for one that answers 503.
_WIDEST_429 = 10
_WIDEST_503 = 0.25


@dataclass(frozen=True)
class Retries(Mark):
    count: int


def is_passing(status: int) -> bool:
    return status >= 500 or status in (408, 429)


class RetryDownloaderMiddleware(DownloaderMiddleware):
    """For network errors, cut-off bodies, 408, 429 and 5xx. The wait doubles from `retry_wait`, with jitter.

    A 429, a 503 or a `blocked` page slows its whole host, too. When no tries are left, the request fails.
    """

    position = 300
    max_retries = 3
    retry_wait: float = 1

    def __init__(self, *, max_retries: int = max_retries, retry_wait: float = retry_wait) -> None:
        for name, value in (("max_retries", max_retries), ("retry_wait", retry_wait)):
            if not isinstance(value, int | float) or not value >= 0:
                raise UsageError(f"{name} must be a number, 0 or more, not {value!r}")
        self.max_retries = max_retries
        self.retry_wait = retry_wait

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if isinstance(value, Response) and is_passing(value.status):
                hint = "rate" if value.status == 429 else "retries"
                error = RequestError(f"HTTP {value.status}", id="http-status", hint=hint, transient=value.status >= 500)
                yield from self._refused(request, value, value.status, error)
            elif isinstance(value, Failure) and isinstance(value.value, Response) and _is_blocked(value.exception):
                # A redirect may have led to the refusal, and would again from the cache.
                anew = first_hop(request).with_trail(Retries(_retries(request)), Fresh())
                yield from self._refused(anew, value.value, 503, value.exception)
            elif isinstance(value, Failure) and _is_transient(value.exception):
                yield self._again(request, self._back_off(request)) or value
            else:
                yield value

    def _refused(self, request: Request, response: Response, status: int, error: BaseException) -> Stream:
        asked = _retry_after(response)
        wait = self._back_off(request)
        if status == 429:
            yield SlowDown(pause=wait if asked is None else asked, ceiling=_WIDEST_429)
        elif status == 503:
            yield SlowDown(pause=asked or 0, ceiling=max(_WIDEST_503, self.retry_wait))
        if asked and asked > LONGEST_WAIT:
            yield Failure(response, too_long_a_wait(asked))
            return
        yield self._again(request, max(wait, asked or 0)) or Failure(response, error)

    def _again(self, request: Request, seconds: float) -> Later | None:
        tries = _retries(request)
        if tries >= self.max_retries or Rereading.of(request):
            return None
        return Later(request=request.with_trail(Retries(tries + 1)), seconds=seconds)

    def _back_off(self, request: Request) -> float:
        doubled: float = self.retry_wait * 2 ** min(_retries(request), 20)
        return min(min(doubled, max(_LONGEST_BACK_OFF, self.retry_wait)) * random.uniform(0.8, 1.2), LONGEST_WAIT)


def _retries(request: Request) -> int:
    return (Retries.of(request) or Retries(0)).count


def _is_blocked(error: BaseException) -> bool:
    return isinstance(error, RequestError) and error.id == BLOCKED


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, RequestError):
        return error.transient
    # What a user's own downloader raises for the network. The errors of `requests` are among these.
    return isinstance(error, OSError)


def _retry_after(response: Response) -> float | None:
    """Seconds from now. A date is read against the server's own clock."""
    text = response.headers.get("retry-after", "").strip()
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return min(float(text), 1e9)
    if (then := _moment(text)) is None:
        return None
    return max(0, then - (_moment(response.headers.get("date", "")) or time.time()))


def _moment(text: str) -> float | None:
    from calendar import timegm
    from email.utils import parsedate_tz

    with suppress(ValueError, OverflowError, IndexError):
        if parts := parsedate_tz(text):
            return timegm(parts[:6]) - (parts[9] or 0)
    return None
