"""The `browser` downloader, on the real Chromium."""

import os
import shutil
import signal
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

from rubberneck.downloader.browser import BrowserDownloader, chromium
from rubberneck.downloader.http import errors
from rubberneck.downloader.http.headers import basic
from rubberneck.errors import RubberneckError
from rubberneck.model import Note, Render, Request
from tests.downloader.peers import PUBLIC, Proxy, Raw, Socks, behind_digest, crawl, fault, get
from tests.support.server import Reply, Web, redirect, wait_until

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

ADD = "const add = text => document.querySelector('ul').insertAdjacentHTML('beforeend', `<li>${text}</li>`);"


def page(script, body=""):
    return f"<!doctype html><ul></ul>{body}<script>{ADD}{script}</script>"


def items(response):
    return response.css("li::text").getall()


def notes(downloader, url, **options):
    return [value.reason for value in downloader.fetch(Request(url, **options)) if isinstance(value, Note)]


@pytest.fixture
def name():
    return "browser"


@pytest.fixture(scope="module")
def browser():
    shared = BrowserDownloader(user_agent="mine/1")
    shared.open()
    yield shared
    shared.close()


@pytest.fixture
def watched(tmp_path):
    """A program that starts Chromium, and a function that gives the process id of each start."""
    program, log = tmp_path / "start-chromium", tmp_path / "starts"
    log.touch()
    program.write_text(f'#!/bin/sh\necho $$ >> "{log}"\nexec chromium "$@"\n')
    program.chmod(0o700)
    return str(program), lambda: [int(line) for line in log.read_text().split()]


def test_scripts_run_and_pictures_are_not_fetched(browser, web):
    body = """<script src=/old.js></script><img src=/a.png onerror="this.src='/none.png'"><video src=/a.mp4></video>
        <noscript><li>no scripts</li></noscript>"""
    script = "fetch('/data', {method: 'POST', body: new Uint8Array([0, 255])}).then(r => r.text()).then(add)"
    web["/"] = Reply(page(f"add(location.hash); add(navigator.userAgent); {script}", body), headers={"ETag": "v1"})
    web["/old.js"], web["/data"] = redirect("/a.js"), lambda hit: time.sleep(0.7) or "茶"
    web["/a.js"] = Reply("document.title = 'ran'", type="text/javascript", headers={"Cache-Control": "max-age=60"})
    response = get(browser, f"{web.url}/#route")
    assert items(response) == ["#route", "mine/1", "茶"] and response.css("title::text").get() == "ran"
    assert response.css("img::attr(src)").get() == "/a.png" and "ETag" not in response.headers and response.private
    assert web.targets() == ["/", "/old.js", "/a.js", "/data"] and web.hits[-1].body == b"\0\xff"
    assert {hit.headers["User-Agent"] for hit in web.hits} == {"mine/1"}
    get(browser, web.url)
    assert web.targets().count("/a.js") == 1


def test_encodings_and_a_moved_address(browser, web):
    text = page("add('茶'); history.pushState(null, '', '/shop/tea')", "<meta charset=shift_jis>")
    web["/"] = Reply(text.encode("cp932"), type="text/html")
    response = get(browser, web.url)
    assert items(response) == ["茶"] and response.follow("mug").url == f"{web.url}/shop/mug"


def test_wait_for(browser, web):
    web["/"] = page("setTimeout(() => add('late'), 1500)")
    assert items(get(browser, web.url, render=Render(wait_for="li"))) == ["late"]
    assert "li::" in fault(browser, web.url, render=Render(wait_for="li::")).detail


CLICKS = {
    "until the button goes": "add(++n); if (n == 3) button.remove()",
    "until nothing comes": "if (n < 3) add(++n)",
    "disabled meanwhile": "button.disabled = true; setTimeout(() => { add(++n); button.disabled = n == 3 }, 700)",
    "a toggle": "if (n++ % 2) document.querySelector('ul').innerHTML = ''; else [1, 2, 3].forEach(add)",
}


