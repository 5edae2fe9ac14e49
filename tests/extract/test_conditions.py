import pytest

from declarative.definition import check

ROWS = [
    {"id": "a", "n": 7, "at": "2026-06-14T23:30:00+00:00", "tags": ["x", "y"], "floor": 5},
    {"id": "b", "n": 20.0, "at": "2026-06-15T10:00:00+00:00", "tags": [], "floor": "on request"},
    {"id": "c", "n": "007", "at": "soon", "floor": 9},
]
RULES = "format: json\neach: '@'\nfields: {id: id, n: n, tags: tags, floor: floor, at: {json: at%s}}\nwhere: {%s}"
RUN = {"run.started_at": "2026-06-14T23:00:00+00:00", "run.date": "2026-06-14"}


@pytest.mark.parametrize(
    ("where", "kept", "incomparable"),
    [
        ("n: {equals: 7}", "a", 0),
        ("n: {equals: ['20', '007']}", "bc", 0),
        ("n: {equals: '${sizes}'}", "ab", 0),
        ("tags: {equals: y}", "a", 0),
        ("tags: {exists: true}", "a", 0),
        ("tags: {exists: false}", "bc", 0),
        ("n: {max: '${limit}'}", "ac", 0),
        ("n: {min: '${floor}'}", "a", 1),
        ("floor: {max: 6}", "a", 1),
        ("at: {max: today}", "a", 1),
        ("at: {max: '${run.date}'}", "a", 1),
        ("at: {min: '2026-06-15T01:00:00+02:00'}", "ab", 1),
        ("at: {max: '2026-06-15 10:00'}", "ab", 1),
        ("id: {min: b}", "bc", 0),
    ],
)
def test_conditions(read, where, kept, incomparable):
    result = read(ROWS, RULES % ("", where), values=RUN, top="vars: {limit: '10', sizes: [7, 20]}")
    assert "".join(item["id"] for item in result.items) == kept
    assert sum("cannot be compared" in note.reason for note in result.notes("dropped")) == incomparable


@pytest.mark.parametrize(("option", "top"), [(", timezone: Asia/Tokyo", ""), ("", "settings: {timezone: Asia/Tokyo}")])
def test_today_is_in_the_fields_timezone(read, option, top):
    result = read(ROWS, RULES % (", type: datetime" + option, "at: {min: today}"), values=RUN, top=top)
    assert [item["id"] for item in result.items] == (["a", "b"] if option else ["b"])


@pytest.mark.parametrize(
    ("type", "bound", "hint"),
    [
        ("price", "cheap", "number"),
        ("price", "'1,5'", "number"),
        ("int", "today", "number"),
        ("int", "'${word}'", "number"),
        ("date", "5", "today"),
        ("date", "13.03.2026", "2026-03-31"),
        ("date", "2026", None),
        ("date", "2026-03", None),
        ("price", "'${page.depth}'", None),
    ],
)
def test_a_bound_of_the_wrong_kind_is_a_mistake(type, bound, hint):
    page = f"{{fields: {{v: {{css: b, type: {type}}}}}, where: {{v: {{min: {bound}}}}}}}"
    found = check("site.yaml", text=f"vars: {{word: a}}\nstart_urls: [http://a.test/]\npages: {{main: {page}}}")
    assert [hint in one.hint for one in found] == ([True] if hint else [])
