"""From a response to values and items, with no I/O."""

from declarative.extract.fields import Record
from declarative.extract.items import Found
from declarative.extract.page import Extractor, Page
from declarative.extract.select.describe import describe
from declarative.extract.select.text import text_of
from declarative.extract.values.conditions import accepts, first_unmet, passes
from declarative.extract.values.lookups import Table, table_name

__all__ = [
    "Extractor",
    "Found",
    "Page",
    "Record",
    "Table",
    "accepts",
    "describe",
    "first_unmet",
    "passes",
    "table_name",
    "text_of",
]
