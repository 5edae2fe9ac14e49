"""The working folder. The studio touches nothing outside it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from declarative.app import DefinitionError, Site, definition_path, is_within, read, site_inside, stand_in
from declarative.studio import passwords


@dataclass(frozen=True)
class Kept:
    """The way to a definition's runs, which is open even while it has a `mistake`.

    `home` is the folder that it is run from. `site` is only for reading its runs.
    """

    site: Site
    home: Path
    mistake: str | None


def site(name: str, text: str | None = None) -> Site:
    return site_inside(name, text, passwords.environment(name))


def kept(name: str) -> Kept:
    """A definition in a folder of its own may have been run from there, and then has its state there too."""
    path = definition_path(name)
    mistake = None
    try:
        loaded = site(name)
    except DefinitionError as error:
        mistake = str(error).partition("\n")[0]
        written = ""
        with suppress(DefinitionError):
            written = read(path).text
        loaded = site(name, stand_in(written))
    options = [Kept(loaded, Path(), mistake)]
    own_state = path.parent / loaded.state_dir
    if own_state != loaded.state_dir and own_state.is_dir() and is_within(own_state, Path()):
        options.append(Kept(loaded.as_run_from(path.parent), path.parent, mistake))
        return max(options, key=lambda option: option.site.last_start())
    return options[0]
