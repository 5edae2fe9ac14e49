"""The files and databases that a run writes."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from declarative.definition.model import Definition, Output
from declarative.runs.findings import Finding
from declarative.runs.summary import Summary
from rubberneck import export, files
from rubberneck.errors import OutputError, UsageError
from rubberneck.export import Dataset, Written
from rubberneck.system import legal_path


@dataclass(frozen=True)
class Target:
    path: str
    append: bool = False

    @property
    def is_stream(self) -> bool:
        return self.path == export.STANDARD_OUTPUT


def targets_of(outputs: Sequence[Output], given: Sequence[str] | None, values: Mapping[str, str]) -> list[Target]:
    """The `given` paths or, if they are None, the definition's `outputs`."""
    own = [Target(_legal(output.path.render_address(values) or ""), output.append) for output in outputs]
    if given is None:
        return list(dict.fromkeys(own))
    # A path that the definition appends to is appended to under `-o` too, or its history would be replaced.
    appended = {files.real_path(target.path) for target in own if target.append}
    return list(dict.fromkeys(Target(path, files.real_path(path) in appended) for path in map(_legal, given)))


def _legal(target: str) -> str:
    return target if export.is_server(target) else legal_path(target)


def watch_paths(definition: Definition | None, values: Mapping[str, str]) -> list[str]:
    outputs = definition.watch.outputs if definition and definition.watch else ()
    return [target.path for target in targets_of(outputs, None, values)]


def prepare(targets: Sequence[Target], tables: Mapping[str, Sequence[str]], reports: Sequence[str]) -> None:
    for target in targets:
        export.prepare(target.path, tables, target.append)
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
    targets: Sequence[Target], dataset: Dataset, summary: Summary, *, spared: Container[Target] = ()
) -> None:
    """Each is tried, so that one that fails does not hold up the rest. The `spared` get a partial output instead."""
    errors = []
    for target in targets:
        partial = target in spared
        path = export.partial_target(target.path) if partial else target.path
        try:
            written = export.write(path or target.path, dataset, target.append and not partial)
        except OutputError as error:
            errors.append(str(error))
        else:
            note_written(written, summary)
    if errors:
        raise OutputError("\n".join(errors))


def note_written(written: Written, summary: Summary) -> None:
    summary.outputs += written.paths
    summary.output_notes += [Finding("output-adjusted", text=note) for note in written.notes]


def discard_partial(targets: Sequence[Target], dataset: Dataset) -> None:
    """Remove what an earlier, unhealthy run wrote in their place."""
    for target in targets:
        export.discard(target.path, dataset.tables)
