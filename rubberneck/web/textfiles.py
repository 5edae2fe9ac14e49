"""A file that a user saved, as text."""

from functools import partial
from io import TextIOWrapper
from typing import BinaryIO

# What editors and spreadsheets save, with Python's codec for each. Given more to choose from, the detector takes a
# short Western file for another code page, and `£5` becomes `Ł5`.
_CODECS = {
    "UTF-8": "utf-8",
    "UTF-8-SIG": "utf-8-sig",
    "UTF-16LE": "utf-16",
    "UTF-16BE": "utf-16",
    "windows-1252": "windows-1252",
}
_CHUNK_BYTES = 2**16


def open_text(file: BinaryIO) -> TextIOWrapper:
    """The file without its BOM, and with its line ends as they are. Reading what is not text raises UnicodeError."""
    from turbohtml.detect import Detection, EncodingDetector

    detector = EncodingDetector(Detection(allowed=frozenset(_CODECS)))
    for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
        detector.feed(chunk)
    file.seek(0)
    return TextIOWrapper(file, _CODECS[detector.close().encoding or "UTF-8"], newline="")