@pytest.mark.parametrize("case", CLICKS)
def test_click_repeats_while_it_adds_content(browser, web, case):
    script = f"let n = 0, button = document.querySelector('button'); button.onclick = () => {{ {CLICKS[case]} }}"
    web["/"] = page(
        script, "<p onclick='this.remove()' style='position: fixed; inset: 0'>Cookies?</p><button>more</button>"
    )
    response = get(browser, web.url, render=Render(click=("p", "button")))
    assert items(response) == ["1", "2", "3"] and not response.css("p")


def test_a_click_that_leaves_the_page_is_reported(browser, web):
    web["/"] = page("add('first')", "<a href=/2>next</a>")
    note, response = browser.fetch(Request(web.url, render=Render(click=("a",))))
    assert "another page" in note.reason and items(response) == ["first"] and web.targets() == ["/"]


@pytest.mark.parametrize("render", [Render(click=("button",)), Render(scroll=1)], ids=["click", "scroll"])
def test_content_that_is_replaced_is_reported(browser, web, render):
    script = """let n = 0; const turn = () => document.querySelector('ul').innerHTML = `<li>${++n}`.padEnd(300, '.');
        turn(); onclick = turn; onscroll = () => n < 2 && turn()"""
    web["/"] = page(script, "<button>next</button><style>li {height: 2000px}</style>")
    (reason,) = notes(browser, web.url, render=render)
    assert "replaced content" in reason


@pytest.mark.parametrize(("times", "expected"), [(2, ["1", "2", "3"]), (50, ["1", "2", "3", "4"])])
def test_scroll(browser, web, times, expected):
    script = (
        "let n = 0; add(++n); onscroll = () => n < 4 && innerHeight + scrollY > document.body.offsetHeight && add(++n)"
    )
    web["/"] = page(script, "<style>li {height: 2000px}</style>")
    assert items(get(browser, web.url, render=Render(scroll=times))) == expected


@pytest.mark.parametrize("script", ["location = '/next'", "setTimeout(() => location.replace('/next'), 100)"])
def test_a_scripts_navigation_is_a_redirect(browser, web, script):
    web["/"] = page(f"document.cookie = 'seen=1'; {script}")
    response = get(browser, web.url, render=Render(wait_for="h1"))
    assert (response.status, response.headers["Location"]) == (303, f"{web.url}/next")
    assert response.headers["Set-Cookie"] == "seen=1; Path=/" and web.targets() == ["/"]


def test_a_scripts_form_is_not_passed_over_in_silence(browser, web):
    web["/"] = page("document.forms[0].submit()", "<form method=post action=/next></form>")
    assert fault(browser, web.url).reason == "a script submitted a form" and web.targets() == ["/"]


def test_a_page_that_blanks_itself_fails(browser, web):
    web["/"] = page("location = 'about:blank'")
    assert fault(browser, web.url).id in ("script-left-page", errors.CRASHED)


def test_cookies_and_credentials_stay_with_their_origin(browser, web):
    with Web() as other:
        script = """add(document.cookie.includes('a=1')); document.cookie = 'gone=; max-age=0';
            fetch('/set').then(() => fetch('/away', {mode: 'no-cors', credentials: 'include'}))"""
        web["/"] = Reply(page(script), headers={"Set-Cookie": "b=new"})
        web["/set"], web["/away"] = redirect("/then", cookie="c=3; HttpOnly"), redirect(f"{other.url}/there")
        headers = {"Cookie": "a=1; b=old; gone=1; __Host-d=4", "Authorization": "Bearer k", "X-Key": "k"}
        response = get(browser, web.url, headers=headers)
    then = next(hit.headers for hit in web.hits if hit.path == "/then")
    assert sorted(then["Cookie"].split("; ")) == ["__Host-d=4", "a=1", "b=new", "c=3"] and items(response) == ["true"]
    assert (then["Authorization"], then["X-Key"]) == ("Bearer k", "k")
    (there,) = (hit.headers for hit in other.hits)
    assert "a=1" not in there["Cookie"] and not there["Authorization"] and not there["X-Key"]
    assert response.headers.get_all("Set-Cookie") == ["b=new", "c=3; Path=/", "gone=; Path=/; Max-Age=0"]


