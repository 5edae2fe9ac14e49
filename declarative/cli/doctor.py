"""The command `doctor`."""

import re
import sys
from importlib.metadata import PackageNotFoundError, version

import click

from rubberneck.errors import RubberneckError
from rubberneck.system import extras, install_command
from rubberneck.version import VERSION

_BROWSERS = {"win32": "winget install Google.Chrome", "darwin": "brew install --cask google-chrome"}


@click.command()
def doctor() -> None:
    """Show what is installed, and how to add what is missing."""
    rows = {"Rubberneck": VERSION, "Python": f"{sys.version.split()[0]} on {sys.platform}, {sys.executable}"}
    rows |= {f"Extra {name}": _extra(name, requirements) for name, requirements in extras().items()}
    rows["Browser"] = _browser()
    click.echo("\n".join(f"{label:<16}{text}" for label, text in rows.items()))


def _extra(name: str, requirements: list[str]) -> str:
    packages = [re.split(r"[^\w-]", requirement)[0] for requirement in requirements]
    try:
        return ", ".join(f"{package} {version(package)}" for package in packages)
    except PackageNotFoundError:
        return f"missing. To add it: {install_command(name)}"


def _browser() -> str:
    from rubberneck.downloader import find_chromium

    try:
        return find_chromium(None)
    except RubberneckError:
        return f"missing. To add one: {_BROWSERS.get(sys.platform, 'sudo apt install chromium')}"
