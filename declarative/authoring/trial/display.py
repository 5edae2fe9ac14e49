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

from declarative.authoring.trial.matches import Matches
from declarative.authoring.trial.trial import Trial
from declarative.client.parsing import Link, Parsed
from declarative.runs.wording.numbers import counted
from declarative.runs.wording.terminal import HEADINGS
from rubberneck.logger import printable
from rubberneck.model import Note

_MOST_ROWS, _MOST_CARDS, _MOST_LINKS = 50, 5, 5
_LONGEST_CELL, _LONGEST_VALUE = 120, 1000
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
        parsed = trial.parsed
        totals = f"{counted(len(parsed.items), 'item')}, {counted(len(parsed.links), 'link')}"
        self._print(self._text(f"{trial.source} as '{parsed.page_type.name}': {totals}", "bold"))
        for section in (self._items(parsed.rows()), self._links(parsed.links), self._matches(trial)):
            self._section(section)
        self.show_notes(trial)

    def show_notes(self, trial: Trial) -> None:
        self._section(self._notes(trial))
        self._section(map(self._text, trial.advice))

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
        return Text(printable(text), style=style)

    def _value(self, value: Any, longest: int) -> Text:
        if isinstance(value, str) and value:
            return self._text(value, longest=longest)
        return self._text(json.dumps(value, ensure_ascii=False), "dim" if value is None else "", longest)

    def _items(self, rows: list[dict[str, Any]]) -> Iterator[RenderableType]:
        """A row for each item if that fits; else a row for each field."""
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
            yield Text(f"and {counted(len(rows) - shown, 'more item')}, which --json prints")

    def _links(self, links: list[Link]) -> Iterator[RenderableType]:
        by_rule: dict[str, list[Link]] = {}
        for link in links:
            name = f"{link.rule} {link.number}" if link.number > 1 else link.rule
            by_rule.setdefault(name if link.rule == "file" else f"{name}, to '{link.to}'", []).append(link)
        for name, group in by_rule.items():
            yield self._text(f"{name}: {counted(len(group), 'link')}", "bold")
            for request in (link.request for link in group[:_MOST_LINKS]):
                method = "" if request.method == "GET" else f"{request.method} "
                body = self._text(request.body.decode(errors="replace"), "dim", _LONGEST_CELL)
                later = f" (its page {request.render.page + 1})" if request.render and request.render.page else ""
                yield Text.assemble("  ", self._text(method + request.url + later), " " if body else "", body)
            if len(group) > _MOST_LINKS:
                yield Text(f"  and {len(group) - _MOST_LINKS:,} more")

    def _matches(self, trial: Trial) -> Iterator[RenderableType]:
        rows = []
        for one in trial.matches:
            count = (
                Text("not tried", "dim") if one.count is None else Text(f"{one.count:,}", "" if one.count else "red")
            )
            rows.append([self._text(one.name), self._text(one.selector), count])
        if rows:
            yield _table([Text("Rule"), Text("Selector"), Text("Matches")], rows)

    def _notes(self, trial: Trial) -> Iterator[RenderableType]:
        for kind, heading in HEADINGS.items():
            lines = _note_lines(trial.parsed, kind)
            if lines := list(_with_hints(lines, trial.matches) if kind == "unmatched" else lines):
                yield Text(f"{heading}:", "bold")
                yield from (self._text(f"  {line}") for line in lines)


def _note_lines(parsed: Parsed, kind: str) -> Iterable[str]:
    by_reason: dict[str, list[Note]] = {}
    for note in parsed.notes:
        if note.kind == kind:
            by_reason.setdefault(note.reason.removeprefix(f"{parsed.page_type.name}: "), []).append(note)
    for line, notes in by_reason.items():
        first, count = notes[0], sum(note.count for note in notes)
        example = first.example or (first.url if first.url != parsed.response.url else "")
        line += f" ({count:,} times)" if count > 1 else ""
        line += f': "{example}"' if example else ""
        yield line + (f" (see {first.hint})" if first.hint else "")


def _with_hints(lines: Iterable[str], matches: list[Matches]) -> Iterator[str]:
    """Each selector that had no match, in the place of what a run would note of it."""
    unmatched = [one for one in matches if one.count == 0]
    for one in unmatched:
        yield f"{one.name}: {one.selector}"
        yield from (f"  {hint}" for hint in one.hints)
    yield from (line for line in lines if not any(f"'{one.selector}'" in line for one in unmatched))


def _table(heads: Sequence[Text], rows: Sequence[Sequence[Text]]) -> Table:
    table = Table(
        *(Column(head, overflow="fold") for head in heads), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    for row in rows:
        table.add_row(*row)
    return table
