"""The working folder, for the front ends that touch nothing outside it."""

from collections.abc import Mapping
from pathlib import Path

from declarative.app.definitions import is_definition_name, is_within
from declarative.app.site import Site
from declarative.definition import DefinitionError
from rubberneck.errors import UsageError


def inside(path: str | Path) -> Path:
    if not is_within(path, Path()):
        raise UsageError(f"{path} is outside the working folder; move it there, or use the command line")
    return Path(path)


def definition_path(name: str) -> Path:
    if not is_definition_name(Path(name)):
        raise UsageError(f"a definition's name ends in .yaml, and '{name}' does not")
    return inside(name)


def site_inside(name: str, text: str | None = None, environment: Mapping[str, str] | None = None) -> Site:
    """Load a definition that reads nothing from outside the folder, and keeps its runs in it."""
    try:
        loaded = Site(definition_path(name), text=text, environment=environment)
    except DefinitionError as error:
        for diagnostic in error.diagnostics:
            inside(diagnostic.file)
        raise
    for path in (*loaded.files_read(), loaded.state_dir):
        inside(path)
    return loaded


def check_outputs(loaded: Site, home: Path = Path()) -> None:
    """Raise unless a run from `home` would write only in the folder."""
    for path in loaded.files_written():
        inside(home / path)
