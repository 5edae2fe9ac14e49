"""What a valid definition becomes."""

import math
import textwrap
from datetime import UTC, datetime
from pathlib import Path

import pytest

from declarative.definition import Settings, check, load, node_at, read_settings
from declarative.definition.model import Selection
from declarative.definition.template import render
from rubberneck.errors import UsageError
from rubberneck.model import Render
from rubberneck.registry import ComponentSpec

START = "start_urls: [http://shop.test/]\n"
SITE = START + "pages: {main: {fields: {title: h1}}}\n"


def site(text, **options):
    return load("shop.yaml", text=textwrap.dedent(text), **options)


def page(rules):
    return site(START + "pages:\n  main:\n" + textwrap.indent(textwrap.dedent(rules), "    ")).pages["main"]


def field(text):
    return page(f"fields:\n  it: {text}").fields[0]


def test_defaults():
    definition = site(SITE)
    assert (definition.name, definition.settings, definition.warnings) == ("shop", Settings(), ())
    assert definition.start_urls[0].to == "main" and definition.pages["main"].item_type == "shop"
    assert [output.path.render({}) for output in definition.outputs] == ["shop.jsonl"]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[(text, text) for text in ("no", "010", "12:30", "2026-01-02", "1e3", "+47", "True", "~", "1_000", "0x1F")],
        *[("true", True), ("null", None), ("-12", -12), ("0.5", 0.5), ("'12'", "12"), ('"\\ud83d\\ude00"', "😀")],
    ],
)
def test_only_plain_numbers_truths_and_null_are_not_text(written, value):
    default = field(f"{{css: b, default: {written}}}").default
    assert default == value and type(default) is type(value)


def test_a_number_stays_as_typed_where_text_is_expected():
    assert field("{label: 1.10}").selection.label == "1.10"
    assert field("{css: b, type: text, default: 1.10}").default == "1.10"
    assert field("{value: 1.10, type: text}").selection.value.render({}) == "1.10"
    assert field("{transform: [{map: {1.10: 1.10, no: false}}]}").transforms[0].argument == {"1.10": 1.1, "no": False}
    request = (
        site(SITE.replace("http://shop.test/", "{url: http://a/, query: {v: 1.10}, body: {v: 1.10}}"))
        .start_urls[0]
        .request
    )
    assert (render(request.query, {}), render(request.body, {})) == ({"v": "1.10"}, {"v": 1.1})


@pytest.mark.parametrize(
    ("rules", "bare", "key"),
    [
        ("each: li", "name", "css"),
        ("each: li", "./b", "xpath"),
        ("format: json", "name", "json"),
        ("format: json\neach: rows", "(name)", "json"),
        ("each: {css: script, json: rows}", "name", "json"),
        ("each: {structured: Product}", "name", "json"),
        ("each: {from: {json: rows}}", "name", "json"),
        ("format: json\neach: {from: html, css: li}", "name", "css"),
        ("each: {table: table}", "(Price) / kg", "column"),
        ("format: csv", "2024", "column"),
        ("each: item", "dc:creator", "css"),
    ],
)
def test_a_bare_selector_is_read_by_its_context(rules, bare, key):
    selection = page(f"{rules}\nfields:\n  it: {bare}").fields[0].selection
    assert getattr(selection, key) in (bare, (bare,))


def test_contexts_nest_and_end():
    main = page("""
        each: {json: rows}
        page_fields: {title: h1}
        fields:
          card: {from: html, css: div, fields: {name: b}}
        next: a.next
    """)
    card = main.fields[0]
    assert (card.selection.source.json, card.fields[0].selection.css) == ("html", ("b",))
    assert (main.page_fields[0].selection.css, main.next.rule.selection.css) == (("h1",), ("a.next",))


def test_item_types():
    pages = "pages:\n  list: {each: li, fields: {a: b}, detail: {css: a, to: more}%s}\n  more: {fields: {c: d}}\n"
    assert site(START + pages % "").pages["list"].item_type == "shop"
    several = site(START + pages % ", follow: [{css: a, to: x}]" + "  x: {fields: {e: f}, item_type: things}")
    assert [one.item_type for one in several.pages.values()] == ["list", "more", "things"]


def test_a_link_rule_without_a_selection_reads_its_own_element_unless_it_builds_a_request():
    own, built = page("follow: [{match: /p/}, {url: /p/1}]").follow
    assert (own.selection, built.selection) == (Selection(at=own.at), None)


