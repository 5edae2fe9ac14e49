"""`format: json`."""

from typing import Any

from declarative.extract.formats.body import Body


class FormatBody(Body):
    def whole(self) -> Any:
        return self.json()
