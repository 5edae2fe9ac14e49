"""The passwords that have been typed. Each is only in memory, and only for its own definition."""

from pathlib import Path

from declarative.app import PASSWORD_VARIABLE, Site
from declarative.studio.trust import Question

_TYPED: dict[Path, str] = {}


def remember(file: str, password: str) -> None:
    """An empty one is forgotten."""
    _TYPED[Path(file).absolute()] = password


def environment(file: str) -> dict[str, str]:
    password = _TYPED.get(Path(file).absolute())
    return {PASSWORD_VARIABLE: password} if password else {}


def ask_if_needed(site: Site) -> None:
    if site.rules.environment.get(PASSWORD_VARIABLE, "") is None:
        raise Question(
            f"{site.path} logs in to {site.address}. The password is kept until the studio ends.", "password"
        )
