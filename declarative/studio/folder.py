"""The definitions in the working folder. The studio touches nothing outside it."""

import json
import re
from hashlib import sha256
from pathlib import Path

from declarative.definition import Definition, DefinitionError, load
from declarative.definition.diagnostics import Report, StopChecking
from declarative.definition.yaml.source import read_text
from declarative.middlewares.credentials import setting_secrets
from declarative.runs import inputs
from declarative.runs.outputs import targets
from declarative.spider.session import fresh_run_values
from rubberneck import files
from rubberneck.errors import UsageError
from rubberneck.files import naming_errors
from rubberneck.model import Secrets

_RULES = re.compile(rb"\b(?:start_urls|extends)\W?\s*:")


def inside(path: str | Path) -> Path:
    if not _is_inside(path):
        raise UsageError(f"{path} is outside the studio's folder; move it there, or use the command line")
    return Path(path)


def definition_path(name: str) -> Path:
    if Path(name).suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"a definition's name ends in .yaml, and '{name}' does not")
    return inside(name)


def definitions() -> list[Path]:
    """Those in the folder, and in the folders directly under it."""
    paths = [path for pattern in ("*.y*ml", "*/*.y*ml") for path in sorted(Path().glob(pattern))]
    own = (path for path in paths if path.is_file() and _is_inside(path))
    return [path for path in own if str(path)[0] != "." and _RULES.search(path.read_bytes().replace(b"\0", b""))]


def read(path: Path) -> dict[str, str]:
    """Its `text` with plain line ends, and a `version` that changes with it. Both are empty for a new file."""
    if not path.exists():
        return {"text": "", "version": ""}
    try:
        text = re.sub(r"\r\n?", "\n", read_text(path, report := Report(str(path))))
    except StopChecking:
        raise DefinitionError(report.diagnostics) from None
    return {"text": text, "version": sha256(text.encode()).hexdigest()}


def write(path: Path, text: str) -> None:
    """In the encoding, and with the line ends, that the file has."""
    with naming_errors(f"write {path}"), files.replacing([str(path)]) as (draft,):
        before = path.read_bytes() if path.exists() else b""
        encoding = json.detect_encoding(before)
        line_end = "\r\n" if "\r\n" in before.decode(encoding) else "\n"
        draft.write(text.replace("\n", line_end).encode(encoding))


def loaded(path: Path, text: str | None = None) -> Definition:
    """As `load`, for a definition that reads nothing from outside the folder, and keeps its runs in it."""
    try:
        definition = load(path, text=text)
    except DefinitionError as error:
        for found in error.diagnostics:
            inside(found.file)
        raise
    settings = definition.settings
    for used in (*inputs.files_read(definition, fresh_run_values()), settings.state_dir, settings.cookie_file or ""):
        inside(used)
    return definition


def check_outputs(definition: Definition) -> None:
    values, listed = fresh_run_values(), definition.components
    specs = filter(None, (listed.scheduler, listed.pipeline, listed.logger, *listed.downloader_middlewares))
    paths = [target.path for target in targets.targets_of(definition.outputs, None, values)]
    paths += [str(spec.options["path"]) for spec in specs if "path" in spec.options]
    for path in (*paths, *targets.watch_paths(definition, values), definition.settings.files_dir):
        inside(path)


def programs(definition: Definition) -> list[str]:
    downloader = definition.components.downloader
    named = (definition.python, definition.settings.chromium, downloader and downloader.options.get("chromium"))
    return [str(program) for program in named if program]


def secrets_of(definition: Definition) -> Secrets:
    return Secrets([*definition.environment.values(), *setting_secrets(definition.settings)])


def _is_inside(path: str | Path) -> bool:
    return files.real_path(str(path)).is_relative_to(files.real_path("."))
