import sys

import pyarrow.parquet
import pytest

from rubberneck.errors import RubberneckError
from rubberneck.export import prepare, write
from tests.export.outputs import read, things


@pytest.mark.parametrize(
    ("values", "kind", "stored"),
    [
        ([1, None], "int64", [1, None]),
        ([1, 2.5], "double", [1.0, 2.5]),
        ([True], "bool", [True]),
        ([None], "string", [None]),
        ([1, "007", True], "string", ["1", "007", "true"]),
        ([2**53 + 1, 0.5], "string", ["9007199254740993", "0.5"]),
    ],
)
def test_a_column_has_the_type_that_holds_all_its_values(values, kind, stored):
    written = write("out.parquet", things(*({"v": value} for value in values)))
    assert str(pyarrow.parquet.read_schema("out.parquet").field("v").type) == kind
    assert [item["v"] for item in read("out.parquet")] == stored
    assert bool(written.notes) == (stored != values)


def test_without_pyarrow_the_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "rubberneck.export.formats.parquet", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(RubberneckError, match=r"extra 'parquet'.* -m pip install .pyarrow>="):
        prepare("out.parquet", {})
