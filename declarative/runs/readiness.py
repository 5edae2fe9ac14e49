"""Finds what is bound to stop a run, before its first request."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from declarative.definition.template import run_values
from declarative.extract import formats
from declarative.folders import site_folder
from declarative.runs import inputs
from declarative.runs.options import RunOptions
from declarative.runs.outputs import targets
from declarative.runs.outputs.ledger import refuse_anothers
from declarative.runs.plan import Plan
from declarative.watch import store
from rubberneck.downloader import read_cookie_file
from rubberneck.errors import UsageError
from rubberneck.export import STANDARD_OUTPUT, is_database, shown


def check_ready(plan: Plan, options: RunOptions) -> None:
    values = run_values(datetime.now(UTC))
    reads = [plan.path]
    if plan.definition:
        for page_type in plan.definition.pages.values():
            formats.require(page_type.page_format)
        inputs.check_inputs(plan.definition, values)
        reads += inputs.files_read(plan.definition, values)
    if cookie_file := plan.settings.cookie_file:
        read_cookie_file(cookie_file)
        reads.append(cookie_file)

    wanted = targets.targets_of(plan.outputs, options.outputs, values)
    of_watch = [] if options.writes_nothing else targets.watch_paths(plan.definition, values)
    outputs = targets.paths_of(wanted) + of_watch
    extras = [str(path) for path in (*options.reports, options.log) if path]
    if STANDARD_OUTPUT in extras:
        raise UsageError("--stats, --report and --log need the name of a file: only items go to standard output")
    folder = site_folder(plan.name, plan.settings, plan.path)
    targets.refuse_clashes(reads, outputs + extras, folder)
    if options.outputs is None and not (options.accept or options.takes_over):
        refuse_anothers(folder, wanted, plan.tables or [plan.name])
    with store.reading(folder) as kept:
        kept.series_ids({})
    targets.check_closed(outputs + options.reports, plan.tables)
    targets.prepare(wanted, plan.tables or {plan.name: []}, options.reports)

    if plan.definition and plan.definition.watch:
        from declarative.runs import watching

        watching.check_ready(plan.definition, of_watch, values)
    if options.cluster:
        from declarative.runs.cluster import servers_of

        servers_of(plan).check()


def refuse_sharing(plans: Sequence[Plan], options: RunOptions) -> None:
    """Raise if two sites of one command would write to the same place."""
    if len(plans) < 2:
        return
    writers: dict[str, Path] = {}
    for plan in plans:
        for place in _places_written(plan, options):
            if place in writers:
                raise UsageError(f"{writers[place]} and {plan.path} would both write {place}; give each its own")
            writers[place] = plan.path


def _places_written(plan: Plan, options: RunOptions) -> list[str]:
    values = run_values(datetime.now(UTC))
    of_watch = map(targets.Target, targets.watch_paths(plan.definition, values))
    places = []
    for target in (*targets.targets_of(plan.outputs, options.outputs, values), *of_watch):
        path = shown(target.path)
        if target.rules.is_shared:
            places.append(f"{path} {target.rules.table} as {plan.name}")
        elif target.rules.table:
            places.append(f"{path} {target.rules.table}")
        elif not target.item_files and is_database(target.path):
            # A database has room for several sites, each in its own tables.
            places += [f"{path} {table}" for table in plan.tables or [plan.name]]
        elif not target.is_stream:
            places.append(path)
    return places
