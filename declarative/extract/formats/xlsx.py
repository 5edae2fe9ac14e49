"""`format: xlsx`: the first visible sheet of a workbook."""

import io
from collections.abc import Collection

from declarative.extract.formats.body import Body
from declarative.extract.select.tables import Row, sheet_rows
from rubberneck.web.sheets import workbook


class FormatBody(Body):
    def rows(self, wanted: Collection[str]) -> list[Row]:
        return sheet_rows(workbook.rows(io.BytesIO(self.response.body), wanted), "XLSX")
