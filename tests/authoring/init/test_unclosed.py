"""`init` on a list whose rows are never closed."""

import pytest

from declarative.authoring.infer.examples.example import Example
from tests.authoring.init.jobs import column, ids, init, run
from tests.authoring.init.pages import NAMES, each

CELLS = "<a href=/p/{n}>{name}</a><span>£{price}</span>"


@pytest.mark.parametrize("row", [f"<div class=row>{CELLS}", f"<div>{CELLS}", f"<font size=2><p>{CELLS}</p>"])
@pytest.mark.parametrize("examples", [[], [Example("title", (NAMES[1],))]], ids=["alone", "by an example"])
def test_it_is_followed_to_its_end(web, examples, row):
    web["/1"] = f"<main>{each(row, range(4))}</main><a href=/2>Next</a>"
    web["/2"] = f"<main>{each(row, range(4, 8))}</main>"
    assert ids(init(f"{web.url}/1", examples)) == []
    assert column(run(), "title") == list(NAMES[:8])


@pytest.mark.parametrize("line", ["", "<hr>"])
def test_a_title_before_its_row_stays_with_it(web, line):
    web["/"] = "<main>" + each("<h2><a href=/p/{n}>{name}</a></h2>" + line + "<div class=body><span>£{price}</span>")
    init(web.url)
    closed = each("<h2><a href=/p/{n}>{name}</a></h2>" + line + "<div class=body><span>£{price}</span></div>")
    items = run()
    web["/"] = f"<main>{closed}"
    assert items == run()
    assert column(items, "title") == list(NAMES[: len(items)])
    assert None not in column(items, "price")
