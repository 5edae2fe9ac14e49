"""The command `doctor`."""

import sys

import click

from declarative.app import Gil, installed_parts
from rubberneck.version import VERSION


@click.command()
def doctor() -> None:
    """Show what is installed, and how to add what is missing."""
    installed = installed_parts()
    rows = {"Rubberneck": VERSION, "Python": f"{sys.version.split()[0]} on {sys.platform}, {sys.executable}"}
    rows["GIL"] = _gil(installed.gil)
    for extra in installed.extras:
        packages = ", ".join(f"{package} {version}" for package, version in extra.versions.items())
        rows[f"Extra {extra.name}"] = packages or f"missing. To add it: {extra.command}"
    rows["Browser"] = installed.browser or f"missing. To add one: {installed.browser_command}"
    click.echo("\n".join(f"{label:<16}{text}" for label, text in rows.items()))


def _gil(gil: Gil) -> str:
    if not gil.is_on:
        return "off, so pages are read on every core"
    if gil.switched_on_by is None:
        return "on, as in any Python that is not free-threaded"
    return f"on, switched on by {gil.switched_on_by}" + (f". To keep it off: {gil.command}" if gil.command else "")
