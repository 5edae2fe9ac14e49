from io import BytesIO

import pytest

from rubberneck.web.textfiles import open_text

WESTERN = ["", "José", "id,cost\r\n1,£5\r\n", "5µm\r10µm", "Šárka; 20°C ½ €\n"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("text", WESTERN)
def test_what_editors_and_spreadsheets_save(text, codec):
    assert open_text(BytesIO(text.encode(codec))).read() == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_any_script_after_a_bom(codec):
    assert open_text(BytesIO("\ufeff名前,値段".encode(codec))).read() == "名前,値段"


@pytest.mark.parametrize("codec", ["utf-8", "windows-1252"])
def test_the_first_accent_may_come_late(codec):
    text = "plain\n" * 50_000 + "José"
    assert open_text(BytesIO(text.encode(codec))).read() == text


def test_what_is_not_text():
    with pytest.raises(UnicodeError):
        open_text(BytesIO(b"a\x81b")).read()
