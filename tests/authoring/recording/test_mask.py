import html
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest

from declarative.authoring.recording.mask import DUMMY, Masker, dummy_for

SECRET = 'pä$$ w&rd/"<7>'


@pytest.mark.parametrize(
    "spelling",
    [
        SECRET,
        SECRET.upper(),
        "".join(f"%{byte:02X}" for byte in SECRET.encode()),
        quote(SECRET),
        quote_plus(SECRET),
        quote(quote(SECRET, safe="")),
        quote(SECRET, encoding="cp1252"),
        html.escape(SECRET),
        html.escape(html.escape(SECRET)),
        "".join(f"&#{ord(character)};" for character in SECRET),
        json.dumps(SECRET)[1:-1].replace("/", "\\/"),
        json.dumps(json.dumps(SECRET)[1:-1])[1:-1],
        b64encode(SECRET.encode()).decode(),
        SECRET.encode().hex(),
    ],
)
def test_every_spelling(spelling):
    assert Masker({SECRET: "masked"}).text(f"a {spelling} b") == "a masked b"


@pytest.mark.parametrize("lead", ["", "u", "u:", "us:"])
def test_inside_base64(lead):
    masked = Masker({SECRET: "masked"}).text(urlsafe_b64encode(f"{lead}{SECRET}!".encode()).decode())
    assert "masked" in masked and len(masked) < 18


def test_a_dummy_value_is_of_the_same_kind():
    found = [dummy_for(secret, 2) for secret in ("word", "48151", "https://example.org/a/")]
    assert found == ["masked2", "10002", "https://masked2.invalid/"] and all(map(DUMMY.fullmatch, found))


def test_numbers_keys_and_passwords_in_urls():
    masker = Masker({"48151": "10001", "mask": "masked", "a": "masked"})
    masked = masker.all({"mask": [48151, "a", "https://ada:pw@example.org/"]})
    assert masked == {"masked": [10001, "a", "https://ada:masked@example.org/"]} == masker.all(masked)
