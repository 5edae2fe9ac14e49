"""`format: csv`, with any usual delimiter."""

import io
from collections.abc import Collection

from declarative.extract.formats.body import Body
from declarative.extract.select.tables import Row, sheet_rows
from rubberneck.web.sheets import csv


class FormatBody(Body):
    def rows(self, wanted: Collection[str]) -> list[Row]:
        return sheet_rows(csv.rows(io.StringIO(self.response.text, newline=""), wanted), "CSV")
