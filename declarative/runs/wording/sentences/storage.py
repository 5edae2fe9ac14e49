"""What became of outputs and stored runs."""

from declarative.runs.wording.numbers import counted
from declarative.runs.wording.sentences.table import words


@words("output-adjusted")
def _output_adjusted(text: str) -> str:
    return text


@words("output-spared")
def _output_spared(path: str, run: int, items: int) -> str:
    return f"{path} has the {items:,} items of run {run}, so --limit left it as it was. To replace it, name it with -o."


@words("output-replaced")
def _output_replaced(path: str, run: int, items: int) -> str:
    return f"{path} had the {items:,} items of run {run}."


@words("rest-shed")
def _rest_shed(run: int, items: int) -> str:
    return (
        f"To save space, run {run} now has only the items that it saw, without {counted(items, 'other known item')}. "
        "The last healthy run has all that is known."
    )


@words("merge-left-out")
def _merge_left_out(path: str, repeated: int, keyless: int) -> str:
    parts = []
    if repeated:
        parts.append(f"{counted(repeated, 'row')} with the same key as an earlier one")
    if keyless:
        parts.append(f"{counted(keyless, 'row')} without a key")
    return f"{path}: merge left out {', and '.join(parts)}."


@words("item-files")
def _item_files(path: str, renamed: int, removed: int, kept: int) -> str:
    parts = []
    if renamed:
        parts.append(f"changed the name of {counted(renamed, 'file')}, as it was taken, missing or not allowed")
    if removed:
        parts.append(f"removed {counted(removed, 'file')} that no item has now")
    if kept:
        parts.append(f"left {counted(kept, 'edited file')} that no item has now")
    return f"{path}: {'; '.join(parts)}."


@words("baseline-unreadable")
def _baseline_unreadable(run: int, reason: str) -> str:
    return f"Not compared with run {run}: {reason}"


@words("large-state")
def _large_state(path: str, size: int) -> str:
    return (
        f"The runs in {path} take {size / 2**30:.1f} GB. "
        "To free space, use `rubberneck-yaml clean`, or the setting keep_runs."
    )


@words("kept-last")
def _kept_last(run: int) -> str:
    return f"Kept run {run}: it is the last."


@words("kept-unfinished")
def _kept_unfinished(run: int) -> str:
    return f"Kept run {run}: it is unfinished."


@words("kept-healthy")
def _kept_healthy(run: int) -> str:
    return f"Kept run {run}: it is the last healthy one with its vars and limits."


@words("kept-running")
def _kept_running(run: int) -> str:
    return f"Kept run {run}: the site is running."


@words("kept-unreadable")
def _kept_unreadable(run: int, reason: str) -> str:
    return f"Kept run {run}: {reason} Delete it yourself if it is of no use."


@words("earlier-release")
def _earlier_release(text: str, url: str | None = None) -> str:
    return text
