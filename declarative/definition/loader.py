"""From a file to a `Definition`, or to all that is wrong with it."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import PAGE, RUN, Scope
from declarative.definition.checks.structure import checked
from declarative.definition.diagnostics import DefinitionError, Diagnostic, Report, StopChecking, shown, split_lines
from declarative.definition.keys.components import read_components
from declarative.definition.keys.fields import read_test
from declarative.definition.keys.incremental import read_incremental, with_last_run
from declarative.definition.keys.lookups import columns_of_lookups
from declarative.definition.keys.outputs import Items, read_outputs
from declarative.definition.keys.pages import read_pages
from declarative.definition.keys.results import read_expect
from declarative.definition.keys.schedule import read_schedule
from declarative.definition.keys.setting_values import read_site_settings
from declarative.definition.keys.starts import login_names, read_login, read_start
from declarative.definition.keys.variables import read_vars
from declarative.definition.keys.watch import read_watch
from declarative.definition.model import SITE, Definition
from declarative.definition.pasted import pasted_secrets
from declarative.definition.template import run_values
from declarative.definition.yaml import source
from declarative.definition.yaml.extends import read_extended
from declarative.definition.yaml.located import Located
from rubberneck import confinement

_RULES = ("start_urls", "pages", "login", "python")


def load(
    path: str | os.PathLike[str],
    *,
    vars: Mapping[str, str] | None = None,
    overrides: Mapping[str, str] | None = None,
    text: str | None = None,
    started_at: datetime | None = None,
    environment: Mapping[str, str] | None = None,
) -> Definition:
    """Read and check a definition, or raise `DefinitionError`.

    `vars` and `overrides` are the values of `--var` and `--set`; a wrong one raises `UsageError`. `text` replaces the
    file's content. `started_at` (default: now) fills `${run.date}` in `settings` and `components`, which hold plain
    values; templates get it at run time. `environment` has variables that are only in memory, such as a typed password.
    """
    definition, diagnostics = _read(
        path, text, vars or {}, overrides or {}, started_at or datetime.now(UTC), environment or {}
    )
    if definition is None or any(found.severity == "error" for found in diagnostics):
        raise DefinitionError(diagnostics)
    return replace(definition, warnings=tuple(diagnostics))


def check(
    path: str | os.PathLike[str],
    *,
    vars: Mapping[str, str] | None = None,
    overrides: Mapping[str, str] | None = None,
    text: str | None = None,
) -> list[Diagnostic]:
    """Every error and warning, file by file and in line order."""
    return _read(path, text, vars or {}, overrides or {}, datetime.now(UTC), {})[1]


def _read(
    path: str | os.PathLike[str],
    text: str | None,
    vars: Mapping[str, str],
    overrides: Mapping[str, str],
    started_at: datetime,
    environment: Mapping[str, str],
) -> tuple[Definition | None, list[Diagnostic]]:
    report = Report(str(path))
    reports = [report]
    definition = None
    with suppress(StopChecking):
        if text is None:
            text = source.read_text(Path(path), report)
        elif len(text) > source.MAX_BYTES:
            raise source.too_large(report)
        report.lines = split_lines(text.lstrip("\ufeff"))
        top = checked(read_extended(reports), SITE)
        definition = _build(top, Path(path), vars, overrides, started_at, environment)
        definition = replace(definition, bases=tuple(Path(base.file) for base in reports[1:]))
    return definition, [diagnostic for report in reports for diagnostic in report.diagnostics]


def _build(
    top: Located,
    path: Path,
    vars: Mapping[str, str],
    overrides: Mapping[str, str],
    started_at: datetime,
    environment: Mapping[str, str],
) -> Definition:
    name = _name(top["name"], path)
    if not confinement.current:
        environment = {**pasted_secrets(path.parent), **environment}
    written_vars, constants = read_vars(top["vars"], vars, environment, name)
    scope = Scope(constants, RUN, is_open=top["vars"].is_unsure, has_python="python" in top)
    logged_in = with_last_run(scope, top).knowing(login_names(top["login"]))
    graph = Graph(top)
    values = run_values(started_at)
    components = top["components"]
    has_middlewares = bool(components["spider_middlewares"].raw or components["pipeline_middlewares"].raw)
    settings = read_site_settings(top["settings"], overrides, logged_in, values)
    lookups = columns_of_lookups(top["lookups"], graph)
    scope = replace(scope, timezone=settings.timezone)
    logged_in = replace(logged_in, timezone=settings.timezone, lookups=lookups)
    blocked = read_test(top, "blocked", logged_in.knowing(PAGE))
    pages = read_pages(graph, name, logged_in, blocked)
    watch = None
    if "watch" in top:
        watch = read_watch(top["watch"], pages, graph, scope, values, has_middlewares=has_middlewares)
    return Definition(
        path=path,
        name=name,
        description=top["description"].get(""),
        extends=top["extends"].value,
        vars=written_vars,
        lookups={
            name: read_start(entry, graph, logged_in, values, default="") for name, entry in top["lookups"].items()
        },
        start_urls=tuple(
            read_start(entry, graph, logged_in, values, default=graph.first) for entry in top["start_urls"].entries()
        ),
        pages=pages,
        blocked=blocked,
        login=read_login(top["login"], scope) if "login" in top else None,
        settings=settings,
        components=read_components(components, scope, values),
        outputs=read_outputs(
            top["output"], Items.of(name, pages, graph, has_middlewares=has_middlewares), scope, values
        ),
        expect=read_expect(top["expect"], graph, constants, has_middlewares=has_middlewares),
        watch=watch,
        schedule=read_schedule(top["schedule"], Scope(constants), settings.timezone),
        incremental=read_incremental(top, pages, graph, watch),
        python=_python(top["python"]),
        written=_written(top, overrides),
        rules_digest=_digest(top),
        environment=constants.environment,
    )


def _name(node: Located, path: Path) -> str:
    name: str | None = node.value
    if name is not None and (re.search(r"[/\\\x00-\x1f]|\$\{", name) or not name.strip(". ") or len(name) > 100):
        hint = "files are named after it, so keep it short, without slashes or placeholders"
        node.error("bad-value", f"{shown(name)} cannot be a site's name", hint)
    return name or path.stem


def _python(node: Located) -> Path | None:
    if node.value is None:
        return None
    file: Path = node.folder / node.value
    confinement.check_read(file)
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        node.error(
            "missing-file", f"there is no file {shown(str(file))}", "its path counts from the definition's folder"
        )
    return file


def _written(top: Located, overrides: Mapping[str, str]) -> dict[str, Any]:
    written = {key: top[key].value for key in (*_RULES, "lookups")}
    written["settings"] = {name: entry.value for name, entry in top["settings"].items()} | dict(overrides)
    return written


def _digest(top: Located) -> str:
    rules = [top[key].value for key in _RULES]
    # Left out if they are unset, so that the runs from before these keys existed still match.
    rules += [top[key].value for key in ("blocked", "lookups") if key in top]
    return sha256(json.dumps(_as_typed(rules), default=str).encode()).hexdigest()


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_typed(inner) for inner in value]
    return {"number": str(value)} if isinstance(value, float) else value
