"""What is installed on this machine, and how to add what is missing."""

import re
import sys
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from rubberneck.errors import RubberneckError
from rubberneck.system import extras, install_command

_BROWSERS = {"win32": "winget install Google.Chrome", "darwin": "brew install --cask google-chrome"}


@dataclass(frozen=True)
class Extra:
    """`versions` has each of its packages, and is empty if one is missing. `command` installs them."""

    name: str
    versions: dict[str, str]
    command: str


@dataclass(frozen=True)
class Installation:
    """`browser` is the program that would render pages, if there is one. `browser_command` installs one."""

    extras: list[Extra]
    browser: str | None
    browser_command: str


def installed_parts() -> Installation:
    found = [Extra(name, _versions(requirements), install_command(name)) for name, requirements in extras().items()]
    return Installation(found, _browser(), _BROWSERS.get(sys.platform, "sudo apt install chromium"))


def _versions(requirements: list[str]) -> dict[str, str]:
    packages = [re.split(r"[^\w-]", requirement)[0] for requirement in requirements]
    try:
        return {package: version(package) for package in packages}
    except PackageNotFoundError:
        return {}


def _browser() -> str | None:
    from rubberneck.downloader import find_chromium

    try:
        return find_chromium(None)
    except RubberneckError:
        return None
