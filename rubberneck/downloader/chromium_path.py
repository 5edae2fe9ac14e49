"""Finds an installed browser. It lies outside `browser/`, so that asking does not import what rendering needs."""

import ntpath
import os
import shutil
import sys

from rubberneck import confinement
from rubberneck.errors import RubberneckError

_ON_PATH = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable"),
)
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    r"Chromium\Application\chrome.exe",
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
)
_MACOS_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")


def find_chromium(given: str | None = None) -> str:
    """The path of the `given` program, or else of Chromium, Chrome or Edge. Raises RubberneckError if there is none."""
    if given:
        confinement.refuse("a browser program that it names")
    for name in [given] if given else [*_ON_PATH, *_usual_places(sys.platform)]:
        if found := shutil.which(os.path.expanduser(name)):  # noqa: PTH111 (Path would drop a leading ./)
            return found
    problem = f"there is no program '{given}'" if given else "none was found on PATH or in the usual places"
    raise RubberneckError(
        f"rendering needs Chromium, Chrome or Edge, and {problem}. Install one (on Debian: apt install chromium), "
        "or give its path in the setting `chromium`."
    )


def _usual_places(system: str) -> list[str]:
    """The installers for Windows and macOS leave PATH alone."""
    if system == "win32":
        folders = [os.environ[name] for name in _WINDOWS_FOLDERS if os.environ.get(name)]
        return [ntpath.join(folder, program) for program in _WINDOWS_PROGRAMS for folder in folders]
    apps = _MACOS_APPS if system == "darwin" else ()
    return [f"{home}/Applications/{app}.app/Contents/MacOS/{app}" for app in apps for home in ("", "~")]
