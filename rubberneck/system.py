"""What differs from one operating system or installer to the next."""

import errno
import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

IS_WINDOWS = sys.platform == "win32"

_DRIVE = re.compile(r"(?:\\\\\?\\)?(?:[A-Za-z]:(?=[\\/]))?")
_ILLEGAL = re.compile(r'[<>:"|?*\x01-\x1f]')
_DEVICE = re.compile(r"(?i)(?<![^\\/])(?=(?:con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:[.\\/]|$))")
_DROPPED_ENDING = re.compile(r"(?<=[^\\/. ])[. ]+(?=[\\/]|$)")


def legal_path(path: str) -> str:
    """On Windows, with `-` for each character that a name can't have, and `_` before the name of a device."""
    if not IS_WINDOWS:
        return path
    drive: str = _DRIVE.findall(path)[0]
    return drive + _DEVICE.sub("_", _DROPPED_ENDING.sub("", _ILLEGAL.sub("-", path[len(drive) :])))


def shell_word(word: str | Path) -> str:
    """Quoted for a command that the user may paste. Double quotes are what cmd and PowerShell have in common."""
    if not IS_WINDOWS:
        return shlex.quote(str(word))
    return str(word) if re.fullmatch(r"[\w\\/:.+-]+", str(word)) else f'"{word}"'


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write to standard output failed because its reader has gone."""
    return isinstance(error, ConnectionError) or (IS_WINDOWS and error.errno == errno.EINVAL)


def parallel_cores() -> int:
    """On how many cores this process can run Python at once: one, unless the GIL is off."""
    if sys.version_info >= (3, 13) and not sys._is_gil_enabled():
        return os.process_cpu_count() or 1
    return 1


def extras() -> dict[str, list[str]]:
    """The requirements of each extra that is meant for users."""
    from importlib.metadata import requires

    found: dict[str, list[str]] = {}
    for line in requires("rubberneck") or ():
        match = re.fullmatch(r"""(.+?) *; extra == ['"](.+)['"]""", line)
        if match and match[2] not in ("all", "dev", "test"):
            found.setdefault(match[2], []).append(match[1])
    return found


def install_command(extra: str) -> str:
    """It adds the extra to this very installation, whose `pip` is seldom the one on PATH."""
    if Path(sys.prefix, "pipx_metadata.json").exists():
        command = "pipx inject rubberneck"
    elif Path(sys.prefix, "uv-receipt.toml").exists():
        command = f"uv pip install --python {shell_word(sys.executable)}"
    else:
        command = f"{shell_word(sys.executable)} -m pip install"
    requirements = extras()[extra]
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        # There is no such wheel for that Python, and no marker by which the extra could say so.
        requirements = [requirement.replace("psycopg[binary]", "psycopg") for requirement in requirements]
    return " ".join([command, *map(shell_word, requirements)])
