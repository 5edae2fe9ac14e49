"""Taking a stored run as healthy, and saying beforehand what that replaces."""

from dataclasses import dataclass

from declarative.definition.template import run_values
from declarative.runs.outputs import targets
from declarative.runs.outputs.ledger import Ledger
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run, RunFolder
from rubberneck.errors import UsageError
from rubberneck.export import shown


@dataclass(frozen=True)
class Replaced:
    """An output that is there now. It has the `items` of that `run`, which are None if this site did not write it."""

    path: str
    run: int | None
    items: int | None


@dataclass(frozen=True)
class Acceptance:
    """The `items` of the run would go to the `outputs`, in place of what is `replaced`."""

    run: int
    items: int
    outputs: list[str]
    replaced: list[Replaced]


def check_acceptable(plan: Plan, folder: RunFolder, run: Run) -> None:
    ending = run.ending
    lead = f"run {run.number} can't be accepted"
    if not run.verdict:
        raise UsageError(f"{lead}, as it has not finished; let it go on first")
    is_sample = run.facts.get("limit", run.signature["limits"] != plan.signature["limits"])
    if is_sample or (ending and ending.id == "reader_left"):
        raise UsageError(f"{lead}, as it is only a sample; do a full run")
    if run.digests["vars"] != plan.digests["vars"]:
        raise UsageError(f"{lead}, as it had other vars; give the same ones")
    if run.is_healthy:
        raise UsageError(f"run {run.number} is healthy already; to write its items again, export them")
    for later in folder.runs():
        is_alike = later.digests["vars"] == run.digests["vars"] and not later.facts.get("limit")
        if later.number > run.number and later.is_healthy and is_alike:
            raise UsageError(f"{lead}, as run {later.number} is newer and healthy; to have its items, export them")


def acceptance(plan: Plan, folder: RunFolder, run: Run) -> Acceptance:
    check_acceptable(plan, folder, run)
    wanted = targets.targets_of(plan.outputs, None, run_values(run.started_at))
    files = [target for target in wanted if not target.is_stream]
    ledger = Ledger(folder.path)
    replaced = []
    for target in files:
        if not target.rules.keeps_rows and target.may_exist(run.facts["tables"]):
            held = ledger.content(target, run)
            path = plan.secrets.mask(shown(target.path))
            replaced.append(Replaced(path, held.run, held.items) if held else Replaced(path, None, None))
    return Acceptance(run.number, run.items, [plan.secrets.mask(shown(target.path)) for target in files], replaced)
