"""Each mistake is reported once, at its place. In these texts, » marks where a diagnostic points."""

import textwrap

import pytest

from declarative.definition import DefinitionError, check, load

START = "start_urls: [http://shop.test/]\n"
PAGES = "pages: {main: {fields: {title: h1}}}\n"


def assert_found(marked, *ids, says=""):
    lines = marked.split("\n")
    places = [
        (number, len("".join(parts[:count])) + 1)
        for number, parts in enumerate((line.split("»") for line in lines), 1)
        for count in range(1, len(parts))
    ]
    found = check("site.yaml", text=marked.replace("»", ""))
    assert [((one.line, one.column), one.id) for one in found] == list(zip(places, ids, strict=True)), found
    assert says in "\n".join(f"{one.message} {one.hint}" for one in found)
    return found


def on_page(rules):
    return f"{START}pages:\n  main:\n{textwrap.indent(rules, '    ')}\n"


EATEN = {
    "a: »#price": "'#price'",
    "a: »div #price  # note": "'div #price'",
    "a: {css: »#price, type: int}": "'#price'",
    "a: {css: »div #price}": "'div #price'",
    "a:\n  css:\n    - »#price": "'#price'",
    'a: »a[title="x # y"]': """'a[title="x # y"]'""",
    "a: »//th[.='No #1']": "'//th[.=''No #1'']'",
    "a:\n  label: »Order #": "'Order #'",
    "a:\n  regex: »Item #(\\d+)": "'Item #(\\d+)'",
    "a:\n  default: »#N/A": "'#N/A'",
    "a: »[itemprop=price]": "'[itemprop=price]'",
    "a: {css: »[itemprop=price]}": "'[itemprop=price]'",
    "a: {css: »[data-id]}": "'[data-id]'",
    "a: {css: »[itemscope]}": "'[itemscope]'",
    "a: »[lang=en] b": "'[lang=en] b'",
    "a: {css: »a[href], type: url}": "'a[href]'",
    "a: {\n  css: »a[href],\n  type: url}": "'a[href]'",
    "a: {css: [»a[href], b]}": "'a[href]'",
    "a: {css: »h1, h2, h3, many: true}": "'h1, h2, h3'",
    "a: {xpath: »substring(., 2)}": "'substring(., 2)'",
    "a: {json: »[0]}": "'[0]'",
    "a: {json: »[].id}": "'[].id'",
    "a: {json: »@}": "'@'",
    "a: {json: »{n: name}}": "'{n: name}'",
    'a: {regex: »"\\d+"}': "'\\d+'",
    'a: {regex: »"\\bkg"}': "'\\bkg'",
    "a: {regex: »\\d{1,3}, css: b}": "'\\d{1,3}'",
    "a: {regex: »[0-9]+}": "'[0-9]+'",
    "a: {value: »${page.url}/x}": "'${page.url}/x'",
    "a: {label: »Price:, css: b}": "'Price:'",
    "a: {type: date, date_format: »%d/%m}": "'%d/%m'",
    "a: {transform: [{map: {x: 1, »*: 0}}]}": "'*'",
    "a: »* > b": "'* > b'",
    "a: »> b": "'> b'",
    "a:\n  join: »|": "'|'",
    "a: {<<: »*nowhere, css: b}": "no anchor",
    "a: {css: »b type: date, year: next}": "comma",
    "a: »*nowhere": "no anchor",
    "a: {default: »!none x}": "'!none x'",
    "a: {default: »&amp }": "'&amp'",
    "a: »'a[rel='next']'": "'a[rel=''next'']'",
    'a: »"a[rel="next"]"': """'a[rel="next"]'""",
    "a: »'h1": "never closed",
    "a: »“#price”": "'#price'",
}
FIELDS = {
    "a: {css: h1, »requierd: true}": ("unknown-key", "'required'"),
    "a: {»CSS: h1}": ("unknown-key", "'css'"),
    "a: {»css:h1}": ("unknown-key", "space"),
    "a: h1\n»a: h2": ("duplicate-key", "line 5"),
    "»a:": ("empty-value", "selector"),
    "a: {css: h1, »required}": ("empty-value", "true or false"),
    "a: {css: h1, required: »yes}": ("wrong-type", "write true"),
    "a: »[h1, h2]": ("wrong-type", "fallbacks"),
    "a: {type: »money}": ("unknown-choice", "price"),
    "a: {transform: »lower}": ("wrong-type", "list"),
    "a: {transform: [»lowr]}": ("unknown-choice", "'lower'"),
    "a: {transform: [»split]}": ("unknown-choice", "needs a value"),
    "a: {transform: [{split: ',', »strip: x}]}": ("conflict", "of its own"),
    "a: {transform: [{regex_replace: {»'(': x}}]}": ("bad-regex", "'('"),
    "a: {transform: [{regex_replace: {x: »'\\1'}}]}": ("bad-regex", "replacement"),
    "a: {transform: [{python: »tidy}]}": ("missing-key", "python: hooks.py"),
    'a: »<p title="x" class="price big">': ("bad-css", "'p.price.big'"),
    'a: »id="price"': ("bad-css", "'#price'"),
    "a: »h3 a/@href": ("bad-css", "'h3 a::attr(href)'"),
    "a: »div.w-1/2": ("bad-css", r"'.w-1\/2'"),
    "a: »div..x": ("bad-css", "div..x"),
    "a: »li:frist-child": ("bad-css", "frist-child"),
    "a: »div\xa0b": ("bad-css", "U+00A0"),
    "a: {css: [h1, »//h2]}": ("bad-css", "xpath: '//h2'"),
    "a: »a[href=/x]": ("bad-css", '[href="/x"]'),
    "a: {xpath: »'//h1[@a='}": ("bad-xpath", "//h1[@a="),
    "a: {json: »first-name}": ("bad-jmespath", '"first-name"'),
    "a: {json: »lenght(a)}": ("bad-jmespath", "'length'"),
    "a: {json: »entries()}": ("bad-jmespath", "1 argument"),
    "a: {regex: »(a}": ("bad-regex", "(a"),
    "a: {value: »'${page.ulr}'}": ("unknown-placeholder", "${page.url}"),
    "a: {value: »'${b}'}\nb: h1": ("unknown-placeholder", "above"),
    "a: {value: »'${value}'}": ("unknown-placeholder", "link rule"),
    "a: {value: »'${login.token}'}": ("unknown-placeholder", "login.token"),
    "a: {value: »'${page.url'}": ("bad-placeholder", "$${"),
    "a: »${page.url}": ("bad-placeholder", "{value: '${page.url}'}"),
    "a: {css: b, »xpath: //b}": ("conflict", "css"),
    "a: {label: x, »value: y}": ("conflict", "label"),
    "a: {many: true, »join: x}": ("conflict", "many"),
    "a: {»date_format: '%d'}": ("missing-key", "type: date"),
    "a: {type: date, date_format: »DD/MM/YYYY}": ("bad-value", "%d"),
    "a: {type: date, timezone: »Oslo}": ("bad-value", "Europe/Oslo"),
    "a: {locale: »german}": ("bad-value", "de"),
    "a: {attr: »'@href'}": ("bad-value", "href"),
    "a: »{css: h1": ("syntax", "never closed"),
    "a: {css: h1}»}": ("syntax", "closes nothing"),
    "»a:h1": ("syntax", "space"),
    "a: h1\n»b h2": ("syntax", "colon"),
    "a: h1\n  »b: h2\n  c: h3": ("syntax", "indented"),
    "a: h1\n»\tb: h2": ("indentation", "tab"),
    "a: h»\x001": ("syntax", "U+0000"),
} | {text: ("needs-quotes", says) for text, says in EATEN.items()}


