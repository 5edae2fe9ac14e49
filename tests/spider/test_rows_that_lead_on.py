"""`follow` with `per_item`, several detail rules, `as` and `carry`."""

import pytest

from declarative.definition import DefinitionError
from tests.support.server import Reply

STREETS = """
vars: {street: Elm}
start_urls: [SITE/]
pages:
  streets:
    each: li
    fields: {_name: b, _id: {attr: data-id}}
    where: {_name: {equals: '${street}'}}
    follow: [{per_item: true, url: '/days/${_id}', to: days, carry: {road: b}}]
  days: {each: p, fields: {day: {type: text}}}
"""


def bills(site, targets, votes="next: a.next", more="", rule="", **settings):
    site.web["/"] = "".join(f"<li><b>{n}</b>" + (f"<a href={to}></a>" if to else "") for n, to in enumerate(targets))
    items = site.crawl(
        "start_urls: [SITE/]\npages:\n"
        f"  bills: {{each: li, fields: {{name: b}}, detail: [{{css: a, to: votes, as: votes, {rule}}}]}}\n"
        f"  votes: {{each: p, fields: {{vote: i}}, {votes}}}\n  {more}",
        **settings,
    )
    return [item["votes"] and [list(vote.values()) for vote in item["votes"]] for item in items]


def ballots(*votes, next=None):
    return "".join(f"<p><i>{vote}</i></p>" for vote in votes) + (f"<a class=next href={next}></a>" if next else "")


def test_only_the_rows_that_pass_lead_on_and_rows_with_nothing_to_show_are_no_items(site, web):
    web["/"], web["/days/2"] = "<li data-id=1><b>Ash</b><li data-id=2><b>Elm</b>", "<p>Monday<p>Friday"
    assert site.crawl(STREETS) == [{"road": "Elm", "day": "Monday"}, {"road": "Elm", "day": "Friday"}]
    assert "/days/1" not in web.targets()


def test_a_row_that_leads_on_is_still_an_item_if_it_has_something_to_show(site, web):
    web["/"], web["/days/2"] = "<li data-id=2><b>Elm</b>", "<p>Monday"
    items = site.crawl(STREETS.replace("_name", "name"))
    assert items == [{"_type": "streets", "name": "Elm"}, {"_type": "days", "road": "Elm", "day": "Monday"}]


def test_a_list_has_all_its_pages_once_and_no_link_is_an_empty_list(site, web):
    web["/1"], web["/2"], web["/none"] = ballots("a", "b", next="/2"), ballots("c", next="/1"), "<h1>None</h1>"
    found = bills(site, ["/1", "/2", None, "/none", "/dead"], max_depth=0)
    assert found == [[["a"], ["b"], ["c"]], [["c"], ["a"], ["b"]], [], [], None]
    assert sorted(web.targets()).count("/2") == 1


def test_a_list_may_be_paged_by_a_number_and_be_long(site, web):
    def page(hit):
        number = int(hit.target.partition("=")[2] or 1)
        return ballots(number) if number <= 30 else Reply(status=404)

    web["/v"] = page
    assert bills(site, ["/v"], "next: {param: page}") == [[[str(number)] for number in range(1, 31)]]


def test_the_entries_of_a_list_have_their_own_details_conditions_and_identity(site, web):
    web["/1"] = "".join(f"<p><i>{vote}</i><a href=/{vote}></a></p>" for vote in "abac")
    web["/a"], web["/b"], web["/c"] = "<u>Ann</u>", "<u>Bo</u>", "<u>Cy</u>"
    voter = "voter: {fields: {who: u}, where: {who: {exclude: Bo}}}"
    assert bills(site, ["/1"], "unique: vote, detail: {css: a, to: voter}", voter) == [[["a", "Ann"], ["c", "Cy"]]]


def test_a_page_of_a_list_that_fails_is_reported(site, web):
    web["/1"], web["/2"] = ballots("a", next="/2"), Reply(status=500)
    bills(site, ["/1"], retries=0)
    assert site.failures == {"HTTP 500": [f"{web.url}/2"]}


def test_each_page_of_a_list_gets_what_its_own_item_carries(site, web):
    web["/1"], web["/2"] = ballots(0, 1, next="/2"), ballots(1, 0)
    rules = "next: a.next, where: {vote: {equals: '${name}'}}"
    assert bills(site, ["/1", "/1"], rules, rule="carry: name") == [[["0"], ["0"]], [["1"], ["1"]]]


def test_a_list_may_be_a_sheet(site, web):
    web["/"], web["/1.csv"] = "<li><a href=/1.csv>x</a>", "Who,Vote\nAnn,aye\n"
    rules = "a: {each: li, fields: {name: a}, detail: {css: a, to: b, as: votes}}, b: {format: csv}"
    items = site.crawl(f"start_urls: [SITE/]\npages: {{{rules}}}")
    assert items == [{"name": "x", "votes": [{"Who": "Ann", "Vote": "aye"}]}]


@pytest.mark.parametrize(
    "rule, more, words",
    [
        ("carry: nmae", "", "no field 'nmae' to carry"),
        ("", "detail: {css: a, to: bills, as: bills}", "leads back to itself: bills -> votes -> bills"),
        ("", "where: {vote: {equals: '${name}'}}", "unknown placeholder"),
        ("}, {css: a, to: votes, as: name", "", "another field named 'name'"),
    ],
)
def test_mistakes(site, rule, more, words):
    with pytest.raises(DefinitionError, match=words):
        bills(site, [], more, rule=rule)


def test_a_lookup_gives_all_rows_that_match(site, web):
    web["/"] = "<h1>7</h1>"
    top = "vars: {streets: [{ward: 7, name: Oak}, {ward: 8, name: Ash}, {ward: 7, name: Elm}]}"
    field = "{css: h1, join: '+', transform: [{lookup: {in: streets, by: ward, get: name, all: true}}]}"
    assert site.page(f"fields: {{names: {field}}}", top=top) == [{"names": "Oak+Elm"}]
