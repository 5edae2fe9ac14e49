"""Definitions as files: finding, checking, reading and saving them. None of it needs the engine."""

import json
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from hashlib import sha256
from pathlib import Path

from declarative import definition
from declarative.definition import DefinitionError, Diagnostic, read_settings
from declarative.definition.diagnostics import Report, StopChecking
from declarative.definition.yaml.source import read_text
from declarative.definition.yaml.writing import inline
from rubberneck import files
from rubberneck.errors import OutputError

_SUFFIXES = (".yaml", ".yml")
# Any one of them may have a typo.
_RULES = re.compile(rb"\b(?:start_urls|extends)\W?\s*:|\bpages\W?\s*:[^\0]{0,2000}?\b(?:fields|each|follow)\W?\s*:")
_VALUE = r"""["']?:[ \t]+["']?([^\s"',}#$][^\n"',}#$]*)"""
_LINE_END = re.compile(r"(\r\n|\r|\n)")


class ChangedOnDisk(OutputError):
    """The file is no longer the version that was read, so it was left alone."""


@dataclass(frozen=True)
class SavedText:
    """A file's `text` with plain line ends, and a `version` that changes with it. Both are empty for a new file."""

    text: str = ""
    version: str = ""


def check(
    path: Path,
    *,
    vars: Mapping[str, str] | None = None,
    overrides: Mapping[str, str] | None = None,
    text: str | None = None,
) -> list[Diagnostic]:
    """List every error and warning, without the network. It takes what `Site` takes, which needs a valid definition."""
    return definition.check(path, vars=vars, overrides=overrides, text=text)


def read_seconds(text: str) -> float:
    """Read a length of time as the settings write one, such as `30s` or `7d`."""
    return read_settings({"timeout": text}).timeout


def is_definition_name(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def is_within(path: str | Path, folder: Path) -> bool:
    """Tell whether a path leads into the folder, once its links are followed."""
    return files.real_path(path).is_relative_to(files.real_path(folder))


def yaml_files(folder: Path) -> list[Path]:
    """List those in the folder and in the folders directly under it, but none that is hidden."""
    name = "[!.]*.[yY]*[lL]"
    found = (*sorted(folder.glob(name)), *sorted(folder.glob(f"[!.]*/{name}")))
    return [path for path in found if is_definition_name(path)]


def find_definitions(folder: Path, *, follows_links: bool = False) -> list[Path]:
    """List the `yaml_files` that are definitions, also with mistakes. If it `follows_links`, they may lie elsewhere."""
    return [path for path in yaml_files(folder) if (follows_links or is_within(path, folder)) and _may_be_ours(path)]


def _may_be_ours(path: Path) -> bool:
    """One that can't be read is listed, so that someone hears of it."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return False
        # Without its NULs, UTF-16 reads as ASCII.
        return bool(_RULES.search(path.read_bytes().replace(b"\0", b"")))
    except OSError:
        return True


def read(path: Path) -> SavedText:
    if not path.exists():
        return SavedText()
    report = Report(str(path))
    try:
        text = re.sub(r"\r\n?", "\n", read_text(path, report))
    except StopChecking:
        raise DefinitionError(report.diagnostics) from None
    return SavedText(text, sha256(text.encode()).hexdigest())


def stand_in(text: str) -> str:
    """For a text with mistakes, give one without that has the same runs and secrets, and reads nothing."""
    keys: dict[str, object] = {"start_urls": ["http://localhost/"], "pages": {"page": {}}}
    if name := re.search(rf"""^["']?name{_VALUE}""", text, re.MULTILINE):
        keys["name"] = name[1].strip()
    if folder := re.search(rf"^[^#\n]*\bstate_dir{_VALUE}", text, re.MULTILINE):
        keys["settings"] = {"state_dir": folder[1].strip()}
    variables = sorted(set(re.findall(r"\$\{env\.[A-Za-z_]\w*\}", text)))
    return inline(keys | {"vars": {f"secret_{number}": variable for number, variable in enumerate(variables)}})


def save(path: Path, text: str, *, version: str | None = None) -> None:
    """Write the text in the encoding that the file has. Each line keeps its ending.

    With a `version`, a file that is there and has another is not replaced. So the empty one replaces none.
    """
    if version is not None and read(path).version not in (version, ""):
        raise ChangedOnDisk(f"{path} has changed on disk since it was read, so it was left alone")
    with files.naming_errors(f"write {path}"), files.replacing([path]) as (draft,):
        before = path.read_bytes() if path.exists() else b""
        encoding = json.detect_encoding(before)
        draft.write(_with_line_ends(text, before.decode(encoding, "replace")).encode(encoding))


def _with_line_ends(text: str, earlier: str) -> str:
    """A changed line ends as the one that it replaces, and a new one as the line above it."""
    parts = _LINE_END.split(earlier)
    old_lines, old_ends = parts[:-1:2], parts[1::2]
    if len(set(old_ends)) < 2:
        return text.replace("\n", old_ends[0] if old_ends else "\n")
    *lines, last = text.split("\n")
    ends = []
    for _, old_start, old_end, start, end in SequenceMatcher(None, old_lines, lines).get_opcodes():
        ends += [old_ends[max(min(old_start + offset, old_end - 1), 0)] for offset in range(end - start)]
    return "".join(line + end for line, end in zip(lines, ends, strict=True)) + last