@pytest.mark.parametrize("text", FIELDS)
def test_a_mistake_in_a_field_hides_no_other(text):
    id, says = FIELDS[text]
    rules = "fields:\n" + textwrap.indent(text, "  ") + "\n  z: »h1[\nfollow: [{css: a, to: »elsewhere}]"
    assert_found(on_page(rules), id, "bad-css", "unknown-page", says=says)


RULES = {
    "follow: »a": ("wrong-type", "list"),
    "follow: »[rel=next]": ("needs-quotes", "['[rel=next]']"),
    "follow: [{css: a, match: »[0-9]}]": ("needs-quotes", "'[0-9]'"),
    "follow: [{url: »'/x/${value}'}]": ("unknown-placeholder", "nothing is selected"),
    "follow: [{css: a, form: {}, »body: x}]": ("conflict", "form"),
    "follow: [{css: a, method: »PSOT}]": ("unknown-choice", "POST"),
    "follow: [{css: a, headers: {»'A b': c}}]": ("bad-value", "header"),
    "each: li\nfields: {id: b}\nfollow: [{url: »'/${id}'}]": ("unknown-placeholder", "each item"),
    "each: {css: tr, »header_row: 2}\nfields: {a: b}": ("missing-key", "table"),
    "each: »[data-id]\nfields: {a: Unit price (€)}": ("needs-quotes", "'[data-id]'"),
    "format: »jsno\nfields: {a: 'b[0].c'}": ("unknown-choice", "'json'"),
    "»next: {max_pages: 3}": ("missing-key", "param"),
    "next: {css: a, »step: 2}": ("missing-key", "param"),
    "next: {param: p, step: »0}": ("bad-value", "step"),
    "next: {css: a, »carry: {a: b}}": ("unknown-key", "follow rule"),
    "fields: {price: b}\nwhere: {»prise: {min: 1}}": ("unknown-field", "'price'"),
    "fields: {price: b}\nwhere: {price: {min: 2, max: »1}}": ("conflict", "min"),
    "fields: {name: b}\nunique: [»nam]": ("unknown-field", "'name'"),
    "page_fields: {a: h1}\nfields: {»a: b}": ("duplicate-key", "page_fields"),
    "fields: {a: b}\n»detail: a": ("missing-key", "'to'"),
    "fields: {a: b}\ndetail: {css: a, to: »main}": ("bad-detail", "main -> main"),
    "render: {wait_for: »'li['}": ("bad-css", "li["),
    "render: {steps: [{click: a, »press: Enter}]}": ("conflict", "a step of its own"),
    "render: {steps: [»{optional: true}]}": ("missing-key", "fill, select"),
    "render: {steps: [{»clik: a}]}": ("unknown-key", "'click'"),
    "render: {steps: [{fill: {'a[': »b}}]}": ("bad-css", "a["),
    "render: {steps: [{fill: {a: »'${town}'}}]}": ("unknown-placeholder", "town"),
    "render: {steps: [{fill: {a: »'${page.url}'}}]}": ("unknown-placeholder", "no page here yet"),
    "render: {capture: »'api('}": ("bad-regex", "api("),
    "render: {capture: api}\nformat: »html": ("conflict", "JSON"),
    "next: {»click: button}": ("missing-key", "render: true"),
    "render: true\nnext: {click: button, »param: page}": ("conflict", "click"),
    "»fields\n  a: h1": ("syntax", "colon"),
}


