"""Login forms: telling one from content, and logging in by it."""

import pytest

from declarative.authoring.init.login import Account, asks_for_login, log_in
from rubberneck.errors import RubberneckError
from tests.authoring.init.pages import CARD, each, page
from tests.support.server import Reply

PASSWORD = "otter ${and} 7 reeds"
FORM = """<form action=/find><input name=q></form><form method=post action=/door><input type=hidden name=token value=k9>
    <label>Name:</label><input name=name><label>Password:</label><input type=password name=secret><button>Go</button>
    </form>"""


def club(web, *, refusal=None, welcome="<a href=/logout>Leave</a>"):
    """/pots is for members. Others are sent to the form, or get the `refusal`."""

    def door(hit):
        if hit.method == "POST" and hit.form == {"token": "k9", "name": "ada", "secret": PASSWORD}:
            return Reply(welcome, headers={"Set-Cookie": "member=yes-indeed"})
        return page(FORM)

    def pots(hit):
        if "member=yes" in (hit.headers["Cookie"] or ""):
            return page(each(CARD))
        return refusal or Reply(status=302, headers={"Location": "/door"})

    web["/door"] = door
    web["/pots"] = pots
    return f"{web.url}/pots"


REFUSALS = {"a redirect": None, "in place": Reply(page(FORM)), "with status 403": Reply(page(FORM), status=403)}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_form_in_place_of_the_content_is_found_and_filled_in(web, refusal):
    url = club(web, refusal=REFUSALS[refusal])
    assert asks_for_login(url)
    keys = log_in(url, Account("ada", PASSWORD)).written()
    assert keys["form"] == {"name": "ada", "secret": "${env.RUBBERNECK_PASSWORD}"}
    assert "logout" in keys["success"] and "secret" in keys["expired"]
    assert "/logout" not in web.targets()


def test_without_a_link_to_log_out_success_is_that_no_password_is_asked_for(web):
    assert "not(" in log_in(club(web, welcome="<p>Hello</p>"), Account("ada", PASSWORD)).success


def test_a_login_box_beside_content_is_no_login_page(web):
    web["/"] = page(each(CARD) + FORM)
    assert not asks_for_login(web.url)


def test_a_wrong_password_is_refused_and_not_shown(web):
    with pytest.raises(RubberneckError, match="nothing was written") as raised:
        log_in(club(web), Account("ada", "heron-55"))
    assert "heron-55" not in str(raised.value)
