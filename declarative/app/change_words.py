"""Changes in words."""

from collections.abc import Iterable, Iterator

from declarative.watch.store import Change
from declarative.watch.wording import differences, link, title, totals
from rubberneck.export import STANDARD_OUTPUT, Written
from rubberneck.logger import printable

__all__ = ["row", "table", "totals", "written"]

_ROW = "{:<16}  {:>4}  {:<7}  {:<44}  {}"


def row(change: Change) -> dict[str, str | int]:
    return {
        "When (UTC)": change["at"][:16].replace("T", " "),
        "Run": change["run"],
        "Change": change["change"],
        "Item": title(change),
        "Details": differences(change) or printable(link(change) or ""),
    }


def table(changes: Iterable[Change]) -> Iterator[str]:
    is_empty = True
    for change in changes:
        if is_empty:
            yield _ROW.format("When (UTC)", "Run", "Change", "Item", "Details")
            is_empty = False
        yield _ROW.format(*row(change).values()).rstrip()
    if is_empty:
        yield "No changes."


def written(output: Written) -> Iterator[str]:
    yield from map(printable, output.notes)
    if output.paths != [STANDARD_OUTPUT]:
        yield printable(f"Wrote {', '.join(output.paths)}.")
