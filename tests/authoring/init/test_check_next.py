"""Whether a rule leads on to new items of the same kind."""

import pytest

from declarative.authoring.init.fetching import Access
from declarative.authoring.init.paging import check_next
from declarative.definition.model import Each, LinkRule, Next, PageType, Selection
from tests.authoring.init.pages import CARD, each, page

LIST = PageType(name="pots", each=Each(selection=Selection(css=("li.card",))))


@pytest.mark.parametrize(
    ("start", "css", "fault"),
    [
        (1, "a.on", None),
        (3, "a.on", None),
        (2, "a.back", "next-leads-back"),
        (1, "h3 a", "next-other-kind"),
        (1, "a.again", "next-nothing-new"),
        (1, "a.broken", "next-fails"),
        (1, "a.absent", "next-finds-nothing"),
        (1, "a.from-1", "next-ends-early"),
    ],
)
def test_a_rule_is_followed(web, start, css, fault):
    def answer(hit):
        number = int(hit.query["page"])
        links = f"<a class=again href='?page={number}&view=b'>Grid</a> <a class=broken href=/gone>Help</a>"
        if number > 1:
            links += f"<a class=back href='?page={number - 1}'>Previous</a>"
        if number < 4:
            links += f"<a class='on from-{number}' href='?page={number + 1}'>Next</a>"
        return page(f"<ul>{each(CARD, range(2 * number - 2, 2 * number))}</ul>{links}")

    web["/"] = answer
    web["/p/0"] = page("<h1>Blue Mug</h1>")
    url = f"{web.url}/?page={start}"
    with Access((url,), {}).client() as client:
        found = check_next(client, client.get(url), LIST, Next(rule=LinkRule(selection=Selection(css=(css,)))))
    assert (found and found.id) == fault