@pytest.mark.parametrize("text", RULES)
def test_a_mistake_on_a_page_type(text):
    id, says = RULES[text]
    assert_found(on_page(text), id, says=says)


TOP = {
    "login: {url: 'http://a/', submit: form, »render: true}": ("conflict", "steps"),
    "»concurrency: 2": ("unknown-key", "settings"),
    "version: »2": ("bad-value", "1"),
    "name: »../shop": ("bad-value", "slashes"),
    "python: »hooks.py": ("missing-file", "hooks.py"),
    "vars: {a: »'${b}', b: 1}": ("unknown-placeholder", "above"),
    "settings: {concurrency: »-1}": ("bad-value", "from 1"),
    "settings: {max_pages: »1_000}": ("bad-value", "digits"),
    "settings: {timeout: »soon}": ("bad-value", "30s"),
    "settings: {rate: »0}": ("bad-value", "unlimited"),
    "settings: {verify_tls: »no}": ("bad-value", "false"),
    "settings: {encoding: »klingon}": ("bad-value", "utf-8"),
    "settings: {allowed_domains: [»https://a.org]}": ("bad-value", "example.org"),
    "settings: {»auth: {user: me}}": ("missing-key", "password"),
    "settings: {proxy: »'socks4://me:hunter2@a'}": ("bad-url", "http://"),
    "settings: {user_agent: »'${page.url}'}": ("unknown-placeholder", "no page"),
    "vars: {n: x}\nsettings: {retries: »'${n}'}": ("wrong-type", "${n}"),
    "components: {downloader: »sesion_pool}": ("unknown-component", "'session_pool'"),
    "components: {downloader: {urllib: »false}}": ("bad-value", "middleware"),
    "components: {pipeline: {sqlite: {»tabel: x}}}": ("unknown-option", "'table'"),
    "components: {pipeline: {sqlite: {table: »[x]}}}": ("wrong-type", "text"),
    "components: {downloader_middlewares: [cache, »cache]}": ("duplicate-key", "twice"),
    "output: »out.docx": ("bad-output", ".xlsx"),
    "output: {path: »out.csv, append: true}": ("bad-output", "database"),
    'output: »"C:\\new\\table.csv"': ("bad-value", "single quotes"),
    "expect: {max_failed: »5}": ("bad-value", "5%"),
    "expect: {fields: {»titel: 90%}}": ("unknown-field", "'title'"),
    "»login: {submit: form}": ("missing-key", "'url'"),
    "x-a: &a [»*a]": ("limit", "inside"),
    "»```": ("syntax", "remove this line"),
    "»---\nname: other": ("syntax", "second document"),
}


