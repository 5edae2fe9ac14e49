"""`format: xlsx`: the sheets of an .xlsx, .xls or .ods workbook."""

import io
from collections.abc import Collection
from functools import cached_property

from declarative.extract.formats.body import Body
from declarative.extract.formats.sheets import failing_as, sheet_rows
from declarative.extract.select.tables import Row
from rubberneck.errors import RequestError
from rubberneck.web.sheets import workbook
from rubberneck.web.sheets.cells import NoHeader, has_text
from rubberneck.web.sheets.header import folded, from_header
from rubberneck.web.sheets.workbook import Sheet
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element


class FormatBody(Body):
    def whole(self) -> str:
        return ""

    def tree(self) -> Element:
        return self._nothing

    def sheets(self) -> list[str | None]:
        return list(self._chosen)

    def rows(self, wanted: Collection[str]) -> list[Row]:
        if not self._chosen:
            return []
        sheet = self._chosen[self.sheet or next(iter(self._chosen))]
        header_row = self.reading.page_type.header_row
        with failing_as("XLSX"):
            try:
                return sheet_rows(from_header(sheet.rows(), wanted, header_row), has_header=header_row != "none")
            except NoHeader as error:
                if len(self._chosen) == 1:
                    raise
                # A sheet of notes among those of data must not cost the others.
                self.reading.note("skipped", f"a sheet was passed over, as {error}", sheet.name, id="sheet-passed-over")
                return []

    @cached_property
    def _nothing(self) -> Element:
        return html.parse("").root

    @cached_property
    def _chosen(self) -> dict[str, Sheet]:
        wanted = self.reading.page_type.sheet
        name = wanted if wanted is None or isinstance(wanted, int) else wanted.render_text(self.reading.values) or ""
        with failing_as("XLSX"):
            sheets = workbook.sheets(io.BytesIO(self.response.body))
            visible = [sheet for sheet in sheets if sheet.is_visible]
            if name == "all":
                chosen = visible
                self._note("hidden sheets were passed over; name one under 'sheet' to read it", sheets, chosen)
            elif name is None:
                chosen = visible[:1]
                self._note("only the first sheet was read; for the others, add sheet: all", visible, chosen)
            else:
                chosen = [_find(name, sheets, visible)]
        return {sheet.name: sheet for sheet in chosen}

    def _note(self, reason: str, sheets: list[Sheet], chosen: list[Sheet]) -> None:
        if others := [sheet.name for sheet in sheets if sheet not in chosen and any(map(has_text, sheet.rows()))]:
            self.reading.note("notice", reason, ", ".join(others), id="sheet-passed-over")


def _find(wanted: str | int, sheets: list[Sheet], visible: list[Sheet]) -> Sheet:
    """A number past the last sheet may be a name, such as a year. Text from a placeholder may be a number."""
    places = {str(number): sheet for number, sheet in enumerate(visible, 1)}
    names = {folded(sheet.name): sheet for sheet in reversed(sheets)}
    known = names | places if isinstance(wanted, int) else places | names
    if (sheet := known.get(folded(str(wanted)))) is None:
        listed = ", ".join(sheet.name for sheet in visible)
        raise RequestError(f"the workbook has no sheet '{wanted}'", f"it has {listed}"[:300], id="sheet-missing")
    return sheet
