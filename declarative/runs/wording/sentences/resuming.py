"""Whether a run goes on with an earlier one."""

from declarative.runs.wording.numbers import counted, span
from declarative.runs.wording.sentences.table import words

_OR_RESUME = "(--resume would have gone on with it.)"


@words("resumed")
def _resumed(run: int, idle: float, changed: list[str]) -> str:
    return f"Going on with run {run}, which stopped {span(idle)} ago{_though(changed)}."


@words("retrying")
def _retrying(run: int, changed: list[str]) -> str:
    return f"Trying the failed requests and the gaps of run {run} again{_though(changed)}."


@words("nothing-to-resume")
def _nothing_to_resume() -> str:
    return "Starting anew: there is no unfinished run."


@words("unfinished-changed")
def _unfinished_changed(run: int, changed: list[str]) -> str:
    return f"{_anew(run)} {changes(changed)}. {_OR_RESUME}"


@words("unfinished-old")
def _unfinished_old(run: int, idle: float) -> str:
    return f"{_anew(run)} it stopped {span(idle)} ago, longer than resume_within. {_OR_RESUME}"


@words("unfinished-scheduler")
def _unfinished_scheduler(run: int, scheduler: str) -> str:
    if scheduler == "memory":
        return f"{_anew(run)} the scheduler is memory. {_OR_RESUME}"
    return f"{_anew(run)} only the schedulers sqlite and memory can resume."


@words("not-printed-again")
def _not_printed_again(items: int) -> str:
    return f"Not printed again: {counted(items, 'item')} found before. `export -o -` prints all."


def changes(changed: list[str]) -> str:
    return f"{' and '.join(changed)} changed"


def _though(changed: list[str]) -> str:
    return f", though {changes(changed)}" if changed else ""


def _anew(run: int) -> str:
    return f"Starting anew, though run {run} is unfinished:"
