"""What a page's scripts see and do, on the real Chromium."""

import shutil
from contextlib import closing

import pytest

from rubberneck.downloader.browser import BrowserDownloader
from rubberneck.model import Render, Step
from tests.downloader.browser.test_browser import browser, items, page  # noqa: F401
from tests.downloader.peers import get
from tests.support.server import Reply

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


def test_the_locale_and_the_time_zone(web):
    web["/"] = page("add(navigator.language); add((1234.5).toLocaleString()); add(new Date(0).getHours())")
    with closing(BrowserDownloader(locale="pt_BR", timezone="Asia/Tokyo")) as downloader:
        downloader.open()
        assert items(get(downloader, web.url)) == ["pt-BR", "1.234,5", "9"]


def test_controls_have_their_present_values_but_for_secrets(browser, web):  # noqa: F811
    web["/"] = page(
        "a.value = 'new'; b.value = 'note'; c.value = 'L'; d.checked = false; e.value = 'hunter2'",
        """<input id=a value=old><textarea id=b>old</textarea><select id=c><option selected>S<option>L</select>
        <input id=d type=checkbox checked><input id=e type=password><input id=f>""",
    )
    response = get(browser, web.url, render=Render(steps=(Step("fill", "#f", "s3cret", secret=True),)))
    assert response.css("#a::attr(value), #b::text, [selected]::text, [checked]").getall() == ["new", "note", "L"]
    assert "s3cret" not in response.text and not response.css("#e[value]")


@pytest.mark.parametrize("box", ["", "height: 400px; overflow: auto"])
def test_scrolling_passes_every_part(browser, web, box):  # noqa: F811
    web["/"] = page(
        """document.querySelectorAll('li').forEach((li, n) => new IntersectionObserver(
            seen => { if (seen[0].isIntersecting) li.textContent = n }).observe(li))""",
        f"<ol style='{box}'>{'<li style=height:500px>-' * 7}</ol>",
    )
    assert items(get(browser, web.url, render=Render(scroll=1))) == list("0123456")


@pytest.mark.parametrize(("kind", "load"), [("classic", "importScripts('/name.js')"), ("module", "import '/name.js'")])
def test_a_worker_runs(browser, web, kind, load):  # noqa: F811
    web["/name.js"] = Reply("self.unit = 'kg'", type="text/javascript")
    web["/work.js"] = Reply(
        f"{load}; fetch('/stock').then(r => r.text()).then(text => postMessage(text + unit))", type="text/javascript"
    )
    web["/stock"] = "41"
    web["/"] = page(
        f"new Worker('/work.js', {{type: '{kind}'}}).onmessage = got => add(got.data)",
        """<link rel=icon href=/icon.png><link rel=manifest href=/app.json>
        <script>navigator.sendBeacon('/beacon')</script>""",
    )
    assert items(get(browser, web.url, render=Render(wait_for="li"))) == ["41kg"]
    assert {hit.path for hit in web.hits} == {"/", "/work.js", "/name.js", "/stock"}
