"""Where a browser is looked for. The other systems' disks are stood in for by the list of programs that they have."""

import shutil
import subprocess
import sys

import pytest

from rubberneck.downloader import find_chromium
from rubberneck.errors import RubberneckError

PLACES = [
    ("win32", r"C:\Program Files\Google\Chrome\Application\chrome.exe"),
    ("win32", r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe"),
    ("win32", r"C:\Users\me\AppData\Local\Google\Chrome\Application\chrome.exe"),
    ("win32", r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe"),
    ("win32", r"C:\Program Files\Microsoft\Edge\Application\msedge.exe"),
    ("win32", r"C:\Users\me\AppData\Local\Chromium\Application\chrome.exe"),
    ("darwin", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
    ("darwin", "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
    ("darwin", "/Applications/Chromium.app/Contents/MacOS/Chromium"),
    ("darwin", "/Users/me/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
    ("linux", "microsoft-edge"),
    ("linux", "google-chrome"),
]


@pytest.fixture
def find(monkeypatch):
    def on(system, *installed, given=None):
        with monkeypatch.context() as patch:
            patch.setenv("PROGRAMFILES", r"C:\Program Files")
            patch.setenv("PROGRAMFILES(X86)", r"C:\Program Files (x86)")
            patch.setenv("LOCALAPPDATA", r"C:\Users\me\AppData\Local")
            patch.setenv("HOME", "/Users/me")
            patch.setattr(shutil, "which", lambda name: name if name in installed else None)
            patch.setattr(sys, "platform", system)
            return find_chromium(given)

    return on


@pytest.mark.parametrize(("system", "path"), PLACES)
def test_a_browser_is_found_where_its_installer_puts_it(find, system, path):
    assert find(system, path) == path


def test_path_comes_first_and_edge_last(find):
    chrome, edge = PLACES[2][1], PLACES[3][1]
    assert find("win32", edge, chrome) == chrome and find("win32", chrome, "chromium") == "chromium"


def test_a_given_program_is_never_exchanged_for_another(find):
    with pytest.raises(RubberneckError, match="no program 'brave'"):
        find("linux", "chromium", given="brave")
    with pytest.raises(RubberneckError, match="none was found"):
        find("linux", PLACES[0][1])


def test_asking_does_not_import_playwright():
    code = "import sys; from rubberneck.downloader import find_chromium; sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
