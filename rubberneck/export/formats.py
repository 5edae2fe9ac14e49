"""Picks an output's format from its name, and checks, writes or removes it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Protocol, cast

from rubberneck.errors import OutputError, UsageError
from rubberneck.export import files
from rubberneck.export.dataset import Dataset, Written
from rubberneck.export.notes import Notes

STANDARD_OUTPUT = "-"
# Ends the URL of a server's partial output.
PARTIAL_TABLES = "#partial"

# An extension or URL scheme, and the module of this package that writes it.
_FORMATS = {
    ".jsonl": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".xlsx": "excel",
    ".parquet": "parquet",
    ".db": "sqlite",
    ".sqlite": "sqlite",
    "postgresql://": "postgres",
    "postgres://": "postgres",
    STANDARD_OUTPUT: "stdout",
}
_DATABASES = ("sqlite", "postgres")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


class Format(Protocol):
    """A format's module. It raises `OSError` or `OutputError` with the cause alone; the target is named here."""

    def prepare(self, target: str, tables: Mapping[str, Sequence[str]], append: bool) -> None:
        """Raise if `write` is bound to fail."""

    def write(self, target: str, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
        """Write all or nothing, and give the paths written."""

    def remove(self, target: str, tables: Collection[str]) -> None:
        """Undo `write`, if it took place."""


def check_target(target: str, append: bool = False, also: str = "") -> None:
    """Refuse a target that can never be written, without I/O. `also` is an ending that the caller writes itself."""
    if _module_name(target, also) not in _DATABASES and append:
        raise UsageError(
            f"cannot append to '{shown(target)}': only a database (.db, .sqlite or postgresql://) keeps earlier runs"
        )


def is_database(target: str) -> bool:
    return _FORMATS.get(_key(target)) in _DATABASES


def is_json(target: str) -> bool:
    return _module_name(target) in ("json", "jsonl", "stdout")


def is_server(target: str) -> bool:
    return _SCHEME.match(target) is not None


def may_exist(target: str, tables: Collection[str]) -> bool:
    """A server is not asked."""
    paths = (target, *files.paths_by_type(target, tables, Notes()).values())
    return is_server(target) or any(files.real_path(path).exists() for path in paths)


def prepare(target: str, tables: Mapping[str, Sequence[str]], append: bool = False) -> None:
    """Find out before the crawl whether tables with these columns can be written. Makes missing folders."""
    check_target(target, append)
    with naming_errors(f"write {shown(target)}"):
        _format(target).prepare(target, tables, append)


def write(target: str, dataset: Dataset, append: bool = False) -> Written:
    """Write the whole dataset, or raise `OutputError` and leave the earlier output as it was."""
    check_target(target, append)
    notes = Notes()
    with naming_errors(f"write {shown(target)}"):
        paths = _format(target).write(target, dataset, append, notes)
    return Written([shown(path) for path in paths], [f"{shown(target)}: {note}" for note in notes])


def partial_target(target: str) -> str | None:
    """Where an unhealthy run goes instead: out.partial.csv for out.csv, and tables NAME_partial on a server."""
    if target == STANDARD_OUTPUT:
        return None
    if is_server(target):
        return target + PARTIAL_TABLES
    stem, _, extension = target.rpartition(".")
    return f"{stem}.partial.{extension}"


def discard(target: str, tables: Collection[str]) -> None:
    """Remove the partial output that belongs to `target`, if there is one. `target` itself is left alone."""
    if partial := partial_target(target):
        with naming_errors(f"remove {shown(partial)}"):
            _format(partial).remove(partial, tables)


def shown(target: str) -> str:
    """The target without its password."""
    if not (scheme := _SCHEME.match(target)):
        return target
    rest = re.sub(r"(?i)([?&](?:ssl)?password=)[^&]*", r"\1***", target[scheme.end() :])
    # The last @, because people forget to encode the one in a password.
    user, at, place = rest.rpartition("@")
    return scheme[0] + user.partition(":")[0] + at + place


def _key(target: str) -> str:
    scheme = _SCHEME.match(target)
    return scheme[0] if scheme else target[max(target.rfind("."), 0) :].lower()


def _module_name(target: str, also: str = "") -> str:
    known = {also: ""} | _FORMATS if also else _FORMATS
    if (key := _key(target)) not in known:
        raise UsageError(f"unknown output format for '{shown(target)}'; choose from: {', '.join(known)}")
    if "\0" in target:
        raise UsageError(f"the output {shown(target)!r} has a NUL character in its name")
    return known[key]


@contextmanager
def naming_errors(attempt: str) -> Iterator[None]:
    """Turns a bare cause into "cannot ATTEMPT: cause". The system's own message would name a temporary file."""
    try:
        yield
    except (OSError, OutputError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise OutputError(f"cannot {attempt}: {cause}") from error


def _format(target: str) -> Format:
    return cast(Format, import_module(f"rubberneck.export.{_module_name(target)}"))
