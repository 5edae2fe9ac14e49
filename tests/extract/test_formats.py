import pkgutil
import subprocess
import sys

import pytest

from declarative.definition.formats import FORMATS
from declarative.extract import formats
from declarative.extract.formats.body import Body
from rubberneck.model import Response


def test_each_entry_has_a_module_and_each_module_an_entry():
    assert {module.name for module in pkgutil.iter_modules(formats.__path__)} == {"body", "sheets", *FORMATS}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_gives_the_shape_that_its_entry_states(name):
    body = formats.body_of(Response("http://h/", 200, b""), FORMATS[name], reading=None)
    assert (type(body).rows is not Body.rows) == FORMATS[name].has_rows


def test_no_two_formats_claim_an_extension():
    extensions = [extension for entry in FORMATS.values() for extension in entry.media_types]
    assert len(extensions) == len(set(extensions))


def test_the_table_imports_no_reader():
    code = "import sys, declarative.definition.formats; sys.exit('declarative.extract' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
