"""`blocked`: a page that is a refusal, whatever its status says."""

from collections.abc import Mapping
from typing import Any

from declarative.extract import describe
from declarative.spider.reader import Reader
from declarative.spider.session import RUN
from rubberneck.downloader import DownloaderMiddleware, errors
from rubberneck.errors import RequestError
from rubberneck.model import Context, Failure, Request, Response, Stream, parsing


class BlockedDownloaderMiddleware(DownloaderMiddleware):
    # Just inside `retry`, so that cookies, redirects and the login have had their turn at the page.
    position = 310

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def bind(self, context: Context) -> None:
        self._state = context.state

    def is_blocked(self, request: Request, response: Response) -> bool:
        return refusal(self._reader, request, response, self._state.read(RUN)) is not None

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            error = None
            if isinstance(value, Response):
                error = refusal(self._reader, request, value, self._state.read(RUN))
            yield Failure(value, error) if error else value


def refusal(reader: Reader, request: Request, response: Response, values: Mapping[str, Any]) -> RequestError | None:
    """The error for a page that is `blocked`. A status other than a success or 403 says more than that can."""
    if request.is_prerequisite or request.role not in ("page", "detail") or not (response.ok or response.status == 403):
        return None
    if (test := reader.page_type(request.meta.get("page")).blocked) is None:
        return None
    with parsing(response):
        is_blocked = reader.finds(test, request, response, values)
    if not is_blocked:
        return None
    return errors.error_for(errors.BLOCKED, f"'{describe(test.selection)}' found something")
