import pytest

from declarative.definition import DefinitionError
from tests.support.server import Reply, redirect


def shop(site, rows, listing="", target="", fields="{sku: i}", more="", **settings):
    """Each row is a name and a link."""
    site.web["/"] = "".join(
        f"<p><b>{name}</b>" + (f"<a href={to}>x</a><a href=/no>y</a>" if to else "") for name, to in rows
    )
    return site.crawl(
        "start_urls: [SITE/]\npages:\n"
        f"  list: {{each: p, fields: {{name: b, _n: b}}, detail: {{css: a, to: one}}, {listing}}}\n"
        f"  one: {{fields: {fields}, {target}}}\n  {more}",
        **settings,
    )


def pairs(items):
    return [(item["name"], item["sku"]) for item in items]


def test_items_share_a_target_also_through_redirects(site, web):
    web["/x"], web["/old"], web["/older"], web["/y"] = "<i>1</i>", redirect("/x"), redirect("/y"), "<i>2</i>"
    rows = [("a", "/x"), ("b", "/x#top"), ("c", "/old"), ("d", "/older"), ("e", "/older")]
    assert pairs(shop(site, rows)) == [("a", "1"), ("b", "1"), ("c", "1"), ("d", "2"), ("e", "2")]
    assert web.targets().count("/older") == 1 and "/no" not in web.targets()


def test_an_item_is_written_whatever_becomes_of_its_target(site, web, other):
    web["/500"], web["/empty"], web["/zip"] = Reply(status=500), "<p>", Reply(b"PK", type="application/zip")
    web["/robots.txt"], web["/away"] = "User-agent: *\nDisallow: /secret", redirect(f"{other.url}/")
    targets = [None, "/404", "/500", "/empty", "/zip", "/secret", "/away", f"{other.url}/"]
    assert shop(site, enumerate(targets), retries=0) == [{"name": str(n), "sku": None} for n in range(len(targets))]
    assert site.failures == {"HTTP 500": [f"{web.url}/500"]} and site.note("list: detail found no link with 'a'")


def test_a_null_overwrites_nothing_and_a_value_does(site, web):
    web["/x"], web["/y"] = "<i>1</i>", "<i>2</i><b>Better</b>"
    items = shop(site, [("a", "/x"), ("b", "/y")], fields="{sku: i, name: b}")
    assert pairs(items) == [("a", "1"), ("Better", "2")] and list(items[0]) == ["name", "sku"]


@pytest.mark.parametrize("middle", ["<i>1</i>", ""])
def test_a_chain(site, web, middle):
    web["/x"], web["/maker"] = f"{middle}<a href=/maker>m</a>", "<u>Ada</u>"
    items = shop(site, [("a", "/x"), ("b", "/404")], target="detail: {css: a, to: by}", more="by: {fields: {by: u}}")
    assert [list(item.values()) for item in items] == [["a", "1" if middle else None, "Ada"], ["b", None, None]]


def test_where_on_the_listing_saves_the_fetch(site, web):
    web["*"] = "<i>1</i>"
    assert pairs(shop(site, [("a", "/x"), ("b", "/y")], listing="where: {name: {match: b}}")) == [("b", "1")]
    assert web.targets() == ["/", "/y"]


@pytest.mark.parametrize(
    "rules", [{"target": "where: {sku: {min: 2}}"}, {"fields": "{sku: {css: i, regex: '2', required: true}}"}]
)
def test_the_target_can_drop_the_whole_item(site, web, rules):
    web["/x"], web["/y"], web["/z"] = "<i>1</i>", "<i>2</i>", "<p>"
    assert pairs(shop(site, [("a", "/x"), ("b", "/y"), ("c", "/z"), ("d", "/x")], **rules)) == [("b", "2")]
    assert site.note("dropped by its detail page")["count"] == 3


def test_where_on_the_listing_cannot_name_the_targets_field(site, web):
    with pytest.raises(DefinitionError, match="move this condition to the page type 'one'"):
        shop(site, [], listing="where: {sku: {min: 2}}")
    assert not web.hits


@pytest.mark.parametrize("on", ["listing", "target"])
@pytest.mark.parametrize(
    ("names", "kept"),
    [
        ("name", "a1 b1"),
        ("_n", "a1 b1"),
        ("sku", "a1 a2"),
        ("_s", "a1 a2"),
        ("name, sku", "a1 a2 b1"),
        ("_n, _s", "a1 a2 b1"),
    ],
)
def test_unique_by_fields_of_either_page(site, web, on, names, kept):
    web["*"] = lambda hit: f"<i>{hit.path[-1]}</i>"
    rows = [("a", "/x1"), ("a", "/x2"), ("b", "/y1"), ("a", "/z1")]
    items = shop(site, rows, fields="{sku: i, _s: i}", **{on: f"unique: [{names}]"})
    assert " ".join(map("".join, pairs(items))) == kept


def test_items_without_an_identity_are_not_equal(site):
    assert len(shop(site, [("a", "/404"), ("b", None)], listing="unique: [sku]")) == 2


def test_limits_count_whole_items_and_spare_detail_pages(site, web):
    web["*"] = "<i>1</i>"
    rows = [(n, f"/{n}") for n in range(9)]
    assert [item["sku"] for item in shop(site, rows, max_items=3)] == ["1"] * 3
    assert [item["sku"] for item in shop(site, rows, max_depth=0)] == ["1"] * 9


def test_a_target_built_from_the_items_fields(site, web):
    web["/"], web["/api"] = [{"id": 1}, {"id": 2}], lambda hit: {"sent": hit.body.decode()}
    assert site.crawl("""
        start_urls: [SITE/]
        pages:
          list: {format: json, each: '@', fields: {_id: id}, detail: {url: /api, form: {id: '${_id}'}, to: one}}
          one: {format: json, fields: {sent: sent}}
    """) == [{"sent": "id=1"}, {"sent": "id=2"}]


def test_a_target_leads_on_to_items_of_its_own(site, web):
    web["/x"], web["/review"] = "<i>1</i><a href=/review>r</a>", "<q>Good</q>"
    rules = {"target": "follow: [{css: a, to: review, carry: {sku: i}}]", "more": "review: {fields: {text: q}}"}
    assert shop(site, [("a", "/x")], **rules) == [
        {"_type": "list", "name": "a", "sku": "1"},
        {"_type": "review", "sku": "1", "text": "Good"},
    ]


def test_a_link_that_goes_nowhere_does_not_make_the_listing_its_own_detail_page(site, web):
    web["/"] = '<h1>Listing</h1><li><b>a</b><a href="#">more</a></li>'
    assert site.crawl("""
        start_urls: [SITE/]
        pages:
          listing: {each: li, fields: {name: b}, detail: {css: a, to: more}}
          more: {fields: {title: h1}}
    """) == [{"name": "a", "title": None}]
