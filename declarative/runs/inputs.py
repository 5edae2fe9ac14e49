"""What a definition reads from this machine."""

from collections.abc import Mapping
from hashlib import file_digest
from pathlib import Path

from declarative.definition import Definition, walk
from declarative.definition.template import Template, placeholders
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
    # With a salt, since these have passwords.
    salt = values["run.started_at"]
    inputs["the setting auth"] = [salt, settings.auth]
    if plan.definition:
        login = plan.definition.login
        starts = (*plan.definition.start_urls, *plan.definition.lookups.values())
        addresses = [[start.request.url, start.request.query] for start in starts]
        inputs["the login"] = [salt, _from_environment(plan.definition, login and [login.request, login.steps])]
        inputs["a start URL"] = [salt, _from_environment(plan.definition, addresses)]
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


def _from_environment(definition: Definition, part: object) -> list[str | None]:
    """The values that a part of the definition takes from the environment. The rest of it counts among the rules."""
    used = {name for template in walk(part, Template) for name in placeholders(template.text)}
    return [value for name, value in sorted(definition.environment.items()) if f"env.{name}" in used]


def _seed_files(definition: Definition, values: Mapping[str, str]) -> list[Path]:
    starts = (*definition.start_urls, *definition.lookups.values())
    return [path for start in starts for path in seed_files(start, values)]
