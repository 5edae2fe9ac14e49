"""What is installed on this machine, and how to add what is missing."""

import re
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from rubberneck.errors import RubberneckError
from rubberneck.system import extras, install_command

_BROWSERS = {"win32": "winget install Google.Chrome", "darwin": "brew install --cask google-chrome"}
_AS_A_RUN_DOES = """
import sys, brotlicffi, declarative.runs.execute, python_calamine, regex, trafilatura
print(sys._is_gil_enabled())
"""


@dataclass(frozen=True)
class Extra:
    """`versions` has each of its packages, and is empty if one is missing. `command` installs them."""

    name: str
    versions: dict[str, str]
    command: str


@dataclass(frozen=True)
class Gil:
    """How a run finds it. `switched_on_by` is a module, `PYTHON_GIL`, or None if this Python can't do without it.

    `command` installs the libraries that leave it off.
    """

    is_on: bool
    switched_on_by: str | None = None
    command: str | None = None


@dataclass(frozen=True)
class Installation:
    """`browser` is the program that would render pages, if there is one. `browser_command` installs one."""

    extras: list[Extra]
    browser: str | None
    browser_command: str
    gil: Gil


def installed_parts() -> Installation:
    found = [
        Extra(name, _versions(requirements), install_command(name))
        for name, requirements in extras().items()
        if name != "threads"
    ]
    return Installation(found, _browser(), _BROWSERS.get(sys.platform, "sudo apt install chromium"), _gil())


def _gil() -> Gil:
    """Asks a new process, since Python names only the first module that switches it on."""
    if not sysconfig.get_config_var("Py_GIL_DISABLED"):
        return Gil(is_on=True)
    command = [sys.executable, "-P", "-W", "default::RuntimeWarning", "-c", _AS_A_RUN_DOES]
    child = subprocess.run(command, capture_output=True, text=True, check=True)
    if child.stdout.strip() == "False":
        return Gil(is_on=False)
    module = re.search(r"to load module '([\w.]+)'", child.stderr)
    return Gil(True, module[1], install_command("threads")) if module else Gil(True, "PYTHON_GIL")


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
