import json

import pytest
from click.testing import CliRunner

from declarative.cli import main
from tests.support.server import Reply, links

SHOP = """
    start_urls: [SITE/]
    pages:
      listing:
        follow: [{css: a.item, to: item, carry: {shelf: h2}}]
        next: a.more
      item:
        fields: {title: {css: h1, required: true}, price: {css: .price, type: price}}
"""
CARDS = """
    <h1 id="heading">Mugs</h1>
    <div class="card big"><h3><a href="/1" data-sku="7">Blue</a></h3><p class="price_color">£5</p></div>
    <div class="card big"><h3><a href="/2" data-sku="8">Red</a></h3><p class="price_color">ask</p></div>
    <table><tr><th>Colour</th><th>Size</th></tr><tr><td>blue</td><td>L</td></tr></table>
    <script type="application/ld+json">{"@type": "Product", "offers": {"price": 5}}</script>
    <script id="state">window.data = {"stockLevel": 4}</script>
"""


def try_(*args, code=0):
    result = CliRunner().invoke(main, ["try", "site.yaml", *args])
    assert result.exit_code == code, result.output
    return result


@pytest.fixture
def on_file(cli):
    def run(body, rules, *args, name="page.html", code=0):
        (cli.folder / name).write_text(body, encoding="utf-8")
        cli.write(f"start_urls: [SITE/]\npages: {{main: {rules}}}")
        return try_(name, *args, code=code)

    return run


@pytest.fixture
def shop(cli, web):
    web["/"] = "<h2>Empty</h2><a class=more href=/2>more</a>"
    web["/2"] = "<h2>Mugs</h2><a class=item href=/gone>x</a><a class=item href=/mug>x</a>"
    web["/mug"] = "<h1>Mug</h1><p class=price>£5</p>"
    cli.write(SHOP)


def words(text):
    return [line.split() for line in text.splitlines()]


def test_the_first_start_url_with_its_links_and_matches(shop, web):
    shown = try_().stdout
    assert f"next, to 'listing': 1 link\n  {web.url}/2\n" in shown and web.targets() == ["/"]
    assert ["follow", "a.item", "0"] in words(shown) and ["next", "a.more", "1"] in words(shown)


def test_each_link_to_a_detail_page_is_counted_once(cli, web):
    web["/"], web["*"] = CARDS, "<h1>Mug</h1>"
    rules = "{each: .card, fields: {name: h3}, detail: {css: h3 a, to: mug}}"
    cli.write(f"start_urls: [SITE/]\npages: {{main: {rules}, mug: {{fields: {{title: h1}}}}}}")
    assert ["detail", "h3", "a", "2"] in words(try_().stdout)


def test_it_finds_its_way_to_a_page_type(shop, web):
    assert json.loads(try_("--page", "item", "--json").stdout) == [{"shelf": "Mugs", "title": "Mug", "price": 5}]
    assert web.targets() == ["/", "/2", "/gone", "/mug"]


def test_a_page_type_that_nothing_leads_to(shop, web):
    web["/2"] = "<h2>None</h2>"
    assert "leads to the page type 'item'" in try_("--page", "item", code=1).stderr
    assert "did you mean 'item'" in try_("--page", "itme", code=2).stderr


def test_it_names_the_page_type_that_fits(shop, web):
    assert "add --page item" in try_(f"{web.url}/mug", code=1).stdout
    assert ["title", "Mug"] in words(try_(f"{web.url}/mug", "--page", "item").stdout)


def test_failures_are_named(shop, web):
    web["/robots.txt"], web["/locked"] = "User-agent: *\nDisallow: /no", Reply(status=403)
    assert "HTTP 403 (hint: headers" in try_(f"{web.url}/locked", code=1).stderr
    assert "robots.txt" in try_(f"{web.url}/no", "--json", code=1).stderr


def test_a_list_is_a_table_with_what_was_unreadable_or_dropped(on_file):
    rules = "{each: .card, fields: {name: a, price: {css: p, type: price}}%s}"
    shown = on_file(CARDS, rules % "").stdout
    assert ["name", "price"] in words(shown) and ["Red", "null"] in words(shown)
    assert "'price' is not readable as price" in shown and '"ask"' in shown
    result = on_file(CARDS, rules % ", where: {name: {match: Blue}}", "--json")
    assert json.loads(result.stdout) == [{"name": "Blue", "price": 5}] and "does not pass where" in result.stderr


def test_it_gives_what_a_run_gives(cli, web):
    web["/"] = "<li>a</li><li>b</li><li>a</li>" + links("/x")
    cli.write(
        """
        import datetime
        calls = []
        def stamp(item, response):
            calls.append(1)
            return {**item, "n": len(calls), "day": datetime.date(2026, 1, 2)}
        def more(response):
            yield {"name": "c", "n": 0, "day": None}
        """,
        "hooks.py",
    )
    items = cli.crawl(
        "start_urls: [SITE/]\npython: hooks.py\n"
        "pages: {main: {each: li, fields: {name: {}}, unique: [name], process: stamp, parse: more}}"
    )
    assert json.loads(try_("--json").stdout) == items and len(items) == 3


