"""`format: csv`, with any usual delimiter."""

import io
from collections.abc import Collection

from declarative.extract.formats.body import Body
from declarative.extract.formats.sheets import failing_as, sheet_rows
from declarative.extract.select.tables import Row
from rubberneck.web.sheets import csv


class FormatBody(Body):
    def rows(self, wanted: Collection[str]) -> list[Row]:
        header_row = self.reading.page_type.header_row
        lines = io.StringIO(self.response.text, newline="")
        with failing_as("CSV"):
            return sheet_rows(csv.rows(lines, wanted, header_row), has_header=header_row != "none")
