"""The keys at the top of a definition, and the schema of the whole."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from declarative.definition.diagnostics import Diagnostic
from declarative.definition.model.components import COMPONENTS, Components
from declarative.definition.model.declaration import declared, key
from declarative.definition.model.expect import EXPECT, Expect
from declarative.definition.model.fields import FIELD, Field
from declarative.definition.model.incremental import INCREMENTAL, Incremental
from declarative.definition.model.login import LOGIN, Login
from declarative.definition.model.outputs import OUTPUTS, Output
from declarative.definition.model.pages import PAGES, PageType
from declarative.definition.model.schedule import Schedule
from declarative.definition.model.settings import SETTINGS, Settings
from declarative.definition.model.starts import LOOKUPS, STARTS, Start
from declarative.definition.model.value_types import ANYTHING, NAMED, TEXT, Schema, described, keys, names_to, optional
from declarative.definition.model.watch import WATCH, Watch
from rubberneck.errors import UsageError

_VARS = optional(names_to(ANYTHING, "{site: https://example.org}"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    path: Path
    name: str = key("", TEXT, "The site's name, which outputs and runs are named after. Default: the file's.")
    description: str = key("", optional(TEXT), "A note for whoever reads the definition.")
    version: int = key(1, {"title": "1", "type": "integer", "const": 1}, "The version of the language: 1.")
    extends: str | None = key(None, TEXT, "Another definition to start from, relative to this one.")
    vars: Mapping[str, Any] = key({}, _VARS, "Values for ${placeholders}. --var NAME=VALUE overrides one.")
    lookups: Mapping[str, Start] = key({}, LOOKUPS, "Tables for the transform lookup, from a file or from pages.")
    start_urls: tuple[Start, ...] = key((), STARTS, "Where the crawl begins.")
    pages: Mapping[str, PageType] = key({}, PAGES, "The page types, by name. The first reads the start URLs.")
    blocked: Field | None = key(None, FIELD, "The blocked of each HTML page type that has none of its own.")
    login: Login | None = key(None, LOGIN, "How to log in before the crawl.")
    settings: Settings = key(Settings(), optional(SETTINGS), "Speed, limits and more. --set KEY=VALUE overrides one.")
    components: Components = key(Components(), COMPONENTS, "Parts of the engine to exchange or add.")
    outputs: tuple[Output, ...] = key((), OUTPUTS, "Where the items go. Default: NAME.jsonl.", name="output")
    expect: Expect = key(Expect(), EXPECT, "What a healthy run looks like.")
    watch: Watch | None = key(None, WATCH, "Report what is new, changed or gone since the earlier runs.")
    incremental: Incremental | None = key(
        None, INCREMENTAL, "Fetch only what is new, and keep the items that are known."
    )
    schedule: Schedule | None = key(
        None, optional(TEXT), "When serve runs it: a time such as 6h, or a cron expression such as '30 6 * * *'."
    )
    python: Path | None = key(None, TEXT, "A Python file with hooks and components, relative to the definition.")
    # The rules and the settings (with those of `--set`) as plain values, with their placeholders unfilled.
    written: Mapping[str, Any] = field(default_factory=dict)
    # A hash of the keys that say what to fetch and read, whatever their comments and layout.
    rules_digest: str = ""
    # The environment variables that it names, each with its value, or None if it is unset.
    environment: Mapping[str, str | None] = field(default_factory=dict)
    bases: tuple[Path, ...] = ()  # the files that it extends
    warnings: tuple[Diagnostic, ...] = ()

    def check_environment(self) -> None:
        """Raise `UsageError` if a variable that it names is unset. Commands that make requests call this."""
        if unset := " and ".join(name for name, value in self.environment.items() if value is None):
            raise UsageError(f"{self.path} needs the environment variable {unset}; set it here, then run again")


SITE = keys("the keys at the top", declared(Definition), "start_urls", "pages")
SITE["patternProperties"] = {"^x-": described(ANYTHING, "Ignored; a home for YAML anchors.")}


def schema() -> Schema:
    """The JSON Schema of a definition."""
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Rubberneck site definition"}
    return deepcopy(header | SITE | header | {"definitions": dict(sorted(NAMED.items()))})
