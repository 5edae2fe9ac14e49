"""Names for saved files. They are safe on Windows, macOS and Linux, and distinct where letter case is ignored.

A name that says less than its URL carries a digest of the URL.
"""

import mimetypes
import re
import unicodedata
from email.message import Message
from hashlib import blake2b
from pathlib import PurePath, PurePosixPath
from urllib.parse import unquote

from rubberneck.web import urls
from rubberneck.web.http import media

# In UTF-8. With the digest and an extension, a path leaves room for its folder within Windows' 260 characters.
_STEM_BYTES = 60
_FOLDERS_BYTES = 110

# `mimetypes` reads these from the system, if at all, and a file's name should be the same on every machine.
_EXTENSIONS = {
    "application/epub+zip": "epub",
    "application/gzip": "gz",
    "application/javascript": "js",
    "application/json": "json",
    "application/msword": "doc",
    "application/pdf": "pdf",
    "application/vnd.ms-excel": "xls",
    "application/vnd.ms-powerpoint": "ppt",
    "application/vnd.oasis.opendocument.spreadsheet": "ods",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/x-gzip": "gz",
    "application/x-zip-compressed": "zip",
    "application/xhtml+xml": "html",
    "audio/mp4": "m4a",
    "audio/mpeg": "mp3",
    "image/jpeg": "jpg",
    "image/pjpeg": "jpg",
    "image/svg+xml": "svg",
    "image/vnd.microsoft.icon": "ico",
    "image/x-icon": "ico",
    "text/calendar": "ics",
    "text/javascript": "js",
    "text/markdown": "md",
    "text/plain": "txt",
    "text/tab-separated-values": "tsv",
    "video/quicktime": "mov",
}
# The rest are named after their extension: image/png, audio/x-wav, application/rss+xml.
_SUBTYPE = re.compile(r"[a-z]+/(?:x-|.*\+)?([a-z][a-z0-9]{1,4})")
_EXTENSION = re.compile(r"\.(?![0-9]+\Z)((?:tar\.)?[a-z0-9]{1,5}|(?:geo|nd)json|parquet|sqlite3?)\Z", re.I | re.A)
# These name the program that made the file.
_PROGRAMS = frozenset(("ashx", "asp", "aspx", "axd", "cfm", "cgi", "do", "jsf", "jsp", "php"))
_FAMILIAR = frozenset((*_EXTENSIONS.values(), "avif", "bmp", "gif", "htm", "jpeg", "png", "tif", "tiff", "webp", "xml"))
_RESERVED = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|\Z)", re.IGNORECASE)
_DIGEST = re.compile(r"-[0-9a-f]{16}(?=(?:\.tar)?(?:\.[a-z0-9]+)?\Z)")
_PLAIN = re.compile(r"[a-z0-9_./-]*")


def file_name(url: str, content_type: str = "") -> str:
    """A readable name that no other URL has."""
    last = unquote(urls.split(url).target.partition("?")[0].rstrip("/").rpartition("/")[2])
    stem, extension = _split(last, content_type)
    return f"{_safe(stem) or 'file'}-{_digest(url)}" + (f".{extension}" if extension else "")


def mirror_path(url: str, content_type: str = "") -> PurePosixPath:
    """The host's folder, then the URL's path. Only files have an extension, so none stands in a folder's way."""
    page = urls.split(url)
    *segments, last = map(unquote, page.target.partition("?")[0].split("/")[1:])
    host = _safe(page.hostname) or "host"
    folders = _folders(segments, _FOLDERS_BYTES - len(host))
    stem, extension = _split(last, content_type)
    stem = _safe(stem) or "index"
    if not extension:
        extension = "bin" if content_type else "html"
    literal = "/".join(["", *folders, f"{stem}.{extension}"])
    if page.target != literal or not _PLAIN.fullmatch(literal) or host != page.hostname or page.userinfo:
        stem += f"~{_digest(url)}"
    if page.scheme == "http":
        host += "+http"
    if page.host != page.hostname and not page.host.endswith("]"):
        host += f"+{page.port}"
    return PurePosixPath(host, *folders, f"{stem}.{extension}")


def with_extension(path: str, content_type: str, disposition: str = "") -> str:
    """The path, with an extension if it has none: that of the name in `Content-Disposition`, else the type's.

    In a `file_name`, the server's name also overrules an extension that came from the URL.
    """
    named = _named_extension(disposition)
    if named and (digest := _DIGEST.search(path)):
        return f"{path[: digest.end()]}.{named}"
    extension = named or _extension(media.essence(content_type))
    return f"{path}.{extension}" if extension and not PurePath(path).suffix else path


def _named_extension(disposition: str) -> str:
    header = Message()
    header["Content-Disposition"] = f"attachment; {disposition}"  # some servers give only the name
    written = _EXTENSION.search(header.get_filename("").strip())
    return written[1].lower() if written and written[1].lower() not in _PROGRAMS else ""


def _extension(kind: str) -> str:
    subtype = _SUBTYPE.fullmatch(kind)
    known = _EXTENSIONS.get(kind) or (subtype and subtype[1]) or mimetypes.guess_extension(kind, strict=False)
    return known.lstrip(".") if known and kind != "application/octet-stream" else ""


def _folders(segments: list[str], room: int) -> list[str]:
    folders = []
    for segment in segments:
        folder = _safe(segment) or "_"
        if _EXTENSION.search(folder):
            folder = folder.replace(".", "_")
        room -= len(folder.encode()) + 1
        if room < 0:
            break
        folders.append(folder)
    return folders


def _split(name: str, content_type: str) -> tuple[str, str]:
    """The stem, and the extension that the file should have."""
    kind = media.essence(content_type)
    served = _extension(kind)
    if not (match := _EXTENSION.search(name)):
        return name, served
    stem = name[: match.start()]
    written = match[1].lower()
    if written in _PROGRAMS:
        return stem, served
    # `/people/jane.doe` is not a file of the kind `doe`.
    if served and written not in _FAMILIAR and (served in ("html", "pdf") or kind.startswith("image/")):
        return name, served
    return stem, written


def _safe(text: str) -> str:
    """Letters and digits of any script, with `_`, `-` and inner dots. It may be empty."""
    text = unicodedata.normalize("NFC", text[: 4 * _STEM_BYTES])
    text = "".join(char if char in "_." or unicodedata.category(char)[0] in "LMN" else "-" for char in text)
    text = re.sub(r"([.-])[.-]+", r"\1", text).lstrip(".-")
    text = text.encode()[:_STEM_BYTES].decode("utf-8", "ignore").rstrip(".-")
    return f"_{text}" if _RESERVED.match(text) else text


def _digest(url: str) -> str:
    return blake2b(urls.canonical(url).encode(), digest_size=8).hexdigest()