def test_next_and_render():
    main = page("next: {param: at, in: body, start: 0, step: 50, max_pages: .last}\nrender: {click: button, scroll: 2}")
    assert (main.next.within, main.next.start, main.next.step, main.next.rule.selection) == ("body", 0, 50, None)
    assert main.next.max_pages.selection.css == (".last",) and main.render == Render(None, ("button",), 2)
    assert page("render: true").render == Render() and page("render: false").render is None


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("1..3", [1, 2, 3]),
        ("0..100..50", [0, 50, 100]),
        ("3..1", [3, 2, 1]),
        ("08..10", ["08", "09", "10"]),
        ("'1..${last}'", [1, 2]),
        ("'${kinds}'", ["a", "b"]),
        ("[no, 007, 7]", ["no", "007", 7]),
    ],
)
def test_for(written, values):
    text = SITE.replace("http://shop.test/", "{url: 'http://a/${n}', for: {n: %s}}" % written)  # noqa: UP031
    assert list(site("vars: {last: 2, kinds: [a, b]}\n" + text).start_urls[0].loops["n"]) == values


def test_anchors_and_merges():
    text = """
        x-money: &money {type: price, locale: de, css: i}
        x-fields: &common {first: h1, second: h2}
        start_urls: [http://a/]
        pages:
          main:
            fields: {<<: *common, second: h3, cost: {css: b, <<: *money}}
    """
    first, second, cost = site(text).pages["main"].fields
    assert (first.name, second.selection.css, cost.type, cost.selection.css) == ("first", ("h3",), "price", ("b",))


def test_a_models_place_leads_to_its_text():
    text = "x-a: &a {css: b.cost}\r\n" + START + "pages:\r\n  main:\r\n    follow: ['a.é']\r\n    fields: {n: {<<: *a}}"
    main = load("shop.yaml", text=text).pages["main"]
    nodes = [node_at(text, main.follow[0].at), node_at(text, (*main.fields[0].selection.at, "css"))]
    assert [text[node.start_mark.index : node.end_mark.index] for node in nodes] == ["'a.é'", "b.cost"]
    with pytest.raises(KeyError):
        node_at(text, ("pages", "other"))


def test_var_overrides_keep_the_kind_of_the_default():
    text = "vars: {code: a, n: 1, kinds: [a], more: [a]}\n" + SITE
    given = {"code": "${007}", "n": "5", "kinds": "x, 2", "more": "['x,y']"}
    assert site(text, vars=given).vars == {"code": "${007}", "n": 5, "kinds": ["x", 2], "more": ["x,y"]}
    with pytest.raises(UsageError, match="did you mean 'code'"):
        site(text, vars={"cod": "1"})


def test_a_var_that_is_a_number_is_sent_as_typed():
    start = "{url: 'http://a/${v}', query: {v: '${v}'}}"
    request = site("vars: {v: 1.10}\n" + SITE.replace("http://shop.test/", start)).start_urls[0].request
    assert (request.url.render_url({}), render(request.query, {})) == ("http://a/1.10", {"v": "1.10"})


def test_a_field_hides_a_var_only_below_itself():
    text = (
        "vars: {a: var, page: 2}\n"
        + START
        + "pages: {m: {fields: {a: {value: '${a}'}, b: {value: '${a} ${page} ${page.url}'}}}}"
    )
    first, second = (one.selection.value for one in site(text).pages["m"].fields)
    values = {"a": "field", "page.url": "here"}
    assert (first.render(values), second.render(values)) == ("var", "field 2 here")


def test_the_environment(monkeypatch):
    monkeypatch.setenv("KEY", "s3cret")
    monkeypatch.setenv("SLOTS", "3")
    monkeypatch.delenv("UNSET", raising=False)
    definition = site("""
        vars: {key: '${env.KEY}', home: '${env.UNSET}'}
        start_urls: ['http://a/?k=${key}', '${home}/x']
        pages: {main: {}}
        settings: {concurrency: '${env.SLOTS}', per_host: '${env.UNSET}'}
        components: {downloader: '${env.UNSET}'}
        output: ${env.UNSET}
    """)
    assert definition.environment == {"KEY": "s3cret", "SLOTS": "3", "UNSET": None} and not definition.warnings
    assert definition.start_urls[0].request.url.render_url({}) == "http://a/?k=s3cret"
    assert (definition.settings.concurrency, definition.settings.per_host) == (3, 4)
    assert "s3cret" not in repr(definition.vars)


def test_what_is_overridden_needs_no_environment():
    text = "vars: {key: '${env.UNSET}'}\nsettings: {proxy: '${env.UNSET}'}\n" + SITE
    assert site(text, vars={"key": "k"}, overrides={"proxy": ""}).environment == {}


def test_login_and_run_placeholders():
    text = """
        login: {url: http://a/, fields: {token: {json: token}}}
        settings: {headers: {Authorization: 'Bearer ${login.token}'}, files_dir: 'files/${run.date}'}
        output: out-${run.date}.csv
    """
    definition = site(textwrap.dedent(text) + SITE, started_at=datetime(2026, 3, 4, tzinfo=UTC))
    assert definition.settings.headers == {"Authorization": "Bearer ${login.token}"}
    assert (definition.settings.files_dir, definition.outputs[0].path.names) == ("files/2026-03-04", ("run.date",))