def test_a_failed_subrequest_is_reported(browser, web):
    web["/"], web["/data"] = page("fetch('/data')"), Reply(status=503)
    assert notes(browser, web.url) == ["a rendered page's own request failed: HTTP 503"]


def test_nothing_gets_round_the_guard(make, dns):
    with Web(PUBLIC) as public, Raw() as inside, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        url, stun = inside.url, f"stun:127.0.0.1:{udp.getsockname()[1]}"
        public["/hop"] = redirect(url)
        public["/worker.js"] = Reply(f"fetch('{url}')", type="text/javascript")
        public["/"] = page(
            f"""fetch('{url}'); fetch('/hop'); new WebSocket('{url.replace("http", "ws")}'); open('{url}');
            navigator.sendBeacon('{url}'); new Worker('/worker.js'); new SharedWorker('/worker.js');
            navigator.serviceWorker.register('/worker.js');
            const peer = new RTCPeerConnection({{iceServers: [{{urls: '{stun}'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription(); setTimeout(() => add('done'), 1500)""",
            f"<link rel=preconnect href={url}><iframe src={url}></iframe><script src={url}></script>",
        )
        reasons = notes(make(timeout=30), public.url, render=Render(wait_for="li"))
        assert "a rendered page's own request failed: private address" in reasons and inside.accepted == 0
        with pytest.raises(BlockingIOError):
            udp.recv(1)


def test_proxy_tls_and_rate_hold_for_subrequests(make, secure, ca_file, dns):
    secure["/"] = page("[1, 2, 3, 4].forEach(n => fetch(`/${n}`).then(r => r.text()).then(add))")
    with Proxy(secure) as proxy:
        response = get(make(timeout=30, proxy=proxy.url, verify_tls=ca_file, rate=2), "https://shop.test/")
    assert items(response) == ["secret"] * 4
    assert all(later.at - earlier.at > 0.25 for earlier, later in pairwise(secure.hits[1:]))


def test_what_is_not_rendered_starts_no_browser(make, web, watched):
    program, starts = watched
    web["/"], web["/json"], web["/moved"] = page("add(1)"), {"a": 1}, redirect("/")
    every, some = make(chromium=program), make(chromium=program, fallback="curl", user_agent="mine/2")
    assert [get(every, web.url + path).status for path in ("/moved", "/missing")] == [302, 404]
    assert get(every, f"{web.url}/json").json() == {"a": 1}
    assert items(get(every, web.url, is_prerequisite=True)) == []
    for options in ({"role": "index"}, {"save_to": "a.html"}):
        assert items(get(every, web.url, render=Render(), **options)) == []
    assert items(get(some, web.url)) == [] and web.hits[-1].headers["User-Agent"] == "mine/2" and starts() == []
    assert items(get(some, web.url, render=Render())) == ["1"]


def test_bad_pages_fail_alone(make, web):
    web["/hung"], web["/large"] = page("while (true);"), page("add('x'.repeat(9999))")
    web["*"] = lambda hit: page(f"add('{hit.path}')")
    downloader = make(timeout=10, max_bytes=5000)
    with ThreadPoolExecutor(6) as pool:
        hung, large = (pool.submit(fault, downloader, web.url + path) for path in ("/hung", "/large"))
        never = pool.submit(fault, downloader, web.url, render=Render(wait_for="h1"))
        assert list(pool.map(lambda n: items(get(downloader, f"{web.url}/{n}")), range(3))) == [["/0"], ["/1"], ["/2"]]
    assert (hung.result().id, large.result().id) == (errors.TIMEOUT, errors.TOO_LARGE)
    assert never.result().reason == "wait_for matched nothing"


