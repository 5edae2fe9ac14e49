"""What counts as a change, and what does not."""

import pytest

from declarative.definition import check
from tests.support.server import Reply
from tests.watch.conftest import DETAILS, LIST, STOCK

REFUSED = Reply(status=403)


def test_an_item_is_new_changes_goes_and_comes_back(shop):
    shop.begin()
    assert "starting point" in shop.said and shop.stats["changes"] == {"new": 0, "changed": 0, "gone": 0, "back": 0}
    shop.stock(n1=5, n2=None, mug=1)
    assert shop.run() == [("changed", "n1", {"price": 101}), ("new", "mug"), ("gone", "n2")]
    assert "Changes: 1 new, 1 changed, 1 gone\n" in shop.said
    shop.cli("status", "site.yaml")
    assert "Changes: 1 new, 1 changed, 1 gone\n" in shop.cli.said
    assert shop.run() == [] and "Changes: none" in shop.said
    shop.stock(n1=5, n2=7, mug=1)
    assert shop.run() == [("back", "n2", {"price": 102})]


def test_what_is_not_reported_is_still_known(shop):
    shop.begin("events: [changed, gone], where: {price: {max: 50}}")
    shop.stock(mug=1, n1=60, n2=None)
    assert shop.run() == []
    shop.stock(n1=40)
    assert shop.run() == [("changed", "n1", {"price": 60}), ("gone", "mug")]


def test_a_bound_may_be_a_var_or_a_value_of_the_run(shop):
    definition = "vars: {most: 50}" + LIST.replace("name: b", "name: b, due: {css: u, type: date}")
    shop.begin("where: {price: {max: '${most}'}, due: {min: '${run.date}'}}", definition)
    rows = (("late", 1, 2001), ("dear", 99, 2999), ("good", 1, 2999))
    shop.stock("".join(f"<li><b>{name}</b><i>{price}</i><u>{year}-01-01</u></li>" for name, price, year in rows))
    assert shop.run() == [("new", "good")]


@pytest.mark.parametrize("limit", [["--limit", "20"], ["--limit", "99", "-o", "all.csv"]])
def test_a_limited_run_is_no_starting_point_and_changes_nothing(shop, limit):
    shop.define()
    assert shop.run(*limit) == shop.run() == []
    shop.stock(n1=5)
    assert shop.run(*limit) == []
    assert shop.run() == [("changed", "n1", {"price": 101})]


def test_max_items_finds_what_is_new_but_not_what_is_gone(shop):
    shop.begin(definition=LIST + "settings: {max_items: 20}\n")
    shop.stock(n0=None)
    assert shop.run() == [("new", "n20")] and "1 missing item. The run is not complete, as it ended at" in shop.said


@pytest.mark.parametrize("answer", [REFUSED, Reply(status=404), "<title>Just a moment</title>"])
def test_a_lost_detail_page_is_no_change_and_hides_none(shop, answer):
    shop.begin(definition=DETAILS.replace("title: h1", "title: h1, price: {css: i, type: int}"))
    shop.web["/p/n1"] = "<h1>One</h1><i>1</i>"
    assert shop.run() == [("changed", "n1", {"price": 101, "title": "/p/n1"})]
    shop.web["/p/n1"] = answer
    assert shop.run() == shop.run() == []
    shop.web["/p/n1"] = "<h1>Uno</h1><i>1</i>"
    assert shop.run() == [("changed", "n1", {"title": "One"})]


def test_a_value_that_was_never_read_arrives_in_silence(shop):
    shop.web["/p/n1"] = REFUSED
    shop.begin(definition=DETAILS)
    del shop.web.routes["/p/n1"]
    assert shop.run() == []
    shop.web["/p/n1"] = "<h1>One</h1>"
    assert shop.run() == [("changed", "n1", {"title": "/p/n1"})]


def test_a_value_that_a_detail_page_no_longer_has_is_a_change(shop):
    shop.web["/p/n1"] = "<h1>One</h1><p>Sale</p>"
    shop.begin(definition=DETAILS.replace("title: h1", "title: h1, note: p"))
    shop.web["/p/n1"] = "<h1>One</h1>"
    assert shop.run() == [("changed", "n1", {"note": "Sale"})]


def test_a_lost_file_is_no_change(shop):
    shop.web["*"] = Reply(b"%PDF", type="application/pdf")
    shop.begin(definition=LIST.replace("url: {css: a, type: url}", "sheet: {css: a, type: file}"))
    shop.web["/p/n1"] = REFUSED
    shop.stock(n1=5)
    assert shop.run() == [("changed", "n1", {"price": 101})] and shop.stats["failed"] == 1


