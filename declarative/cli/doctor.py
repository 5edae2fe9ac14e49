"""The command `doctor`."""

import sys

import click

from declarative.app import installed_parts
from rubberneck.version import VERSION


@click.command()
def doctor() -> None:
    """Show what is installed, and how to add what is missing."""
    installed = installed_parts()
    rows = {"Rubberneck": VERSION, "Python": f"{sys.version.split()[0]} on {sys.platform}, {sys.executable}"}
    for extra in installed.extras:
        packages = ", ".join(f"{package} {version}" for package, version in extra.versions.items())
        rows[f"Extra {extra.name}"] = packages or f"missing. To add it: {extra.command}"
    rows["Browser"] = installed.browser or f"missing. To add one: {installed.browser_command}"
    click.echo("\n".join(f"{label:<16}{text}" for label, text in rows.items()))
