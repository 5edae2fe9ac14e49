import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubberneck.web.http import cookies

NOW = 1_700_000_000.0
PAGE = "https://www.shop.co.uk/a/page?x=/y/"


def parse(text, url=PAGE):
    return cookies.parse(text, url, NOW)


def test_a_cookie_is_json():
    cookie = parse(" id = 7 ; SECURE; HttpOnly; Domain=.Shop.co.uk; Max-Age=60; SameSite=Lax")
    assert cookie == ("id", "7", "shop.co.uk", "/a", False, True, True, NOW + 60)
    assert cookies.Cookie(*json.loads(json.dumps(cookie))) == cookie


@pytest.mark.parametrize(
    "pair", ['a="b c"', "a=b=c,d", 'a={"x":1}', "a=%zz\\", "a=caf\xc3\xa0", "a=", "bare", "a[1]=2"]
)
def test_values_go_back_byte_for_byte(pair):
    assert cookies.header([parse(pair + "; Path=/")], PAGE, NOW) == pair


@pytest.mark.parametrize(
    ("attributes", "url", "sent"),
    [
        ("", "http://www.shop.co.uk:81/a?b", True),
        ("", "https://www.shop.co.uk/a/b", True),
        ("", "https://www.shop.co.uk/ab", False),
        ("", "https://sub.www.shop.co.uk/a", False),
        ("Path=relative", "https://www.shop.co.uk/", False),
        ("Path=/b/", "https://www.shop.co.uk/b", False),
        ("Path=/b; Path=/", "https://www.shop.co.uk/c", True),
        ("Domain=shop.co.uk; Domain=", "https://x.y.shop.co.uk/a", True),
        ("Domain=shop.co.uk", "https://myshop.co.uk/a", False),
        ("Secure", "http://www.shop.co.uk/a", False),
        ("Max-Age=0", PAGE, False),
    ],
)
def test_where_a_cookie_goes(attributes, url, sent):
    assert cookies.header([parse(f"a=1; {attributes}")], url, NOW) == ("a=1" if sent else "")


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("a=1; Domain=co.uk", PAGE),
        ("a=1; Domain=uk", PAGE),
        ("a=1; Domain=other.co.uk", PAGE),
        ("a=1; Domain=hop.co.uk", PAGE),
        ("a=1; Domain=github.io", "https://someone.github.io/"),
        ("a=1; Domain=xn--55qx5d.cn", "https://shop.公司.cn/"),
        ("a=1; Domain=0.0.1", "http://127.0.0.1/"),
        ("a=1\r\nX-Other: 2", PAGE),
        ("a=" + "x" * 4096, PAGE),
        ("=", PAGE),
        ("__Secure-a=1", PAGE),
        ("__Host-a=1; Secure; Path=/; Domain=shop.co.uk", PAGE),
    ],
    ids=lambda value: value[:30],
)
def test_refused(text, url):
    assert parse(text, url) is None


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "github.io"])
def test_a_host_that_is_no_domain_may_name_itself(host):
    cookie = parse(f"a=1; Domain={host}", f"http://{host}:8000/")
    assert (cookie.domain, cookie.host_only) == (host, True)


@pytest.mark.parametrize(
    ("attributes", "expires"),
    [
        ("Expires=Tue, 14 Nov 2023 22:13:30 GMT", NOW + 10),
        ("expires=Tuesday, 14-Nov-23 22:13:30 GMT", NOW + 10),
        ("Expires=Tue Nov 14 22:13:30 2023", NOW + 10),
        ("Expires=Thu, 01-Jan-70 00:00:00 GMT", 0),
        ("Max-Age=5; Expires=Thu, 01 Jan 1970 00:00:00 GMT", NOW + 5),
        ("Max-Age=-1", 0),
        ("Max-Age=" + "9" * 400, NOW + cookies.MAX_SECONDS),
        ("Max-Age=soon; Expires=31 Feb 2030 00:00:00; Expires=0", None),
    ],
)
def test_expiry(attributes, expires):
    cookie = parse(f"a=1; {attributes}")
    assert cookie.expires == expires and cookie.expired(NOW) == (expires == 0)


def test_keys_and_order():
    jar = {c.key: c for c in map(parse, ["z=1; Path=/", "a=2; Path=/", "z=3; Path=/a", "z=4; Path=/"])}
    assert cookies.header(jar.values(), PAGE, NOW) == "z=3; z=4; a=2"


def test_domains():
    assert cookies.domains("a.b.shop.test") == ("a.b.shop.test", "b.shop.test", "shop.test")
    assert all(cookies.domains(host) == (host,) for host in ("localhost", "127.0.0.1", "::1"))


@given(st.lists(st.sampled_from([";", "=", "; Domain=", "; Expires=", "; Max-Age=", "; Path="]) | st.text()))
def test_any_header_is_refused_or_stays_one_line_for_its_site(pieces):
    cookie = parse("".join(pieces))
    assert cookie is None or (cookie.domain.endswith("shop.co.uk") and "\n" not in cookie.name + cookie.value)
