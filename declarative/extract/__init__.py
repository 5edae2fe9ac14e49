"""From a response to values and items, with no I/O."""

from declarative.extract.fields import Record
from declarative.extract.items import Found
from declarative.extract.page import Extractor, Page
from declarative.extract.select.describe import describe
from declarative.extract.select.text import text_of
from declarative.extract.values.conditions import accepts, first_unmet, passes

__all__ = ["Extractor", "Found", "Page", "Record", "accepts", "describe", "first_unmet", "passes", "text_of"]