def test_a_new_item_waits_for_the_field_that_where_asks_about(shop):
    shop.begin("where: {title: {match: mug}}", DETAILS)
    shop.stock(mug=1)
    shop.web["/p/mug"] = REFUSED
    assert shop.run() == [] and "Not reported yet: 1 item" in shop.said
    del shop.web.routes["/p/mug"]
    assert shop.run() == [("new", "mug")]


def test_a_key_that_lacks_a_lost_part_is_no_other_item(shop):
    shop.begin(definition=DETAILS, key="key: [name, title]")
    shop.web["/p/n1"] = REFUSED
    assert shop.run() == [] and "1 item without a key" in shop.said


def test_a_retry_adds_what_the_failure_held_back(shop):
    shop.begin(definition=DETAILS)
    shop.stock(n1=5, n2=None)
    shop.web["/p/n7"] = REFUSED
    assert shop.run() == [("changed", "n1", {"price": 101}), ("gone", "n2")]
    shop.web["/p/n7"] = "<h1>Seven</h1>"
    assert shop.run("--retry-failed") == [("changed", "n7", {"title": "/p/n7"})] and "2 changed, 1 gone" in shop.said


def test_a_run_that_goes_on_after_an_edit_is_no_standard_for_the_edited_field(shop):
    shop.web["/p/n1"] = REFUSED
    shop.begin(definition=DETAILS)
    shop.define(definition=DETAILS.replace("title: h1", "title: {css: h1, transform: [upper]}"))
    del shop.web.routes["/p/n1"]
    assert shop.run("--retry-failed") == shop.run() == []
    shop.web["/p/n1"] = "<h1>One</h1>"
    assert shop.run() == [("changed", "n1", {"title": "/P/N1"})]


def test_an_older_run_that_is_reopened_is_not_compared(shop):
    shop.begin(definition="vars: {day: 1}\nexpect: {ignore_vars: [day]}" + LIST)
    shop.stock(n1=5)
    assert len(shop.run("--var", "day=2")) == 1
    assert shop.run("--retry-failed") == [] and "run 2 is newer" in shop.said


def test_fields_that_follow_the_clock_or_an_ignored_var_do_not_count(shop):
    made = "_at: {value: '${run.started_at:%H.%M}'}, note: {value: 'at ${_at}'}, label: {value: '${label}'}, name: b"
    head = "vars: {day: 1, label: 'day ${day}'}\nexpect: {ignore_vars: [day]}"
    shop.begin(definition=head + LIST.replace("name: b", made))
    shop.stock(n1=5)
    assert shop.run("--var", "day=2") == [("changed", "n1", {"price": 101})]
    shop.cli("changes", "site.yaml", "-o", "all.csv")
    assert "note_before" not in (shop.cli.folder / "all.csv").read_text(encoding="utf-8")


def test_an_edit_reaches_the_fields_made_from_it_and_the_items_that_are_away(shop):
    definition = LIST.replace("name: b", "name: b, _cost: i, label: {value: 'at ${_cost}'}")
    shop.begin("fields: [label]", definition)
    shop.stock(n1=None)
    assert shop.run() == [("gone", "n1")]
    shop.define("fields: [label]", definition.replace("_cost: i", "_cost: b"))
    assert shop.run() == [] and "the rule was edited: label" in shop.said
    shop.stock()
    assert shop.run() == [("back", "n1")]


@pytest.mark.parametrize("hook_key", ["process: shout", "page_fields: {loud: {css: b, transform: [{python: loud}]}}"])
def test_an_edit_to_python_is_no_change(shop, hook_key):
    python = "def loud(value): return value + '!'\ndef shout(item, response): return item | {'loud': loud('a')}\n"
    shop.cli.write(python, "hooks.py")
    shop.begin(definition=f"python: hooks.py{LIST}    {hook_key}\n")
    shop.cli.write(python.replace("!", "?"), "hooks.py")
    assert shop.run() == []
    shop.stock(n1=5)
    assert shop.run() == [("changed", "n1", {"price": 101})]


def test_an_edit_to_the_key_is_a_new_starting_point_but_for_the_keys_that_stay(shop):
    shop.begin()
    shop.stock(n1=5)
    shop.define(definition=LIST.replace("name: b", "name: {css: b, transform: [{replace: {n2: m2}}]}"))
    assert shop.run() == [("changed", "n1", {"price": 101})]
    assert shop.run() == []
    shop.define(key="key: url")
    assert shop.run() == []
    shop.stock(n1=5, n3=None)
    assert shop.run() == [("gone", f"{shop.web.url}/p/n3")]


