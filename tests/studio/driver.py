"""Starts the studio, and uses it as its front end or a person does. The benchmark and the README's picture do too."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryFile

import requests

COMMAND = [sys.executable, "-m", "declarative"]
# A picture that loads moves what is below it.
FIND = """async (one) => {
  const isLoading = (picture) => !picture.complete && picture.loading === "eager";
  for (let before; ; ) {
    one.scrollIntoView({ block: "center" });
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const box = JSON.stringify(one.getClientRects()[0]);
    if (box === before && ![...document.images].some(isLoading)) return JSON.parse(box);
    before = box;
  }
}"""


class Studio:
    """The real command, in a folder."""

    def __init__(self, folder, *args, env=None, command=COMMAND):
        self.folder, self._errors = folder, TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
        self.process = subprocess.Popen(
            [*command, "studio", "--no-open", *args],
            cwd=folder,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        printed = re.search(r"(http://[^/]+)/\?token=([\w-]+)\S*", self.process.stdout.readline())
        assert printed, self.errors()
        self.url, self.origin, self.token = printed[0], printed[1], printed[2]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.communicate()
        assert "Traceback" not in self.errors(), self.errors()

    def errors(self):
        self._errors.seek(0)
        return self._errors.read().decode()

    def post(self, name, **values):
        return requests.post(f"{self.origin}/api/{name}", json=values, headers={"X-Token": self.token}, timeout=120)

    def call(self, name, **values):
        answer = self.post(name, **values).json()
        assert "value" in answer, answer
        return answer["value"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        yield browser


class Person:
    """One window. `complaints` are the errors of the studio's own scripts, and `asked` every address requested."""

    def __init__(self, browser, studio, width=1024, height=768, **options):
        self.studio, self.complaints, self.asked = studio, [], []
        self.tab = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
        self.tab.set_default_timeout(60_000)
        self.tab.on("pageerror", lambda error: self.complaints.append(error.message))
        self.tab.on("requestfinished", lambda request: self.asked.append(request.url))
        self.page = self.tab.frame_locator("iframe")
        self.definition = self.tab.get_by_role("textbox", name="Definition")
        self.tab.goto(studio.url)

    def begin(self, address):
        self.tab.get_by_label("Address of a page").fill(address)
        self.tab.keyboard.press("Enter")
        self.wait()

    def open(self, file):
        self.tab.goto(f"{self.studio.url.partition('#')[0]}#build/{file}")
        self.wait()

    def wait(self):
        """Until the page is shown, and nothing is being asked of the server."""
        self.tab.wait_for_function(
            "() => document.querySelector('.build[aria-busy=false] .frame:not(.loading) iframe')"
        )

    def point(self, css, nth=0):
        """Clicks an element of the page, where it is drawn."""
        box = self.page.locator(css).nth(nth).evaluate(FIND)
        frame = self.tab.locator("iframe").evaluate("one => [one.getBoundingClientRect().toJSON(), one.clientWidth]")
        scale = frame[0]["width"] / frame[1]
        x, y = box["x"] + min(box["width"] / 2, 12), box["y"] + min(box["height"] / 2, 8)
        self.tab.mouse.click(frame[0]["x"] + x * scale, frame[0]["y"] + y * scale)

    def pick(self, css, nth=0, choice=None):
        with self.tab.expect_response("**/api/view"):
            self.point(css, nth)
        self.wait()
        if choice:
            self.choose(choice)
            self.wait()

    def press(self, label):
        self.tab.get_by_role("button", name=label, exact=True).click()

    def choose(self, label):
        self.tab.get_by_role("menu").get_by_text(label, exact=True).click()

    def change(self, column, label):
        self.press(f"Column {column}")
        self.choose(label)
        self.wait()

    def save(self):
        self.press("Save")
        self.tab.get_by_role("status").get_by_text("Saved").wait_for()

    def heading(self, column):
        return self.tab.locator(f'th[data-name="{column}"]').inner_text()

    def columns(self):
        return self.tab.locator("thead th[scope]").evaluate_all("all => all.map(one => one.firstChild.textContent)")

    def rows(self):
        read = "rows => rows.map(row => [...row.cells].slice(1).map(cell => cell.textContent))"
        columns = self.columns()
        return [dict(zip(columns, row, strict=True)) for row in self.tab.locator("tbody tr").evaluate_all(read)]

    def values(self, column):
        return [row[column] for row in self.rows()]
