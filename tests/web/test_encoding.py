import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubberneck.web import encoding

HTML = "text/html"
KOI8 = "<meta charset=koi8-r>"
DECLARED = {
    "gb2312 means GBK": (HTML, "<meta charset=gb2312>瓷壺", "gbk"),
    "latin-1 means windows-1252": ("text/html; charset=ISO-8859-1", "“Cup” €4", "cp1252"),
    "shift_jis has Windows' additions": ('text/html;charset="Shift_JIS"', "①髙", "cp932"),
    "euc-kr means windows-949": ("text/html;charset=euc-kr", "똠", "cp949"),
    "BOM beats header": ("text/html; charset=windows-1251", "Чашка", "utf-8-sig"),
    "UTF-16 BOM": ("text/html; charset=utf-8", "<p>Чашка", "utf-16"),
    "header beats meta": ("text/html; charset=cp1251", KOI8 + "ёж", "cp1251"),
    "the last of two headers": ("text/html; charset=utf-8, text/html; charset=koi8-r", "ёж", "koi8-r"),
    "unknown label": ("text/html; charset=none", "thé", "utf-8"),
    "unknown label, then meta": ("text/html; charset=none", KOI8 + "ёж", "koi8-r"),
    "a codec that is no charset": ("text/html; charset=unicode-escape", r"\x41", "ascii"),
    "http-equiv": (HTML, "<META content='text/html;charset=koi8-r' HTTP-EQUIV=Content-Type>ёж", "koi8-r"),
    "late meta": (HTML, "<link rel=a>" * 200 + KOI8 + "ёж", "koi8-r"),
    "meta in a comment": (HTML, f"<!-- {KOI8} -->ёж", "utf-8"),
    "meta in an attribute": (HTML, f"<a title='{KOI8}'>ёж", "utf-8"),
    "meta in an early script": (HTML, f"<script>document.write('{KOI8}')</script>ёж", "koi8-r"),
    "a real meta beats that": (HTML, f"<script>'{KOI8}'</script><meta charset=utf-8>ёж", "utf-8"),
    "meta cannot mean UTF-16": (HTML, "<meta charset=utf-16>ёж", "utf-8"),
    "XML declaration": ("text/xml", "\n<?xml version='1.0' encoding='KOI8-R'?><a>ёж</a>", "koi8-r"),
    "meta inside JSON": ("application/json", f'["{KOI8}ёж"]', "utf-8"),
}
UNDECLARED = [
    ("utf-8", "£5 café"),
    ("cp1252", "£5 © The Tea Shop’s prices"),
    ("cp1252", "Café crème à 5 €"),
    ("cp1252", "Größe und Gewicht"),
    ("cp1252", "It’s a “quote” – in a café"),
    ("cp1250", "Zażółć gęślą jaźń, dostawa bezpłatna"),
    ("cp1252", "Only\xa0£24.99, or GB£20 and ¥300"),
    ("cp1252", "« Previous | Home » Shop | Next»"),
    ("cp1252", "Café £3.50 »"),
    ("cp1252", "£5–£10, or “£5”"),
    ("cp1252", "5’10” £5–£9"),
    ("cp1250", "Łódź"),
    ("cp1250", "Cena 25 zł » dalej ©"),
    ("cp1250", "Příliš žluťoučký kůň"),
    ("iso8859-2", "Síť a chuť"),
    ("iso8859-2", "Są nowe książki"),
    ("cp1251", "Синий чайник и две чашки. Доставка бесплатно."),
    ("koi8-r", "Синий чайник и две чашки. Доставка бесплатно."),
    ("cp1253", "Μπλε τσαγιέρα με δύο φλιτζάνια και δωρεάν αποστολή"),
    ("cp1254", "Mavi çaydanlık ve iki fincan, ücretsiz kargo ile gönderilir. Şimdi alın"),
    ("cp1255", "קומקום כחול ושתי כוסות, המשלוח חינם"),
    ("cp1256", "إبريق شاي أزرق مع كوبين والشحن مجاني"),
    ("cp874", "กาน้ำชาสีฟ้าพร้อมถ้วยสองใบ จัดส่งฟรี"),
    ("gbk", "蓝色茶壶和两个杯子，全国免费送货。"),
    ("big5", "藍色茶壺和兩個杯子，全國免費送貨。"),
    ("cp949", "파란 주전자와 컵 두 개 세트입니다."),
    ("cp932", "赤い茶碗と箸のセットです。"),
    ("euc-jp", "赤い茶碗と箸のセットです。"),
    ("iso-2022-jp", "赤い茶碗"),
]


@pytest.mark.parametrize("case", DECLARED)
def test_declarations(case):
    content_type, text, codec = DECLARED[case]
    assert encoding.decode(text.encode(codec), content_type).text == text


@pytest.mark.parametrize("repeats", [1, 3000])
@pytest.mark.parametrize(("codec", "text"), UNDECLARED)
def test_guesses(codec, text, repeats):
    page = "<style>p{margin:0}</style>" * 50 + f"<p>{text}</p>" * repeats
    assert encoding.decode(page.encode(codec), HTML).text == page


@pytest.mark.parametrize("text", ["café", "It’s", "Чайник и чашки"])
@pytest.mark.parametrize("fault", [b"\xc3", b"\xa3", b"\xe2\x80"])
def test_one_fault_does_not_garble_undeclared_utf_8(text, fault):
    assert encoding.decode(b"<p>%s %s." % (text.encode(), fault), HTML).text == f"<p>{text} \ufffd."


def test_an_undeclared_ascii_page_is_windows_1252_but_data_is_not():
    assert encoding.decode(b"<form>", HTML).encoding == "windows-1252"
    assert encoding.decode(b'{"a": 1}', HTML).encoding == encoding.decode(b"a,b", "text/csv").encoding == "utf-8"


@pytest.mark.parametrize(
    ("label", "body", "text"),
    [("gbk", b"\x805", "€5"), ("latin1", b"\x81", "\x81"), ("euc-jp", b"\xad\xa1\xfc\xe2\xa4<", "①髙\ufffd<")],
)
def test_bytes_that_python_has_no_character_for(label, body, text):
    assert encoding.decode(body, f"text/html; charset={label}").text == text


def test_a_forced_encoding_beats_all():
    assert encoding.decode("é".encode("cp850"), "text/html; charset=utf-8", "cp850").text == "é"
    assert encoding.decode("é".encode("utf-8-sig"), HTML, "utf-8").text == "é"
    assert encoding.is_known("cp850") and not any(map(encoding.is_known, ["klingon", "rot13", "idna"]))


def test_every_encoding_of_the_web_is_read_and_written():
    for name in [
        "utf-16be",
        "macintosh",
        "iso-2022-kr",
        "gb18030",
        "euc-jp",
        "ibm866",
        "koi8-u",
        *encoding._PYTHON_NAMES,
    ]:
        assert encoding.decode(bytes(range(256)), f"text/html; charset={name}").text
        assert encoding.encode("a茶\ud800", name).startswith(b"a")


@given(st.binary(), st.text())
def test_any_body_gives_text_in_a_known_encoding(body, content_type):
    assert encoding.is_known(encoding.decode(body, content_type).encoding)