def test_a_new_var_is_an_edit_and_another_value_is_another_series(shop):
    shop.begin()
    shop.define("output: 'in-${town}.jsonl'", "vars: {town: Oslo}" + LIST)
    shop.stock(n1=5)
    assert len(shop.run()) == 1
    shop.stock(n2=5)
    assert shop.run("--var", "town=Bergen") == shop.history("--var", "town=Bergen") == []
    assert [len(path.read_bytes().splitlines()) for path in sorted(shop.cli.folder.glob("in-*"))] == [0, 1]
    shop.cli("clean", "site.yaml", "--watch", "--var", "town=Bergen")
    shop.stock(n3=5)
    assert shop.run("--var", "town=Bergen") == [] and len(shop.history()) == 1


def test_items_that_share_a_key_are_neither_changed_nor_gone_nor_later_new(shop):
    shop.stock("<li><b>n1</b><i>1</i></li>")
    shop.begin()
    shop.stock("<li><b>n2</b><i>1</i></li><li><i>1</i></li>")
    assert shop.run() == [] and "2 items that share a key" in shop.said and "1 item without a key" in shop.said
    shop.stock(n2=5)
    assert shop.run() == [("changed", "n2", {"price": 102})]


@pytest.mark.parametrize(
    ("definition", "key"),
    [
        (LIST.replace("name: b", "_code: b") + "    unique: [_code]\n", "mug"),
        (DETAILS + "    unique: [title]\n", "/p/mug"),
    ],
)
def test_the_key_may_be_hidden_or_on_the_detail_page(shop, definition, key):
    shop.begin(definition=definition, key="")
    shop.stock(mug=1)
    assert shop.run() == [("new", key)]


def test_each_item_type_has_its_own_key_and_table(shop):
    pages = "    follow: [{css: a, to: product}]\n  product:\n    fields: {title: h1}\n    unique: [title]\n"
    shop.begin("output: changes.csv", LIST + pages)
    shop.stock(mug=1)
    assert shop.run() == [("new", "mug"), ("new", "/p/mug")]
    assert "/p/mug" in (shop.cli.folder / "changes.product.csv").read_text(encoding="utf-8")


def test_expanded_fields_are_watched_and_edited_one_by_one(shop):
    definition = """
start_urls: [SITE/]
pages:
  main:
    fields: {rows: {css: li, many: true, fields: {name: b, price: {css: i, type: int}, text: a}}}
    expand: rows
"""
    shop.begin(definition=definition)
    shop.define(definition=definition.replace("text: a", "text: b"))
    shop.stock(n1=5, mug=1)
    assert shop.run() == [("changed", "n1", {"price": 101}), ("new", "mug")]


def test_an_edit_reaches_through_calc_and_when(shop):
    made = "_n: {css: i, type: int}, twice: {calc: _n * 2}, dear: {css: b, when: {_n: {min: 50}}}, name: b"
    shop.begin(definition=LIST.replace("name: b", made))
    shop.define(definition=LIST.replace("name: b", made.replace("css: i", "css: b, regex: '[0-9]+'")))
    assert shop.run("--accept") == [] and "edited: twice, dear" in shop.said


def test_a_table_is_watched_by_its_own_columns(shop):
    def table(prices):
        rows = "".join(f"<tr><td>{name}<td>{price}" for name, price in prices.items())
        shop.web["/"] = f"<table><tr><th>name<th>Price{rows}</table>"

    table(STOCK)
    shop.begin(definition="start_urls: [SITE/]\npages: {main: {each: {table: table}}}\n")
    table(STOCK | {"n1": 5})
    assert shop.run() == [("changed", "n1", {"Price": "101"})]


@pytest.mark.parametrize(
    ("watch", "id", "words"),
    [
        ("", "missing-key", "unique: [FIELD]"),
        ("{key: [nmae]}", "unknown-field", "did you mean"),
        ("{key: name, ignore: [_x]}", "unknown-field", "starts with _"),
        ("{key: name, where: {cost: {max: 1}}}", "unknown-field", "cost"),
        ("{key: name, where: {price: {max: cheap}}}", "bad-value", "a number"),
        ("{key: name, fields: price, ignore: url}", "conflict", "keep one"),
        ("{key: name, output: changes.rss}", "bad-output", ".atom"),
        ("{key: name, output: {path: changes.db, append: true}}", "bad-output", "whole history"),
        ("{key: name, notify: me@example.org}", "bad-url", "mailto://"),
    ],
)
def test_a_mistake_is_named(watch, id, words):
    (found,) = check("site.yaml", text=f"{LIST.replace('SITE', 'http://a')}watch: {watch}")
    assert found.id == id and words in str(found)


def test_explain_says_what_is_watched_and_hides_the_address(shop):
    shop.define("ignore: [url], output: changes.csv, notify: 'https://127.0.0.1/hooks/s3cret-token'")
    shop.cli("explain", "site.yaml")
    assert "by the key [name]: price\n  written to changes.csv\n  sent to " in shop.cli.out
    assert "s3cret" not in shop.cli.out
