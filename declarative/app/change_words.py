"""Changes in words."""

from collections.abc import Iterable, Iterator

from declarative.watch.store import Change
from declarative.watch.wording import differences, headline, link, title, totals
from rubberneck.export import STANDARD_OUTPUT, Written
from rubberneck.logger import printable

__all__ = ["headline", "table", "totals", "written"]

_ROW = "{:<16}  {:>4}  {:<7}  {:<44}  {}"


def table(changes: Iterable[Change]) -> Iterator[str]:
    is_empty = True
    for change in changes:
        if is_empty:
            yield _ROW.format("When (UTC)", "Run", "Change", "Item", "Details")
            is_empty = False
        at = change["at"][:16].replace("T", " ")
        details = differences(change) or printable(link(change) or "")
        yield _ROW.format(at, change["run"], change["change"], title(change), details).rstrip()
    if is_empty:
        yield "No changes."


def written(output: Written) -> Iterator[str]:
    yield from map(printable, output.notes)
    if output.paths != [STANDARD_OUTPUT]:
        yield printable(f"Wrote {', '.join(output.paths)}.")
