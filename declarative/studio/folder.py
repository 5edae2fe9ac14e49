"""The working folder. The studio touches nothing outside it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from declarative.app import DefinitionError, ListedRun, Site, is_definition_name, is_within, read, stand_in
from declarative.studio import passwords
from rubberneck.errors import UsageError


@dataclass(frozen=True)
class Kept:
    """The way to a definition's runs, which is open even while it has a `mistake`.

    `home` is the folder that it is run from. `site` is only for reading its runs.
    """

    site: Site
    home: Path
    mistake: str | None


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
        loaded = Site(definition_path(name), text=text, environment=passwords.environment(name))
    except DefinitionError as error:
        for diagnostic in error.diagnostics:
            inside(diagnostic.file)
        raise
    for path in (*loaded.files_read(), loaded.state_dir):
        inside(path)
    return loaded


def kept(name: str) -> Kept:
    """A definition in a folder of its own may have been run from there, and then has its state there too."""
    path = definition_path(name)
    text = mistake = None
    try:
        loaded = site(name)
    except DefinitionError as error:
        mistake = str(error).partition("\n")[0]
        written = ""
        with suppress(DefinitionError):
            written = read(path).text
        text = stand_in(written)
        loaded = site(name, text)
    options = [Kept(loaded, Path(), mistake)]
    own_state = path.parent / loaded.state_dir
    if own_state != loaded.state_dir and own_state.is_dir() and is_within(own_state, Path()):
        there = Site(path, text=text, overrides={"state_dir": str(own_state)}, environment=passwords.environment(name))
        options.append(Kept(there, path.parent, mistake))
        return max(options, key=_last_start)
    return options[0]


def check_outputs(loaded: Site, home: Path) -> None:
    for path in loaded.files_written():
        inside(home / path)


def _last_start(option: Kept) -> float:
    return max((run.started_at.timestamp() for run in option.site.runs() if isinstance(run, ListedRun)), default=0)
