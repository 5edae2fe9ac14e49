"""A definition's file as text."""

import json
from pathlib import Path

from declarative.definition.diagnostics import Report, StopChecking, split_lines
from rubberneck import confinement
from rubberneck.registry import suggest

MAX_BYTES = 2**20
_SAVE = "save the file as UTF-8: most editors offer that under Save As"


def read_text(path: Path, report: Report) -> str:
    """The text without its BOM, with line ends as they are."""
    confinement.check_read(path)
    if path.suffix == ".py":
        hint = "a definition is a .yaml file; a Python spider only works with run"
        raise report.fatal(0, 0, "unreadable-file", "this is Python, not a definition", hint)
    try:
        if path.is_dir():
            raise report.fatal(0, 0, "unreadable-file", "this is a folder, not a definition", _definitions_in(path))
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise report.fatal(0, 0, "unreadable-file", "there is no such file", _look_alike(path)) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        hint = "check the file's name and its permissions"
        raise report.fatal(0, 0, "unreadable-file", f"the file cannot be read: {cause}", hint) from None
    if len(data) > MAX_BYTES:
        raise too_large(report)
    return _decode(data, report)


def too_large(report: Report) -> StopChecking:
    message = f"the definition is too large: the limit is {MAX_BYTES >> 20} MB"
    return report.fatal(0, 0, "limit", message, "keep a long list of URLs in a file of its own, under from_file")


def _decode(data: bytes, report: Report) -> str:
    if data.startswith((b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise report.fatal(0, 0, "encoding", "this is a document or an archive, not plain text", _SAVE)
    encoding = json.detect_encoding(data)  # YAML has the same rule
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        report.lines = split_lines(data.decode(encoding, "replace").lstrip("\ufeff"))
        before = split_lines(error.object[: error.start].decode(encoding, "replace").lstrip("\ufeff"))
        message = f"the file is not in {encoding.upper().removesuffix('-SIG')}, so this character cannot be read"
        raise report.fatal(len(before) - 1, len(before[-1]), "encoding", message, _SAVE) from None


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(str(path) for path in folder.glob("*.y*ml*"))
    except OSError:
        return []


def _definitions_in(folder: Path) -> str:
    names = _names_in(folder)
    return f"name a file, such as {names[0]}" if names else "name a .yaml file"


def _look_alike(path: Path) -> str:
    names = _names_in(path.parent)
    return suggest(str(path), names) if names else "check the name, and which folder you are in"
