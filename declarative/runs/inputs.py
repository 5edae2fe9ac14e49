"""What a definition reads from this machine."""

from collections.abc import Mapping
from hashlib import file_digest
from pathlib import Path

from declarative.definition import Definition
from declarative.runs.plan import Plan
from declarative.runs.storage.digests import digest
from declarative.spider.layers import Layers
from declarative.spider.session import LoginStandIns
from declarative.spider.starts import requests_of, seed_files


def files_read(definition: Definition, values: Mapping[str, str]) -> list[Path]:
    return [*filter(None, [definition.python]), *definition.bases, *_seed_files(definition, values)]


def check_inputs(definition: Definition, values: Mapping[str, str]) -> None:
    """Raise unless its environment variables are set, and each file of start URLs gives its first."""
    definition.check_environment()
    for index, start in enumerate(definition.start_urls):
        if start.from_file:
            next(requests_of(definition, index, Layers(LoginStandIns(""), values)), None)


def input_digests(plan: Plan, values: Mapping[str, str]) -> dict[str, str]:
    """A digest of each thing, besides the rules, that must stay the same through a run. By its name in a message."""
    settings = plan.settings
    inputs = {f"the setting {name}": getattr(settings, name) for name in ("locale", "timezone", "encoding")}
    inputs["the setting headers"] = settings.headers
    if plan.definition:
        # As written, so that a token from the environment may be renewed.
        inputs["the setting headers"] = plan.definition.written["settings"].get("headers")
        for path in _seed_files(plan.definition, values):
            inputs.setdefault(f"the file {path.name}", []).append(file_checksum(path))
    return {name: digest(value or None) for name, value in inputs.items()}


def file_checksum(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _seed_files(definition: Definition, values: Mapping[str, str]) -> list[Path]:
    starts = (*definition.start_urls, *definition.lookups.values())
    return [path for start in starts for path in seed_files(start, values)]
