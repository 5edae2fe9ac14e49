"""A scraped page can do nothing in the user's browser."""

from pathlib import Path

from tests.support.server import Reply, wait_until

TRAPS = """<meta http-equiv=refresh content="600; url=/trap/refresh"><base target=_top>
<link rel=prefetch href=/trap/prefetch><link rel=preload as=script href=/trap/preload>
<script>parent.postMessage('ran', '*'); fetch('/trap/fetch')</script><script src=/trap/script></script>
<iframe src=/trap/frame></iframe><iframe srcdoc="<img src=/trap/srcdoc>"></iframe><object data=/trap/object></object>
<video src=/trap/video poster=/trap/poster autoplay></video>
<svg onload="parent.postMessage('ran', '*')"><script>parent.postMessage('ran', '*')</script></svg>
<math><mtext><table><mglyph><style><img src=x onerror="parent.postMessage('ran', '*')"></style></table></mtext></math>
<noscript><p title="</noscript><img src=x onerror=parent.postMessage('ran','*')>"></noscript>
<form action=/trap/form><button>Send</button></form>
<a id=script href="javascript:parent.postMessage('ran', '*')" ping=/trap/ping>Script</a>
<p id=handler onclick="parent.postMessage('ran', '*')" onmouseover="fetch('/trap/hover')">Handler</p>"""
MARKUP = "<img src=/trap/cell onerror=alert(1)>"
RULES = "start_urls: [SITE/]\npages: {main: {fields: {name: h1}}}\n"


def test_nothing_in_a_page_runs_or_leads_away_and_its_text_stays_text(person, cli, web):
    web["/"] = f"<h1>{MARKUP.replace('<', '&lt;')}</h1>{TRAPS}"
    cli.write(RULES)
    person.tab.add_init_script("addEventListener('message', ({ data }) => (window.ran ||= data === 'ran'))")
    person.open("site.yaml")
    assert person.tab.locator("iframe").get_attribute("sandbox") == "allow-scripts"
    for css in ("button", "#script", "#handler"):
        person.pick(css)
        person.tab.keyboard.press("Escape")
    assert person.values("name") == [MARKUP] and person.tab.locator("table img").count() == 0
    assert person.page.locator("meta, iframe, object, [onclick], [onerror], [onload], [ping], [action]").count() == 0
    assert person.tab.evaluate("window.ran") is False
    assert [target for target in web.targets() if "trap" in target] == []


def test_the_frames_policy_stops_what_the_snapshot_might_let_through(person, cli, web):
    web["/"] = "<h1>Tea</h1>"
    cli.write(RULES)
    person.open("site.yaml")
    smuggle = """(body, url) => new Promise((done) => {
        const stopped = new Set();
        addEventListener("securitypolicyviolation", (event) => {
            if (stopped.add(event.effectiveDirective).size === 3) done([...stopped].sort());
        });
        body.insertAdjacentHTML("beforeend", `<img src=${url} onerror="alert(1)"><iframe src=${url}></iframe>`);
    })"""
    assert person.page.locator("body").evaluate(smuggle, f"{web.url}/trap") == [
        "frame-src",
        "img-src",
        "script-src-attr",
    ]
    assert web.targets() == ["/"]


def test_styles_and_pictures_come_through_the_studio(person, cli, web):
    web["/"] = "<link rel=stylesheet href=/css/a.css><h1>Tea</h1><img src=/huge.svg><img data-src=/cup.svg src=/blank>"
    web["/css/a.css"] = Reply("@import 'b.css'; h1 { background: url(leaf.svg) }", type="text/css")
    web["/css/b.css"] = Reply("h1 { color: rgb(1, 2, 3) }", type="text/css")
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    web["*"], web["/huge.svg"] = (Reply(picture + " " * size, type="image/svg+xml") for size in (0, 9 * 2**20))
    cli.write(RULES)
    person.open("site.yaml")
    assert person.page.locator("h1").evaluate("one => getComputedStyle(one).color") == "rgb(1, 2, 3)"
    widths = "all => all.every(one => one.complete) && all.map(one => one.naturalWidth)"
    wait_until(lambda: person.page.locator("img").evaluate_all(widths) == [0, 7] and "/css/leaf.svg" in web.targets())
    assert all(hit.headers["User-Agent"].startswith("rubberneck") for hit in web.hits)


def test_a_definitions_python_runs_only_after_the_user_agrees(person, cli, web):
    web["/"] = "<h1>Tea</h1>"
    cli.write("open('ran', 'w').close()", "hooks.py")
    cli.write(RULES + "python: hooks.py")
    person.go("build/site.yaml")
    assert "hooks.py" in person.tab.get_by_role("dialog").inner_text()
    person.press("Cancel")
    person.tab.get_by_role("alert").wait_for()
    assert not Path("ran").exists()
    person.press("Try again")
    person.press("Allow")
    person.wait()
    assert Path("ran").exists() and person.values("name") == ["Tea"]
