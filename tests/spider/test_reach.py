"""`when` on links, ranges of dates, and requests built from a sitemap."""

from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.support.server import links

pytestmark = pytest.mark.usefixtures("echo")


def test_when_on_follow(site, web):
    web["/"] = "<h1>open</h1>" + links("/b")
    web["/b"] = "<h1>closed</h1>" + links("/c")
    site.page("fields: {state: h1}\nfollow: [{css: a, when: {state: {equals: open}}}]")
    assert web.targets() == ["/", "/b"]


@pytest.mark.parametrize(("way", "second"), [("css: nav a", "/b"), ("param: p", "/?p=2")])
def test_when_on_detail_and_on_next_which_looks_at_the_last_item(site, web, way, second):
    for path, years, then in (("/", (2019, 2026), "/b"), (second, (2025, 2018), "/c")):
        web[path] = "".join(f"<p><b>{year}</b>{links(f'/{year}')}</p>" for year in years) + f"<nav>{links(then)}"
    found = site.crawl(f"""
        start_urls: [SITE/]
        pages:
          main:
            each: p
            fields: {{year: {{css: b, type: int}}}}
            where: {{year: {{min: 2019}}}}
            detail: {{css: a, to: story, when: {{year: {{min: 2020}}}}}}
            next: {{{way}, when: {{year: {{min: 2020}}}}}}
          story: {{fields: {{title: h1}}}}
    """)
    assert [item["title"] for item in found] == [None, "/2026", "/2025"] and len(web.targets()) == 4


def test_detail_and_unique_see_the_expanded_items(site, web):
    web["/"] = "<h1>Tea</h1><p>a<p>b<p>a"
    found = site.crawl("""
        start_urls: [SITE/]
        pages:
          main:
            fields: {_packs: {css: p, many: true, fields: {sku: {type: text}}}, name: h1}
            expand: _packs
            unique: sku
            detail: {url: '/${sku}', to: pack}
          pack: {fields: {title: h1}}
    """)
    assert [list(item.items()) for item in found] == [[("sku", n), ("name", "Tea"), ("title", f"/{n}")] for n in "ab"]


@pytest.mark.parametrize(
    ("loop", "path", "asked"),
    [
        ("2026-11..2027-02", "${d}", ["2026-11", "2026-12", "2027-01", "2027-02"]),
        ("2028-03-01..2028-02-27..2", "${d:%d/%m}", ["01/03", "28/02"]),
        ("2026-12..2026-12", "${d:%Y}?to=${d+1mo-1d}", ["2026?to=2026-12-31"]),
    ],
)
def test_ranges_of_days_and_months(site, loop, path, asked):
    assert site.headings(f"{{url: 'SITE/{path}', for: {{d: {loop}}}}}") == [f"/{one}" for one in asked]


@pytest.mark.parametrize("loop", ["'${run.date}..${run.date+1d}'", "['${run.date}', '${run.date+1d}']"])
def test_for_can_use_the_runs_date(site, loop):
    found = site.headings(f"{{url: 'SITE/${{d}}', for: {{d: {loop}}}}}")
    today = date.fromisoformat(site.summary.started_at[:10])
    assert found == [f"/{today}", f"/{today + timedelta(1)}"]


def test_a_seed_files_date_takes_a_shift_unless_a_column_has_that_name(site):
    Path("a.csv").write_text("Day,print-3d\n2026-03-01,yes\n")
    assert site.headings("{from_file: a.csv, url: 'SITE/${day-1d}/${print-3d}'}") == ["/2026-02-28/yes"]


def test_a_sitemaps_addresses_are_built_into_requests(site, web):
    web["/map"] = (
        "<urlset>" + "".join(f"<url><loc>{web.url}/{one}</loc></url>" for one in ("tea/a", "about")) + "</urlset>"
    )
    found = site.headings("{sitemap: SITE/map, match: /tea/, url: '${value}.json', query: {all: 1}}")
    assert found == ["/tea/a.json?all=1"] and web.targets()[0] == "/map"
