import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declarative.definition.model import Field, Selection
from declarative.extract import Extractor
from declarative.extract.select import jsontext
from declarative.extract.values.converters import TYPES
from rubberneck.model import Response

PIECES = (
    "0|1|12|31|000|2026|9999|0001|99999999999999999999|.|,|-|+|:|/|'| | | |$|€|%|½|1/2|²|٣|e|T|Z|P|PT|H|h|min|pm|March|"
    'mär|<1>|ago|in |years|days|today|UTC|vor |Tagen|年|月|\x00|\ud800|http://|[|]|{|}|"|\\|/*|JSON.parse(|='
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join) | st.text(max_size=20)
VALUES = TEXTS | st.recursive(st.floats() | st.integers() | st.booleans() | TEXTS, st.lists, max_leaves=3)
OPTIONS = [{}, {"locale": "de", "timezone": "Pacific/Kiritimati"}, {"date_format": ("%d %B", "%Y%z"), "locale": "fr"}]
EXTRACTOR = Extractor()


@pytest.mark.parametrize("kind", TYPES)
def test_no_value_makes_a_converter_raise(kind):
    fields = [Field(name="v", selection=Selection(json="v"), type=kind, **options) for options in OPTIONS]

    @settings(max_examples=150)
    @given(VALUES)
    def check(value):
        page = EXTRACTOR.page(Response("http://shop.test/", body=json.dumps({"v": value})), "main", "json", {})
        results = [page.value(field) for field in fields]
        assert json.loads(json.dumps(results, allow_nan=False, ensure_ascii=False).encode()) == results

    check()


@given(TEXTS, st.sampled_from([jsontext.parse_text, jsontext.parse_body, jsontext.parse_blocks]))
def test_any_text_is_json_or_is_refused(text, parse):
    with suppress(jsontext.BadJson):
        assert json.dumps(jsontext.json_safe(parse(text)), allow_nan=False)
