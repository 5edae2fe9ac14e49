"""Downloads of `file` and `image` fields: what counts as the file, and when it replaces an earlier one."""

import filecmp
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from declarative.spider.files import IMAGE, beside, destination, release
from rubberneck.downloader import DownloaderMiddleware, errors
from rubberneck.model import Request, Response, Stream
from rubberneck.web.http import media

_BINARY = re.compile(
    r"\.(?:pdf|docx?|xlsx?|xlsm|pptx?|od[tsp]|rtf|epub|zip|[tx]?gz|tar|bz2|xz|zst|7z|rar|parquet|sqlite3?|exe|msi|dmg|apk"
    r"|iso|jar|bin|png|jpe?g|gif|webp|avif|bmp|tiff?|ico|heic|mp[34]|m4[av]|wav|ogg|flac|mov|avi|mkv|webm|woff2?|[ot]tf)",
)
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?>(?:<!--.*?-->\s*+)*)<(?:!doctype\s+html|html|head|body|title)[\s>]", re.I | re.S
)
_SNIFFED = 4096
_LARGEST_PAGE = 4 * 2**20


class FilesDownloaderMiddleware(DownloaderMiddleware):
    """Downloads beside the file. With `holds`, what would change an existing file stays there until `release`."""

    # Innermost, so that the cache knows where the body is.
    position = 960

    def __init__(self, *, holds: bool = False) -> None:
        self._holds = holds
        self._held: set[str] = set()

    def release(self) -> None:
        """Put the downloads that it has held in their places. One that can't be moved stays beside its place."""
        while self._held:
            with suppress(OSError):
                release(self._held.pop())

    def process_input(self, request: Request) -> Request:
        if request.role != "file" or request.save_to is None:
            return request
        return request.replace(save_to=beside(request.save_to))

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if request.role == "file" and isinstance(value, Response) and (saved := value.saved):
                try:
                    value = self._settled(request, value, saved)
                except OSError as error:
                    raise errors.disk_error(destination(saved), error) from error
            yield value

    def _settled(self, request: Request, response: Response, saved: str) -> Response:
        new = Path(saved)
        final = Path(destination(saved))
        if _is_wrong_page(request, response, new):
            # With its body, since it may be a login page.
            with new.open("rb") as file:
                response = response.replace(saved=None, body=file.read(_LARGEST_PAGE))
            new.unlink()
            return response
        if self._holds and final.is_file() and not filecmp.cmp(new, final, shallow=False):
            self._held.add(saved)
            return response
        new.replace(final)
        return response.replace(saved=destination(saved))


def holding_files(middlewares: Iterable[object], holder: FilesDownloaderMiddleware) -> list[object]:
    """The middlewares of a run, whose downloads wait for its verdict."""
    return [holder if isinstance(entry, FilesDownloaderMiddleware) else entry for entry in middlewares]


def _is_wrong_page(request: Request, response: Response, path: Path) -> bool:
    extension = path.suffix.lower()
    if not (request.meta.get(IMAGE) or _BINARY.fullmatch(extension)):
        return False
    with path.open("rb") as file:
        head = file.read(_SNIFFED)
    if media.essence(response.content_type) in ("text/html", "application/xhtml+xml"):
        is_drawing = b"<svg" in head and not _HTML.match(head)
        return media.kind("", head) != "binary" and b"<" in head and not is_drawing
    # Office reads HTML under these names, and many an "Export to Excel" relies on that.
    return extension not in (".xls", ".doc") and _HTML.match(head) is not None