SETTINGS = [
    ("timeout", "1.5m", 90),
    ("retry_wait", "0.02", 0.02),
    ("resume_within", "7d", 604800),
    ("cache", "off", None),
    ("cache", "2h", 7200),
    ("rate", "unlimited", math.inf),
    ("rate", "2.5", 2.5),
    ("max_bytes", "2 MB", 2 * 2**20),
    ("max_depth", "0", 0),
    ("max_items", "none", None),
    ("robots", "false", False),
    ("allowed_domains", "any", "any"),
    ("allowed_domains", "[A.org, '*.b.org']", ("a.org", "b.org")),
    ("headers", "{X-Version: 1.10}", {"X-Version": "1.10"}),
    ("auth", "{user: me, password: 007}", ("me", "007")),
    ("verify_tls", "ca.pem", "ca.pem"),
    ("locale", "no", "no"),
    ("files_dir", "2026", "2026"),
]


@pytest.mark.parametrize(("name", "text", "value"), SETTINGS)
def test_a_setting_reads_the_same_from_the_file_and_the_command_line(name, text, value):
    assert (
        site(f"{SITE}settings:\n  {name}: {text}").settings == read_settings({name: text}) == Settings(**{name: value})
    )


def test_set_takes_text_as_it_is_and_wins():
    overrides = {"user_agent": "me: #1 ${x}", "allowed_domains": "a.org, b.org", "retries": "0"}
    settings = site(SITE + "settings: {retries: 9}", overrides=overrides).settings
    assert settings == Settings(user_agent="me: #1 ${x}", allowed_domains=("a.org", "b.org"), retries=0)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("concurency", "1", "did you mean 'concurrency'"),
        ("concurrency", "many", "whole number"),
        ("timeout", "0", "above 0"),
        ("timeout", "", "30s"),
        ("headers", "A: b", "{NAME: VALUE}"),
        ("headers", "{A: b", "never closed"),
        ("timezone", "Oslo", "Europe/Oslo"),
    ],
)
def test_a_wrong_set_is_a_usage_error(name, text, said):
    with pytest.raises(UsageError, match=f"--set {name}: .*{said}"):
        read_settings({name: text})


def test_components():
    components = site(
        "vars: {with: urllib}\n"
        + SITE
        + "components:\n  downloader: ${with}\n  pipeline: {sqlite: {table: 2026}}\n"
        + "  downloader_middlewares: [cache, {referer: false}]"
    ).components
    assert (components.downloader, components.pipeline.options) == (ComponentSpec("urllib"), {"table": "2026"})
    assert components.downloader_middlewares == (ComponentSpec("cache"), ComponentSpec("referer", enabled=False))


def test_expect():
    expect = site(SITE + "expect: {min_items: 0, max_failed: 7%, max_drop: 0, fields: {title: 99.5 %}}").expect
    assert (expect.min_items, expect.max_failed, expect.max_drop, expect.fields) == (0, 7 / 100, 0, {"title": 0.995})


def test_the_python_file_is_beside_the_definition_and_is_not_run():
    Path("sites").mkdir()
    Path("sites/hooks.py").write_text("raise SystemExit")
    definition = load("sites/shop.yaml", text=SITE + "python: hooks.py\ncomponents: {downloader: mine}")
    assert definition.python == Path("sites/hooks.py") and definition.components.downloader.name == "mine"
    assert [(warning.id, warning.severity) for warning in definition.warnings] == [("unknown-component", "warning")]


def test_the_digest_follows_the_rules_and_not_their_layout():
    def digest(fields, rest=""):
        return site(f"{START}pages:\n  main:\n    fields: {fields}\n{rest}").rules_digest

    assert digest("{a: h1, b: h2}") == digest("\n      a: 'h1'  # note\n      b: h2", "settings: {rate: 1}")
    changed = ["{a: h1, b: h2}", "{b: h2, a: h1}", "{a: h1, b: h3}", "{a: {value: 1.1}}", "{a: {value: 1.10}}"]
    assert len(set(map(digest, changed))) == len(changed)


def test_a_bad_output_is_quoted_whole_and_as_written(monkeypatch):
    monkeypatch.setenv("OUT", "s3cret")
    text = "start_urls: [https://a.example/]\npages: {p: {fields: {a: h1}}}\noutput: 'a; b ${env.OUT}.xyz'\n"
    [found] = check("site.yaml", text=text)
    assert (found.id, found.message) == ("bad-output", "unknown output format for 'a; b ${env.OUT}.xyz'")
    assert found.hint.startswith("choose from: ")
