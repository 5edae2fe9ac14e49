import html
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest

from rubberneck.model import Secrets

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
    assert Secrets([SECRET]).mask(f"a {spelling} b") == "a *** b"
    assert Secrets.with_dummies({SECRET: "masked"}, "masked").mask(f"a {spelling} b") == "a masked b"


@pytest.mark.parametrize("lead", ["", "u", "u:", "us:"])
def test_inside_base64(lead):
    masked = Secrets([SECRET]).mask(urlsafe_b64encode(f"{lead}{SECRET}!".encode()).decode())
    assert "***" in masked and len(masked) < 15


def test_numbers_keys_and_passwords_in_urls():
    masker = Secrets.with_dummies({"48151": "10001", "mask": "masked", "a": "masked"}, "masked")
    masked = masker.mask_data({"mask": [48151, "a", "https://ada:pw@example.org/"]})
    assert masked == {"masked": [10001, "a", "https://ada:masked@example.org/"]} == masker.mask_data(masked)


def test_a_short_secret_is_masked_only_as_a_word_and_our_own_keys_stay():
    assert Secrets(["ab", "items", " ", None]).mask_all({"items": ["ab abc", 5]}) == {"items": ["*** abc", 5]}


def test_a_password_in_a_url_may_hold_a_quote_but_in_a_page_that_ends_the_url():
    assert Secrets().mask("http://ada:it's@example.org/") == "http://ada:***@example.org/"
    page = '<a href="http://example.org:81">ada@example.org</a>'
    assert Secrets.with_dummies({}, "masked").mask(page) == page
