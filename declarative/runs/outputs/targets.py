"""The files and databases that a run writes."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path

from declarative.definition.item_paths import ItemPath
from declarative.definition.model import Definition, Output
from declarative.definition.template import Template, placeholders
from declarative.runs.findings import Finding
from declarative.runs.outputs.item_files import ItemFiles
from declarative.runs.summary import Summary
from rubberneck import export, files
from rubberneck.errors import OutputError, UsageError
from rubberneck.export import REPLACE, Dataset, TableRules, Written
from rubberneck.system import legal_path


@dataclass(frozen=True)
class Target:
    """One output. If it has `item_files`, its `path` still has the item's placeholders in it."""

    path: str
    rules: TableRules = REPLACE
    item_files: ItemFiles | None = None

    @property
    def is_stream(self) -> bool:
        return self.path == export.STANDARD_OUTPUT

    def may_exist(self, item_types: Collection[str]) -> bool:
        return self.item_files.may_exist() if self.item_files else export.may_exist(self.path, item_types)


def targets_of(outputs: Sequence[Output], given: Sequence[str] | None, values: Mapping[str, str]) -> list[Target]:
    """The `given` paths or, if they are None, the definition's `outputs`."""
    own = [_own_target(output, values) for output in outputs]
    if given is None:
        return list(dict.fromkeys(own))
    found = []
    for target in map(_given_target, given):
        # A path of the definition's keeps its keys under `-o`, or the rows that it has gathered would be replaced.
        same = [other for other in own if files.real_path(other.path) == files.real_path(target.path)]
        found += [replace(other, path=target.path) for other in same] or [target]
    return list(dict.fromkeys(found))


def _own_target(output: Output, values: Mapping[str, str]) -> Target:
    if item_path := ItemPath.of(output.path, values):
        return Target(item_path.text, item_files=ItemFiles(item_path, output.body))
    table = output.table.render_text(values) if output.table else None
    return Target(_legal(output.path.render_address(values) or ""), TableRules(output.append, output.merge, table))


def _given_target(path: str) -> Target:
    template = Template.parse(path)
    item_path = ItemPath.of(template, {})
    if item_path is None:
        return Target(_legal(path))
    if len(item_path.placeholders) < len(placeholders(path)):
        raise UsageError(f"cannot write {export.shown(path)}: on the command line, a path takes only ${{item.FIELD}}")
    if fault := item_path.fault():
        raise UsageError(f"cannot write {export.shown(path)}: {'; '.join(fault)}")
    return Target(path, item_files=ItemFiles(item_path, is_own=False))


def paths_of(targets: Iterable[Target]) -> list[str]:
    """Each target's path. A database that gets several tables is there once."""
    tables: dict[str, list[str | None]] = {}
    paths = []
    for target in targets:
        earlier = tables.setdefault(target.path, [])
        if not earlier or target.rules.table in earlier:
            paths.append(target.path)
        earlier.append(target.rules.table)
    return paths


def _legal(target: str) -> str:
    return target if export.is_server(target) else legal_path(target)


def watch_paths(definition: Definition | None, values: Mapping[str, str]) -> list[str]:
    outputs = definition.watch.outputs if definition and definition.watch else ()
    return [target.path for target in targets_of(outputs, None, values)]


def may_name_secret(definition: Definition | None) -> bool:
    """Whether an output's name takes a var or a value from the environment.

    If not, a secret that is an ordinary word is there by chance, and a mask would both give it away and hide the file.
    """
    if definition is None:
        return False
    outputs = [*definition.outputs, *(definition.watch.outputs if definition.watch else ())]
    names = [name for output in outputs for name in placeholders(output.path.text)]
    return any(not name.startswith(("run.", "item.")) for name in names)


def prepare(targets: Sequence[Target], tables: Mapping[str, Sequence[str]], reports: Sequence[str]) -> None:
    for target in targets:
        if target.item_files:
            target.item_files.prepare()
        else:
            export.prepare(target.path, tables, target.rules)
    for path in reports:
        with files.naming_errors(f"write {path}"):
            files.check_writable([path])


def check_closed(paths: Iterable[str], tables: Collection[str]) -> None:
    """Raise if another program holds one of the files open."""
    for path in paths:
        export.check_closed(path, tables)


def refuse_clashes(reads: Sequence[Path], writes: Sequence[str], runs: Path) -> None:
    """Raise if a file would be written twice, or is one that is read. `runs` is the folder of the site's stores."""
    taken = dict.fromkeys((files.real_path(str(path)) for path in reads), "is read by the definition")
    taken |= dict.fromkeys((files.real_path(str(path)) for path in runs.glob("*.db")), "is one of the site's stores")
    for path in writes:
        if (real := files.real_path(path)) in taken:
            raise UsageError(f"cannot write {export.shown(path)}: it {taken[real]}; choose another name")
        taken[real] = "is given twice"


def write_outputs(
    targets: Sequence[Target],
    dataset: Dataset,
    summary: Summary,
    state: Path,
    *,
    spared: Container[Target] = (),
    prunes: bool = False,
    others: Sequence[str] = (),
) -> None:
    """Each is tried, so that one that fails does not hold up the rest. The `spared` get a partial output instead.

    `state` is the site's folder. If it `prunes`, the file of an item that is gone is removed. No item's file takes the
    place of one of the `others`.
    """
    errors = []
    reserved = [*others, *paths_of(targets)]
    for wanted in targets:
        is_spared = wanted in spared
        target = _partial(wanted, dataset.site) if is_spared else wanted
        try:
            if target.item_files:
                tally = target.item_files.write(dataset, state, prunes=prunes or is_spared, reserved=reserved)
                summary.outputs.append(target.path)
                if any(astuple(tally)):
                    summary.output_notes.append(Finding("item-files", path=target.path, **asdict(tally)))
            else:
                note_written(export.write(target.path, dataset, target.rules), summary)
        except OutputError as error:
            errors.append(str(error))
    if errors:
        raise OutputError("\n".join(errors))


def _partial(target: Target, site: str) -> Target:
    """Where an unhealthy run goes instead."""
    if target.item_files:
        item_files = target.item_files.partial()
        return Target(item_files.path.text, item_files=item_files)
    # Each site has its own, so that one's healthy run does not remove another's.
    table = f"{target.rules.table}_{site}" if target.rules.is_shared else target.rules.table
    return Target(export.partial_target(target.path) or target.path, TableRules(table=table))


def note_written(written: Written, summary: Summary) -> None:
    summary.outputs += [path for path in written.paths if path not in summary.outputs]
    summary.output_notes += [Finding("output-adjusted", text=note) for note in written.notes]
    if written.repeated or written.keyless:
        counts = {"repeated": written.repeated, "keyless": written.keyless}
        summary.output_notes.append(Finding("merge-left-out", path=written.paths[0], **counts))


def discard_partial(targets: Sequence[Target], dataset: Dataset, state: Path) -> None:
    """Remove what an earlier, unhealthy run wrote in their place."""
    for target in targets:
        partial = _partial(target, dataset.site)
        if partial.item_files:
            partial.item_files.remove(state)
        else:
            export.discard(target.path, dataset.tables, partial.rules)