def test_a_page_that_never_finishes_loading_is_read_and_reported(make, web):
    over = threading.Event()
    web["/"], web["/poll"] = page("add(1); fetch('/poll')"), lambda hit: over.wait(30) and ""
    note, response = make(timeout=6).fetch(Request(web.url))
    over.set()
    assert "still loading" in note.reason and items(response) == ["1"]


def test_a_browser_that_dies_or_freezes_is_replaced(make, web, watched, monkeypatch):
    program, starts = watched
    web["/"], web["/slow"] = page("add(1)"), page("fetch('/began')")
    downloader = make(chromium=program, timeout=30)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(fault, downloader, f"{web.url}/slow", render=Render(wait_for="h1"))
        wait_until(lambda: "/began" in web.targets())
        os.kill(starts()[-1], signal.SIGKILL)
        assert (slow.result().id, slow.result().transient) == (errors.CRASHED, True)
    assert items(get(downloader, web.url)) == ["1"]

    frozen = starts()[-1]
    os.kill(frozen, signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(chromium, "ANSWER_SECONDS", 0.5)
        assert fault(downloader, web.url).id == errors.CRASHED
    assert items(get(downloader, web.url)) == ["1"] and starts()[-1] != frozen
    os.kill(frozen, signal.SIGKILL)


def test_close_ends_pages_in_flight_and_the_browser(make, web, watched):
    program, starts = watched
    web["/"] = page("fetch('/began')")
    downloader = make(chromium=program, timeout=60)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(fault, downloader, web.url, render=Render(wait_for="h1"))
        wait_until(lambda: "/began" in web.targets())
        downloader.close()
        assert waiting.result().id == errors.CLOSED
    with pytest.raises(ProcessLookupError):
        os.kill(starts()[-1], 0)


def test_the_engine_follows_a_script_with_its_cookie(web):
    web["/"] = lambda hit: page("add('in')" if hit.headers["Cookie"] else "document.cookie = 'a=1'; location.reload()")
    (text,) = crawl(f"{web.url}/", downloader="browser")
    assert "<li>in</li>" in text


def test_what_is_missing_is_named(web, monkeypatch):
    with pytest.raises(RubberneckError, match="no program 'not-here'"):
        BrowserDownloader(chromium="not-here").open()
    with monkeypatch.context() as patch, pytest.raises(RubberneckError, match="PATH"):
        patch.setenv("PATH", "")
        BrowserDownloader().open()
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    with pytest.raises(RubberneckError, match=r"extra 'browser'.* install .playwright>="):
        BrowserDownloader().open()


def test_a_program_that_is_no_browser(make, web):
    web["/"] = page("")
    Path("broken").write_text("#!/bin/sh\nexit 1\n")
    Path("broken").chmod(0o700)
    error = fault(make(chromium="./broken"), web.url)
    assert (error.id, error.hint, error.transient) == (errors.NO_BROWSER, "chromium", False)


def test_a_pages_own_requests_answer_digest_and_go_through_socks(make, web):
    web["/"] = behind_digest(lambda hit: page("fetch('/data').then(answer => answer.text()).then(add)"))
    web["/data"] = behind_digest(lambda hit: "tea")
    with Socks(web) as proxy:
        response = get(
            make(proxy=proxy.url, legacy_tls=True), web.url, headers={"Authorization": basic("ada", "pä:ss")}
        )
    assert items(response) == ["tea"] and proxy.asked


def test_a_refresh_header_redirects_a_rendered_page(browser, web):
    web["/"] = Reply(page(""), headers={"Refresh": "0; url=/new"})
    assert get(browser, web.url, render=Render()).headers["Location"] == f"{web.url}/new"
