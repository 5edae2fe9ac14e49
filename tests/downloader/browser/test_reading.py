"""Lists that remove their rows, and shadow trees, on the real Chromium."""

import shutil

import pytest

from rubberneck.model import Render, Step
from tests.downloader.browser.test_browser import browser, items  # noqa: F401
from tests.downloader.peers import get

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

# Forty rows of 100 px. Each case draws those from `first` to before `end`.
LIST = """<!doctype html><div style="{box}"><ul style="position: relative; height: 4000px; margin: 0"></ul></div>
    <footer style="height: 2500px"></footer><script>
    const box = document.querySelector("div"), ul = box.firstChild, name = n => {name};
    const range = (first, end) => [...Array(Math.max(0, end - first)).keys()].map(n => first + n);
    const row = (n, text = name(n)) =>
      `<li style="position: absolute; top: ${{n * 100}}px; height: 100px">${{text}}</li>`;
    let timer;
    function look() {{
      const top = Math.max(box.getBoundingClientRect().top, 0) - ul.getBoundingClientRect().top;
      const first = Math.floor(top / 100);
      const end = Math.min(40, first + Math.ceil(Math.min(box.clientHeight, innerHeight) / 100) + 1);
      {draw}
    }}
    addEventListener("scroll", look, true); look();</script>"""
DRAW = "ul.innerHTML = range(first, end).map(n => row(n)).join('')"
LISTS = {
    "rows that repeat": (DRAW, "n % 3 ? 'same' : n % 2"),
    "reused elements in any order": (
        """while (ul.children.length < 9) ul.insertAdjacentHTML("beforeend", row(0));
        for (const n of range(Math.min(first, 31), Math.min(first, 31) + 9))
          Object.assign(ul.children[n % 9], {textContent: name(n)}).style.top = `${n * 100}px`""",
        "n",
    ),
    "placeholders first": (
        f"""ul.innerHTML = range(first, end).map(n => row(n, "...")).join("");
        clearTimeout(timer); timer = setTimeout(() => {DRAW}, 150)""",
        "n",
    ),
    "rows that are emptied": (
        "ul.innerHTML = range(0, 40).map(n => row(n, n >= first && n < end ? n : '')).join('')",
        "n",
    ),
    "places that shift": (DRAW + "; for (const li of ul.children) li.style.marginTop = `${first % 2 * -60}px`", "n"),
}


@pytest.mark.parametrize(
    ("case", "box"), [*((case, "") for case in LISTS), ("rows that repeat", "height: 500px; overflow: auto")]
)
def test_a_virtual_list_is_collected(browser, web, case, box):  # noqa: F811
    draw, name = LISTS[case]
    web["/"] = LIST.format(draw=draw, name=name, box=box)
    expected = [str(n) if name == "n" else "same" if n % 3 else str(n % 2) for n in range(40)]
    response = get(browser, web.url, render=Render(scroll=5, items=("li:contains(a)", "xpath://div/ul/li")))
    assert response.css("div > ul > li::text").getall() == expected


def test_each_scroll_goes_to_one_bottom(browser, web):  # noqa: F811
    web["/"] = """<!doctype html><style>li {height: 900px}</style><ul><li>1<li>2</ul><script>let n = 2;
        onscroll = () => innerHeight + scrollY > document.body.offsetHeight &&
          document.querySelector("ul").insertAdjacentHTML("beforeend", `<li>${++n}<li>${++n}`)</script>"""
    assert items(get(browser, web.url, render=Render(scroll=2, items=("li",)))) == list("123456")


def test_shadow_trees_are_read_and_acted_on_as_they_are_shown(browser, web):  # noqa: F811
    web["/"] = """<!doctype html><x-card><i slot=unused>draft</i><b slot=name>Sencha</b></x-card><x-shut>light</x-shut>
        <template><u>kept</u></template><script>function Node() {}
        const card = document.querySelector("x-card").attachShadow({mode: "open"});
        card.innerHTML = "<x-title><slot name=name></slot></x-title><p><slot name=note>No note</slot></p><input>";
        card.firstChild.attachShadow({mode: "open"}).innerHTML = "<h2><slot></slot></h2>";
        card.lastChild.oninput = event =>
          card.append(Object.assign(document.createElement("li"), {textContent: event.target.value}));
        document.querySelector("x-shut").attachShadow({mode: "closed"}).innerHTML = "dark";</script>"""
    response = get(browser, web.url, render=Render("x-card > li", steps=(Step("fill", "x-card input", "typed"),)))
    assert response.css("x-card ::text").getall() == ["Sencha", "No note", "typed"]
    assert response.css("x-card > x-title > h2 > b") and "<u>kept</u>" in response.text and not response.css("slot")
