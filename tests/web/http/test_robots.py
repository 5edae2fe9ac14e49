import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from protego import Protego

from rubberneck.web.http.robots import MAX_BYTES, Robots

AGENT = "rubberneck/1.0"
# The rules, a path that they allow, and one that they forbid.
RULES = [
    ("Disallow: /private\nAllow: /private/*/open$", "/private/a/open", "/private/a/open/b"),
    ("Disallow: /a\nAllow: /a\nDisallow: /ab", "/a", "/ab"),
    ("Disallow: /*?\nAllow: /api", "/api?x=1", "/b?"),
    ("Disallow: /*?", "/what%3F", "/what?x"),
    ("Allow: /*?p=\nDisallow: /admin", "/a?p=1", "/admin?p=1"),
    ("Disallow: /$", "/a", "/"),
    ("Disallow: *.pdf$", "/a.pdf?x", "/a.pdf.pdf"),
    ("Disallow: /a*a$", "/a", "/aa"),
    ("Disallow: /a*$", "/b", "/a"),
    ("Disallow: /a$b", "/a", "/a$b"),
    ("Disallow: /a%2A", "/ab", "/a*"),
    ("Disallow: /Fish", "/fish", "/Fish.html"),
    ("Disallow: /café", "/cafe", "/caf%c3%a9"),
    ("Disallow: /%7Eada", "/ada", "/~ada"),
    ("Disallow: /a%2fb", "/a/b", "/a%2Fb"),
    ("Disallow: /", "/robots.txt", "/robots.txt.old"),
    ("Disallow:\nDisallow: /a # Allow: /a", "/", "/a"),
    ("dissallow /a\nDisallowed: /b", "/b", "/a"),
    ("Disallow: /" + "*a" * 50 + "b", "/" + "a" * 5000, "/" + "a" * 50 + "b"),
]
GROUPS = {
    "User-agent: *\nDisallow: /a\nUser-agent: RubberNeck\nDisallow: /b": "b",
    "User-agent: rubberneck/2\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: rubberneck\nDisallow: /c": "ac",
    "User-agent: rubber\nUser-agent: rubberneck-news\nDisallow: /a\nUser-agent: *\nDisallow: /b": "b",
    "User-agent: rubberneck\n\nSitemap: /map\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a": "a",
    "User-agent: rubberneck\nDisallow:\nUser-agent: *\nDisallow: /": "",
    "Disallow: /a\nUser-agent: *\nDisallow: /b": "b",
    "\ufeffUser-agent: *\rDisallow: /a\r\n  disallow : /b": "ab",
    "<html>Not found</html>": "",
}


def forbidden(body, agent=AGENT):
    robots = Robots(body, agent)
    return "".join(name for name in "abc" if not robots.allows(f"http://h/{name}"))


@pytest.mark.parametrize(("rules", "allowed", "refused"), RULES, ids=[rules[:40] for rules, *_ in RULES])
def test_rules(rules, allowed, refused):
    robots = Robots(f"User-agent: *\n{rules}".encode(), AGENT)
    assert robots.allows("http://h" + allowed) and not robots.allows("http://h" + refused)


@pytest.mark.parametrize("text", GROUPS)
def test_groups(text):
    assert forbidden(text.encode()) == GROUPS[text]


def test_a_crawler_is_known_by_its_name_within_a_browsers():
    body = b"User-agent: pricebot\nDisallow: /a\nUser-agent: *\nDisallow: /b"
    assert forbidden(body, "Mozilla/5.0 (compatible; PriceBot/2.1)") == "a"


def test_other_encodings():
    assert forbidden("User-agent: *\nDisallow: /a".encode("utf-16")) == "a"
    robots = Robots(b"User-agent: *\nDisallow: /caf\xe9", AGENT)
    assert not robots.allows("http://h/caf%E9") and robots.allows("http://h/caf%E8")


def test_reading_ends_at_the_last_whole_line_within_the_limit():
    start = b"User-agent: *\nDisallow: /a\n#".ljust(MAX_BYTES - len(b"\nDisallow: /"))
    assert forbidden(start + b"\nDisallow: /b\nDisallow: /c\n") == "a"


@pytest.mark.parametrize(
    ("text", "delay"),
    [
        ("User-agent: *\nCrawl-delay: 0.4", 0.4),
        ("User-agent: *\nDisallow: /a\nCrawl-delay: 86400", 86400),
        ("User-agent: *\nCrawl-delay: 9\nUser-agent: rubberneck\nCrawl-delay: 2", 2),
        ("User-agent: *\nCrawl-delay: 2\nUser-agent: x\nCrawl-delay: 9", 2),
        ("User-agent: x\nCrawl-delay: 9\nUser-agent: *\nDisallow: /a", None),
        ("User-agent: *\nCrawl-delay: nan\nCrawl-delay: -1\nCrawl-delay: inf", None),
    ],
)
def test_delay(text, delay):
    assert Robots(text.encode(), AGENT).delay == delay


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.sampled_from(["Allow", "Disallow"]), st.text("ab/*", max_size=4), st.sampled_from(["", "$"]))
    ),
    st.text("ab/", max_size=5),
)
def test_plain_rules_agree_with_protego(rules, path):
    text = "User-agent: *\n" + "".join(f"{kind}: /a{pattern}{end}\n" for kind, pattern, end in rules)
    url = f"http://h/a{path}"
    assert Robots(text.encode(), AGENT).allows(url) == Protego.parse(text).can_fetch(url, "rubberneck")
