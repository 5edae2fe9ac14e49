"""Saves each page at a path that mirrors its URL."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path

from rubberneck.downloader.base import DownloaderMiddleware
from rubberneck.downloader.http import errors
from rubberneck.errors import UsageError
from rubberneck.files import Draft
from rubberneck.model import Request, Response
from rubberneck.model.component import Stream
from rubberneck.system import legal_path
from rubberneck.web import urls
from rubberneck.web.http import filenames


class ArchiveDownloaderMiddleware(DownloaderMiddleware):
    """It lies outside the cache, so a deleted page comes back from there. It leaves out what `rejects` is true of."""

    position = 800

    def __init__(
        self,
        *,
        path: str | Path = "pages",
        rejects: Callable[[Request, Response], bool] = lambda request, response: False,
    ) -> None:
        self._folder = Path(legal_path(str(path)))
        self._rejects = rejects

    def open(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = errors.describe(error)
            raise UsageError(f"cannot make the folder {self._folder}: {reason}; give archive another path") from error

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if isinstance(value, Response) and _is_page(request, value) and not self._rejects(request, value):
                _save(self._folder / filenames.mirror_path(_identity(request, value), value.content_type), value.body)
            yield value


def _is_page(request: Request, response: Response) -> bool:
    if not response.ok or request.is_prerequisite or request.save_to is not None or request.method == "HEAD":
        return False
    return bool(response.body) or not request.leaves_out(response.content_type)


def _identity(request: Request, response: Response) -> str:
    """The page's URL, made distinct for each form that is sent to it, and each page that a browser shows there."""
    if not (sent := request.body + request.variant.encode("utf-8", "replace")) and request.method == "GET":
        return response.url
    return urls.with_query(response.url, {request.method: blake2b(sent, digest_size=16).hexdigest()})


def _save(path: Path, body: bytes) -> None:
    try:
        if path.is_file() and path.stat().st_size == len(body) and path.read_bytes() == body:
            return
        with Draft(path) as draft:
            draft.write(body)
            draft.commit()
    except OSError as error:
        raise errors.disk_error(path, error) from error
