"""A downloaded file lies beside its destination under another name, until it may take that place."""

from contextlib import suppress
from hashlib import file_digest
from pathlib import Path, PurePath

from rubberneck.errors import RequestError
from rubberneck.model import Failure, Response, Saved

# In the `meta` of an `image` field's request.
IMAGE = "_image"
# Among a response's facts: the path of a download that waits for the run's verdict.
HELD = "held"
# Likewise, for `watch`: the path at which it belongs, and a digest of its bytes.
CONTENT = "file_content"

_PREFIX = ".new-"


def result(response: Response, *, is_watched: bool) -> Saved | Failure:
    if response.saved is None:
        if response.body:
            return Failure(response, RequestError("a web page came instead of the file", id="page-instead-of-file"))
        return Failure(response, RequestError("file not saved", id="file-not-saved"))
    if (final := destination(response.saved)) != response.saved:
        response.facts[HELD] = response.saved
    if is_watched:
        with Path(response.saved).open("rb") as file:
            response.facts[CONTENT] = [final, file_digest(file, "sha256").hexdigest()]
    return Saved(path=final)


def release(held: str) -> None:
    """Put a held download in its place, unless that was done before. Raises OSError."""
    with suppress(FileNotFoundError):
        Path(held).replace(destination(held))


def beside(path: str) -> str:
    """The path at which a download waits until it may replace the file at `path`."""
    final = PurePath(path)
    return final.with_name(_PREFIX + final.name).as_posix()


def destination(saved: str) -> str:
    folder, slash, name = saved.rpartition("/")
    return folder + slash + name.removeprefix(_PREFIX)
