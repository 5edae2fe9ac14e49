from pathlib import Path

import pytest

from declarative.authoring.repair.edit import overrides
from declarative.definition import check, load

BASE = """\
name: family
start_urls: [{from_file: urls.txt}]
settings: {headers: {A: base, B: base}, cookies: cookies.txt}
pages:
  main:
    fields: {title: h1, price: {css: b, type: price}, note: i}
    follow: [{css: a, match: x}, nav a]
"""


def write(**texts):
    for name, text in texts.items():
        (path := Path(name.replace("_", "/") + ".yaml")).parent.mkdir(exist_ok=True)
        path.write_text(text)


def test_mappings_are_merged_and_the_rest_is_replaced():
    write(
        common_base=BASE,
        common_middle="extends: base.yaml\nsettings: {headers: {B: own}}",
        site="extends: common/middle.yaml\npages: {main: {fields: {price: {css: u}, note: null, tag: s}, follow: [b]}}",
    )
    site = load("site.yaml")
    page = site.pages["main"]
    assert [(one.name, one.selection.css, one.type) for one in page.fields] == [
        ("title", ("h1",), None),
        ("price", ("u",), "price"),
        ("tag", ("s",), None),
    ]
    assert (site.name, len(page.follow), site.settings.headers) == ("site", 1, {"A": "base", "B": "own"})
    assert (site.start_urls[0].folder, site.settings.cookie_file) == (Path("common"), Path("common/cookies.txt"))


def test_an_edit_to_the_base_is_an_edit_to_the_rules():
    write(base=BASE, site="extends: base.yaml")
    before = load("site.yaml").rules_digest
    write(base=BASE.replace("h1", "h2"))
    assert load("site.yaml").rules_digest != before


@pytest.mark.parametrize(
    ("base", "site", "places"),
    [
        (
            BASE.replace("price}", "money}"),
            "settings: {rate: -1}",
            ["site.yaml:2 bad-value", "base.yaml:6 unknown-choice"],
        ),
        (BASE.replace("price}", "money}"), "pages: {main: {fields: {price: b}}}", []),
        (BASE, "pages: {main: {fields: {price: {xpath: //b}}}}", ["site.yaml:2 conflict"]),
        (BASE + "    nxet: a", "", ["base.yaml:8 unknown-key"]),
        ("extends: site.yaml", "", ["base.yaml:1 conflict"]),
        ("extends: none.yaml", "", ["base.yaml:1 missing-file"]),
        ("extends: [a, b]", "", ["base.yaml:1 bad-value"]),
        ("- a", "", ["base.yaml:1 wrong-type"]),
        (BASE, "pages: null", ["site.yaml:1 missing-key"]),
    ],
    ids=range(9),
)
def test_a_message_names_the_file_that_it_is_about(base, site, places):
    write(base=base, site=f"extends: base.yaml\n{site}")
    assert [f"{one.file}:{one.line} {one.id}" for one in check("site.yaml") if one.severity == "error"] == places


@pytest.mark.parametrize("own", ["", "pages:\n  main:\n    fields:\n      tag: s  # ours\n"])
@pytest.mark.parametrize(
    ("at", "old", "changed"),
    [
        (("fields", "title"), "h1", "//u"),
        (("fields", "price"), "b", {"type": "price", "xpath": "//u"}),
        (("follow", 0), "a", {"xpath": "//u", "match": "x"}),
    ],
)
def test_a_repair_overrides_the_bases_selector(own, at, old, changed):
    write(base=BASE, site=(text := f"extends: base.yaml\n{own}"))
    before = load("site.yaml").written
    edited = next(overrides(text, ("pages", "main", *at), {"css": old}, {"xpath": "//u"}, before))
    before["pages"]["main"][at[0]][at[1]] = changed
    assert load("site.yaml", text=edited).written["pages"] == before["pages"] and ("# ours" in edited) == bool(own)


@pytest.mark.parametrize(
    ("line", "id", "words"),
    [
        ("  v: {calc: prise * 2}", "unknown-field", "did you mean 'price'"),
        ("  v: {calc: v * 2}", "unknown-field", "above it"),
        ("  v: {calc: 'open(1)'}", "bad-calc", "open()"),
        ("  v: {calc: price.real}", "bad-calc", "more than arithmetic"),
        ("  v: {calc: price ** 9}", "bad-calc", "more than arithmetic"),
        ("  v: {calc: 'price * 1,5'}", "bad-calc", "with a point"),
        ("  v: {calc: '${price} + 1'}", "bad-calc", "without ${ }"),
        ("  v: {transform: [{lookup: {in: towms, by: id}}]}", "unknown-field", "'towns'"),
        ("  v: {transform: [{lookup: {in: towns}}]}", "missing-key", "needs 'by'"),
        ("  v: {transform: [{lookup: {in: towns, by: idd}}]}", "unknown-field", "'id'"),
        ("  v: {css: u, when: {prise: {exists: true}}}", "unknown-field", "'price'"),
        ("  v: {first: [{css: a, type: file}]}", "conflict", "inside 'first'"),
        ("  v: {value: '${run.date+7x}'}", "unknown-placeholder", "+7d"),
        ("  v: {value: '${word+1d}'}", "bad-placeholder", "needs a date"),
        ("expand: tag", "unknown-field", "'tags'"),
        ("expand: price", "bad-value", "many: true"),
        ("  v: {many: true, fields: {price: b}}\n    expand: v", "duplicate-key", "two fields"),
    ],
)
def test_mistakes_in_the_keys_for_reach(line, id, words):
    top = "vars: {word: a, towns: [{id: 1}]}\nstart_urls: [http://a.test/]\npages:\n  main:\n    fields:\n"
    fields = "      price: {css: b, type: price}\n      tags: {css: i, many: true}\n    "
    (found,) = check("site.yaml", text=top + fields + line)
    assert (found.line, found.id) == (8, id) and words in f"{found.message} {found.hint}"