@pytest.mark.parametrize("text", TOP)
def test_a_mistake_at_the_top(text):
    id, says = TOP[text]
    assert "hunter2" not in str(assert_found(START + PAGES + text, id, says=says)[0])


STARTS = {
    "»shop.test/teas": ("bad-url", "'https://shop.test/teas'"),
    "»urls.txt": ("bad-url", "from_file"),
    "»http://a/ http://b/": ("bad-url", "several"),
    "{url: »${site}/x}": ("needs-quotes", "'${site}/x'"),
    "{url: »http://a/?b=1}": ("needs-quotes", "'http://a/?b=1'"),
    "»${sight}/x": ("unknown-placeholder", "${site}"),
    "»{to: main}": ("missing-key", "sitemap"),
    "{»link: http://a/}": ("unknown-key", "url"),
    "{url: 'http://a/${n}', for: {n: »1-5}}": ("bad-value", "1..50"),
    "{url: 'http://a/${n}', for: {n: »1..5..0}}": ("bad-value", "step"),
    "{url: http://a/, »match: x}": ("missing-key", "sitemap"),
}


@pytest.mark.parametrize("text", STARTS)
def test_a_mistake_in_a_start_url(text):
    id, says = STARTS[text]
    assert_found(f"vars: {{site: http://a}}\nstart_urls:\n  - {text}\n{PAGES}", id, says=says)


def test_a_line_that_is_one_level_off():
    assert_found(on_page("»title: h1"), "unknown-key", says="under 'fields'")
    assert_found(on_page("fields:\n  title: h1\n  »next: li.next a"), "indentation", says="move it left")
    assert_found(on_page("format: json\nfields: {next: links.next}"))


def test_both_required_keys_are_asked_for():
    assert_found("»»name: shop", "missing-key", "missing-key", says="start_urls")


def test_what_is_under_a_misspelt_key_is_checked():
    assert_found(f"{START}»page:\n  main:\n    »feilds: {{a: »'h1['}}", "unknown-key", "unknown-key", "bad-css")


def test_a_misspelt_page_type_still_gets_what_is_carried():
    pages = "pages:\n  a: {follow: [{css: a, to: »%s, carry: {c: b}}]}\n  book: {fields: {x: {value: »'${c}${d}'}}}"
    for to in ("bok", "elsewhere"):
        assert_found(START + pages % to, "unknown-page", "unknown-placeholder", says="${d}")


def test_a_file_indented_with_tabs_is_one_mistake():
    assert_found(f"{START}pages:\n»\tmain:\n\t\tfields:\n\t\t\ta: »h1[", "indentation", "bad-css", says="2 more")


def test_a_mistake_under_an_anchor_is_reported_once():
    assert_found("x-a: &a {css: »'h1['}\n" + on_page("fields: {a: *a, b: *a}"), "bad-css")


def test_broken_vars_are_not_missed():
    assert_found("vars: »[last]\nstart_urls: [{url: '${site}', for: {n: '1..${last}'}}]\n" + PAGES, "wrong-type")


def test_a_name_on_an_unreadable_line_is_not_missed():
    assert_found(on_page("fields:\n  a: h1\n    »b: h2\n  c: {value: '${b}'}\nunique: [b]"), "syntax")


def test_the_rules_of_a_detail_page():
    text = f"""{START}pages:
  list:
    each: li
    fields: {{name: b}}
    detail: {{css: a, to: more}}
    where: {{»size: {{min: 1}}}}
    unique: [size]
  more:
    »each: p
    fields: {{size: {{value: »'${{name}}'}}}}
    »next: a
"""
    assert_found(text, "unknown-field", "bad-detail", "unknown-placeholder", "bad-detail", says="carry: [FIELD]")


