"""The working folder. The studio touches nothing outside it."""

from pathlib import Path

from declarative.app import DefinitionError, Site, is_definition_name, is_within
from rubberneck.errors import UsageError


def inside(path: str | Path) -> Path:
    if not is_within(path, Path()):
        raise UsageError(f"{path} is outside the studio's folder; move it there, or use the command line")
    return Path(path)


def definition_path(name: str) -> Path:
    if not is_definition_name(Path(name)):
        raise UsageError(f"a definition's name ends in .yaml, and '{name}' does not")
    return inside(name)


def site(name: str, text: str | None = None) -> Site:
    """Load a definition that reads nothing from outside the folder, and keeps its runs in it."""
    try:
        loaded = Site(definition_path(name), text=text)
    except DefinitionError as error:
        for diagnostic in error.diagnostics:
            inside(diagnostic.file)
        raise
    for path in (*loaded.files_read(), loaded.state_dir):
        inside(path)
    return loaded


def check_outputs(loaded: Site) -> None:
    for path in loaded.files_written():
        inside(path)
