"""A trial, for the terminal. Text from the page is only ever `Text`, so it is never read as markup."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from declarative.app import Link, Note, Trial, words

_MOST_ROWS = 50
_MOST_CARDS = 5
_MOST_LINKS = 5
_LONGEST_CELL = 120
_LONGEST_VALUE = 1000
# A column narrower than this breaks too many words.
_NARROWEST = 16
# Output that goes to a file or a pipe has no width to keep to.
_WIDE = 200


class Display:
    def __init__(self, mask: Callable[[str], str], *, stderr: bool) -> None:
        self._mask = mask
        self._console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
        if not self._console.is_terminal:
            self._console.width = _WIDE

    def show(self, trial: Trial) -> None:
        totals = f"{words.counted(len(trial.items), 'item')}, {words.counted(len(trial.links), 'link')}"
        self._print(self._text(f"{trial.source} as '{trial.page_type}': {totals}", "bold"))
        for section in (self._items(trial.items), self._links(trial.links), self._matches(trial)):
            self._section(section)
        self.show_notes(trial)

    def show_notes(self, trial: Trial) -> None:
        self._section(self._notes(trial))
        lines = (line for advice in trial.advice for line in words.message(advice).split("\n"))
        self._section(map(self._text, lines))

    def _section(self, parts: Iterator[RenderableType]) -> None:
        for place, part in enumerate(parts):
            if not place:
                self._console.print()
            self._print(part)

    def _print(self, part: RenderableType) -> None:
        # A URL that is broken over lines cannot be copied.
        self._console.print(part, soft_wrap=isinstance(part, Text))

    def _text(self, text: str, style: str = "", longest: int | None = None) -> Text:
        text = self._mask(text)
        if longest and len(text) > longest:
            text = text[:longest] + "..."
        return Text(words.printable(text), style=style)

    def _value(self, value: Any, longest: int) -> Text:
        if isinstance(value, str) and value:
            return self._text(value, longest=longest)
        return self._text(json.dumps(value, ensure_ascii=False), "dim" if value is None else "", longest)

    def _items(self, rows: list[dict[str, Any]]) -> Iterator[RenderableType]:
        """Make a table with a row for each item if that fits, and else one for each item, with a row for each field."""
        names = list(dict.fromkeys(name for row in rows[:_MOST_ROWS] for name in row))
        heads = [self._text(name, longest=_LONGEST_CELL) for name in names]
        cells = [[self._value(row.get(name), _LONGEST_CELL) for name in names] for row in rows[:_MOST_ROWS]]
        widths = [max(cell_len(cell.plain) for cell in column) for column in zip(heads, *cells, strict=True)]
        if len(rows) > 1 and sum(min(width, _NARROWEST) + 3 for width in widths) <= self._console.width:
            shown = len(cells)
            yield _table(heads, cells)
        else:
            shown = min(len(rows), _MOST_CARDS)
            for number, row in enumerate(rows[:shown], 1):
                pairs = [[self._text(name), self._value(value, _LONGEST_VALUE)] for name, value in row.items()]
                table = _table([Text("Field"), Text("Value" if len(rows) == 1 else f"Item {number}")], pairs)
                yield table if number == 1 else Padding(table, (1, 0, 0, 0), expand=False)
        if len(rows) > shown:
            yield Text(f"and {words.counted(len(rows) - shown, 'more item')}, which --json prints")

    def _links(self, links: list[Link]) -> Iterator[RenderableType]:
        by_rule: dict[str, list[Link]] = {}
        for link in links:
            name = f"{link.rule} {link.number}" if link.number > 1 else link.rule
            by_rule.setdefault(name if link.rule == "file" else f"{name}, to '{link.to}'", []).append(link)
        for name, group in by_rule.items():
            yield self._text(f"{name}: {words.counted(len(group), 'link')}", "bold")
            for request in (link.request for link in group[:_MOST_LINKS]):
                method = "" if request.method == "GET" else f"{request.method} "
                body = self._text(request.body.decode(errors="replace"), "dim", _LONGEST_CELL)
                later = f" (its page {request.render.page + 1})" if request.render and request.render.page else ""
                yield Text.assemble("  ", self._text(method + request.url + later), " " if body else "", body)
            if len(group) > _MOST_LINKS:
                yield Text(f"  and {len(group) - _MOST_LINKS:,} more")

    def _matches(self, trial: Trial) -> Iterator[RenderableType]:
        rows = []
        for rule in trial.matches:
            if rule.count is None:
                count = Text("not tried", "dim")
            else:
                count = Text(f"{rule.count:,}", "" if rule.count else "red")
            rows.append([self._text(rule.name), self._text(rule.selector), count])
        if rows:
            yield _table([Text("Rule"), Text("Selector"), Text("Matches")], rows)

    def _notes(self, trial: Trial) -> Iterator[RenderableType]:
        for kind, heading in words.HEADINGS.items():
            notes = [note for note in trial.notes if note.kind == kind]
            lines = list(_with_hints(notes, trial) if kind == "unmatched" else _note_lines(notes, trial))
            if lines:
                yield Text(f"{heading}:", "bold")
                yield from (self._text(f"  {line}") for line in lines)


def _note_lines(notes: Iterable[Note], trial: Trial) -> Iterator[str]:
    by_reason: dict[str, list[Note]] = {}
    for note in notes:
        by_reason.setdefault(note.reason, []).append(note)
    for line, alike in by_reason.items():
        first = alike[0]
        if (count := sum(note.count for note in alike)) > 1:
            line += f" ({count:,} times)"
        if example := first.example or (first.url if first.url != trial.url else ""):
            line += f': "{example}"'
        if first.hint:
            line += f" (see {first.hint})"
        yield line


def _with_hints(notes: Iterable[Note], trial: Trial) -> Iterator[str]:
    """List each selector that had no match, in the place of what a run would note of it."""
    unmatched = [rule for rule in trial.matches if rule.count == 0]
    for rule in unmatched:
        yield f"{rule.name}: {rule.selector}"
        yield from (f"  {hint}" for hint in rule.hints)
    listed = {rule.selector for rule in unmatched}
    yield from _note_lines([note for note in notes if note.selector not in listed], trial)


def _table(heads: Sequence[Text], rows: Sequence[Sequence[Text]]) -> Table:
    table = Table(
        *(Column(head, overflow="fold") for head in heads), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    for row in rows:
        table.add_row(*row)
    return table