def test_a_hooks_error_has_its_line(cli, web):
    web["/"] = "<h1>A</h1>"
    cli.write("def check(item, response):\n    return item['none']\n", "hooks.py")
    cli.write("start_urls: [SITE/]\npython: hooks.py\npages: {main: {fields: {title: h1}, process: check}}")
    assert "KeyError at hooks.py:2" in try_(code=1).stderr


def test_scraped_text_is_never_markup_or_control(on_file):
    text = "[red]x[/red] [/] :smile: \x1b[2J \x9b1m \u202e \ud83d"
    page, rules = json.dumps({"text": text}), "{format: json, fields: {text: text}}"
    shown, as_json = (on_file(page, rules, *args, name="a.json").stdout for args in ([], ["--json"]))
    assert "[red]x[/red] [/] :smile:" in shown and not set(shown + as_json) & set("\x1b\x9b\u202e")
    assert json.loads(as_json)[0]["text"].startswith(text[:-1])


def test_environment_values_are_not_shown(cli, web, monkeypatch):
    monkeypatch.setenv("KEY", "k3y/value")
    web["/"] = lambda hit: f"<h1>{hit.query['key']}</h1>" + links(hit.target + "&p=2")
    cli.write("start_urls: ['SITE/?key=${env.KEY}']\npages: {main: {fields: {title: h1}, next: a}}")
    shown = try_().output
    web["/"] = None
    assert "k3y" not in shown + try_(code=1).output and "key=***&p=2" in shown


@pytest.mark.parametrize(
    ("name", "body", "rules"),
    [
        ("a.json", '{"rows": [{"name": "Café"}]}', "{format: json, each: rows, fields: {name: name}}"),
        ("a.xml", "<rows><Row><link>Café</link></Row></rows>", "{each: Row, fields: {name: link}}"),
        ("feed", "<?xml version='1.0'?><a><Row><link>Café</link></Row></a>", "{each: Row, fields: {name: link}}"),
        ("a.csv", "name;n\nCafé;1\n", "{format: csv, fields: {name: name}}"),
    ],
)
def test_files_of_each_format(on_file, web, name, body, rules):
    assert json.loads(on_file(body, rules, "--json", name=name).stdout) == [{"name": "Café"}] and web.hits == []


@pytest.mark.parametrize(
    ("selector", "hint"),
    [
        ("p.price-colour", "'p.price_color' has 2 matches: \"£5\""),
        (".price", "'.price_color' has 2 matches"),
        (".heading", "'#heading' has 1 match"),
        ("card", "'.card' has 2 matches"),
        ("div.card big", "'div.card.big' has 2 matches"),
        (".card > a", "'.card a' has 2 matches"),
        ("section.gone div.card h3", "'div.card h3' has 2 matches"),
        ("span.price_color", "'.price_color' has 2 matches"),
        ("p.cost", "the classes: price_color"),
        ("'a[data-skew]'", "'a[data-sku]' has 2 matches"),
        ("'//p[@class=\"price_colour\"]'", "'//p[@class=\"price_color\"]' has 2 matches"),
        ("'/html/body/main/div/h3'", "'//div/h3' has 2 matches"),
        ("{label: Color}", "The label 'Colour' has 1 match"),
        ("{css: a, attr: data-skus}", "Did you mean 'data-sku'?"),
        ("{css: h1, regex: '\\d+'}", 'not in the text, such as "Mugs"'),
        ("{structured: Recipe}", "There are: Product"),
        ("{structured: Product, json: offer.price}", "'offers.price' has 1 match"),
        ("{structured: Product, json: offers.currency}", "no key 'currency' in offers. There are: price"),
        ("{from: .card, css: h4 a}", "'a' has 2 matches"),
        ("'.gone, .card > a'", "'.card a' has 2 matches"),
        (".stockLevel", "seems to be in script#state"),
    ],
)
def test_the_nearest_selector(on_file, selector, hint):
    assert hint in on_file(CARDS, f"{{fields: {{title: h1, it: {selector}}}}}").stdout


@pytest.mark.parametrize(
    ("body", "rules", "hint"),
    [
        (CARDS, "{each: .card, fields: {it: h1}}", "use page_fields"),
        (CARDS, "{each: .cards, fields: {it: a}}", "not tried"),
        (CARDS, "{each: {table: table}, fields: {it: Color}}", "Did you mean 'Colour'?"),
        (CARDS, "{follow: [{submit: form}]}", "follow: submit"),
        ("<div id=app></div><script src=app.js></script>", "{fields: {it: .name}}", "seems to need render"),
        ('{"name": 1}', "{fields: {it: name}}", "format: json"),
        ("<p>no", "{format: json, fields: {it: name}}", "the page is not JSON"),
        ("<p>a", "{fields: {it: 'blink::text'}}", "Nothing here is close"),
        ("title,n\nMug,1\n", "{format: csv, fields: {it: name}}", "There are: title, n"),
        ("name,n\n", "{format: csv, fields: {it: name}}", "no rows under its header"),
        ("", "{fields: {it: h1}}", "The page is empty"),
    ],
)
def test_why_a_page_gives_nothing(on_file, body, rules, hint):
    assert hint in on_file(body, rules, code=1).output


def test_a_bare_column_name_needs_the_format(on_file):
    assert "`format: csv`" in on_file("name,n\nMug,1\n", "{fields: {n: {column: n}, it: name}}", name="a.csv").stdout