@pytest.mark.parametrize(
    ("text", "id"),
    [
        (on_page("each: li\nfields: {a: »//b}"), "absolute-xpath"),
        (on_page("fields: {a: {css: li, fields: {b: {xpath: »'(//b)[1]'}}}}"), "absolute-xpath"),
        (on_page("fields: {a: b}") + "  »other: {}", "unreachable-page"),
        (on_page("»each: li"), "no-fields"),
        (on_page("fields: {a: {default: »'${page.url}'}}"), "bad-placeholder"),
        (on_page("fields:\n  a:\n    value: »Shop #1"), "needs-quotes"),
        (on_page("fields: {a: {transform: [{regex_replace: {(a): »$1}}]}}"), "dollar-group"),
        ("vars: {site: null}\nstart_urls: [»'${site}']\n" + PAGES, "null-var"),
    ],
)
def test_a_warning_lets_the_definition_load(text, id):
    (found,) = assert_found(text, id)
    assert found.severity == "warning" and load("site.yaml", text=text.replace("»", "")).warnings == (found,)


def test_a_shifted_date_of_the_run_has_a_value():
    assert_found("start_urls: ['http://shop.test/?from=${run.date}&to=${run.date+7d:%d.%m}']\n" + PAGES)


@pytest.mark.parametrize(
    "text",
    [
        on_page("fields:\n  a: h1 # note\n  b: //h1 #note\n  c: {css: [h1]}\n  d: form#login\nfollow: [a]"),
        on_page("fields: #note\n  a:\th1\t\n\t\n\t# note\n  b: {value: '$${x}'}"),
        on_page("fields: {a: //b, c: {css: [h1,\n\th2]}}") + "description: |\n  a\n  \tb\nsettings:\n",
        on_page("fields: {id: b}\nfollow: [{url: '/${id}'}]"),
        on_page("follow: [{url: '/${id}', carry: {id: b}}]\nnext: {param: p, headers: {X-Page: '${value}'}}"),
        on_page("each: {table: table}\nunique: [Name]\nwhere: {Cost: {min: 1}}") + "expect: {fields: {Name: 1%}}",
        "start_urls: [{from_file: a.csv, url: '${home}/${id}'}]\npages: {a: {fields: {b: {value: '${city}'}}}}",
        "start_urls: [{url: 'http://a/${n}', for: {n: 1..2}}]\npages:\n"
        "  a: {follow: [{css: a, to: b, carry: {c: h1}}]}\n  b: {follow: [{css: a, to: c}]}\n"
        "  c: {fields: {x: {value: '${n} ${c}'}}, unique: [c]}",
        f"python: hooks.py\n{START}pages:\n  a: {{parse: f}}\n  b: {{fields: {{x: {{value: '${{any}}'}}}}}}",
    ],
)
def test_what_only_looks_like_a_mistake(text, tmp_path):
    (tmp_path / "hooks.py").touch()
    assert check("site.yaml", text=text) == []


def test_no_message_shows_the_environment(monkeypatch):
    monkeypatch.setenv("KEY", "hunter2")
    names = ("concurrency", "timeout", "encoding", "locale", "timezone", "amqp_url", "headers", "auth", "robots")
    lines = [
        "vars: {v: '${env.KEY}'}",
        "start_urls: ['${env.KEY}', '${v}/x', {url: http://a/, for: {n: '${v}'}}]",
        "settings: {" + ", ".join(f"{name}: '${{v}}'" for name in names) + "}",
        "components: {downloader: '${v}', scheduler: {memory: '${v}'}}",
        "output: ['${v}', {path: '${v}.csv', append: true}, {path: a.db, append: '${v}'}]",
    ]
    with pytest.raises(DefinitionError) as raised:
        load("site.yaml", text=PAGES + "\n".join(lines))
    assert len(raised.value.diagnostics) == 17 and "hunter2" not in str(raised.value)


def test_how_a_diagnostic_reads():
    with pytest.raises(DefinitionError) as raised:
        load("my site.yaml", text=START + PAGES + '"a\\e[2J": 1')
    assert str(raised.value).split("\n")[:3] == [
        "my site.yaml:3:1: error: unknown key 'a\\x1b[2J' [unknown-key]",
        '  3 | "a\\e[2J": 1',
        "    | ^",
    ]


def test_saved_files_cannot_be_joined():
    assert_found(on_page("fields: {a: {css: img, join: ',', »type: image}}"), "conflict", says="many: true")
