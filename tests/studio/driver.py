"""Starts the studio, and uses it as its front end or a person does. The benchmark and the README's picture do too."""

import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile

import requests
import yaml
from werkzeug.serving import make_server

from declarative.studio import passwords
from declarative.studio.api import Api
from declarative.studio.server import create_app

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

# In one call, since the table may be drawn anew between two.
READ_TABLE = """(table) => {
  const all = (css) => [...document.querySelectorAll(`${table} ${css}`)];
  const text = (cell) => (cell.matches(".unopened") ? null : cell.textContent);
  return [
    all("thead th[scope]").map((heading) => heading.firstChild.textContent),
    all("tbody tr:not(.check)").map((row) => [...row.cells].slice(1).map(text)),
  ];
}"""


class Caller:
    """Calls the server as the front end does."""

    def post(self, name, **values):
        return requests.post(f"{self.origin}/api/{name}", json=values, headers={"X-Token": self.token}, timeout=120)

    def call(self, name, **values):
        answer = self.post(name, **values).json()
        assert "value" in answer, answer
        return answer["value"]


class LocalStudio(Caller):
    """The server in this process, in the working folder. It starts much sooner than the command."""

    def __init__(self):
        self.token = "t0ken-of-the-tests"
        self.origins = []
        self._start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
        self._stack.close()
        self.api.session.client.close()
        passwords._TYPED.clear()

    def restart(self):
        """Forgets all that was in memory, and comes back on another port."""
        self.__exit__()
        self._start()

    def _start(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._stack = ExitStack()
        self.api = Api(self._stack)
        self._server = make_server("127.0.0.1", 0, None, threaded=True)
        self._server.app = create_app(self.api, self._server.port, self.token)
        self.origin = f"http://127.0.0.1:{self._server.port}"
        self.origins.append(f"{self.origin}/")
        self.url = f"{self.origin}/?token={self.token}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()


class Studio(Caller):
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


@contextmanager
def chromium(width=1024, height=768):
    """Gives a window. A tab in it costs far less than another window."""
    from playwright.sync_api import sync_playwright

    # Without a graphics card, Chromium would emulate one.
    program = {"executable_path": shutil.which("chromium"), "args": ["--disable-gpu"]}
    with sync_playwright() as driver, driver.chromium.launch(**program) as browser:
        window = browser.new_context(viewport={"width": width, "height": height}, reduced_motion="reduce")
        window.new_page()  # the window would close with its last tab
        yield window


class Person:
    """One tab, used only by real keys and clicks.

    `complaints` are the errors of the studio's own scripts, and `asked` every address requested.
    """

    def __init__(self, window, studio):
        self.studio, self.complaints, self.asked = studio, [], []
        self.tab = window.new_page()
        self.tab.set_default_timeout(30_000)
        self.tab.on("pageerror", lambda error: self.complaints.append(error.message))
        self.tab.on("requestfinished", lambda request: self.asked.append(request.url))
        self.page = self.tab.frame_locator("iframe")
        self.definition = self.tab.get_by_role("textbox", name="Definition")

    def go(self, screen=""):
        """Loads the studio anew, at a screen such as `results/site.yaml`."""
        address = f"{self.studio.url.partition('#')[0]}#{screen}"
        is_there = self.tab.url.startswith(self.studio.origin)
        self.tab.goto(address)
        if is_there:
            self.tab.reload()

    def begin(self, address):
        self.go()
        self.type_in(self.tab.get_by_label("Address of a page"), address, "Enter")
        self.wait()

    def open(self, file):
        self.go(f"build/{file}")
        self.wait()

    def type_in(self, box, text, *keys):
        """Types over what a box has."""
        box.click()
        self.tab.keyboard.press("ControlOrMeta+a")
        self.tab.keyboard.type(text)
        for key in keys:
            self.tab.keyboard.press(key)

    def add_line(self, text):
        self.definition.click()
        self.tab.keyboard.press("ControlOrMeta+End")
        self.tab.keyboard.type(text)

    def visit(self, address):
        self.type_in(self.tab.get_by_role("textbox", name="Address"), address, "Enter")
        self.wait()

    def see(self, text):
        self.tab.get_by_text(text).first.wait_for()

    @property
    def text(self):
        return self.definition.input_value()

    @property
    def rules(self):
        return yaml.safe_load(self.text)["pages"]

    @property
    def address(self):
        return self.tab.get_by_role("textbox", name="Address").input_value()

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

    def choices(self):
        return self.tab.get_by_role("menuitem").all_inner_texts()

    def do(self, label):
        self.press(label)
        self.wait()

    def answer(self, label):
        """Gives what the dialog has asked."""
        question = self.tab.get_by_role("dialog").inner_text()
        self.tab.get_by_role("dialog").get_by_role("button", name=label, exact=True).click()
        return question

    def rename(self, column, name):
        self.change(column, "Rename…")
        with self.tab.expect_response("**/api/view"):
            self.tab.keyboard.type(name)
            self.tab.keyboard.press("Enter")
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

    def columns(self, table="Preview"):
        headings = self.tab.locator(f'table[aria-label="{table}"] thead th[scope]')
        return headings.evaluate_all("all => all.map(heading => heading.firstChild.textContent)")

    def rows(self, table="Preview"):
        """A cell is None if its page is not open. Rows that are there only to check the rules are left out."""
        columns, rows = self.tab.evaluate(READ_TABLE, f'table[aria-label="{table}"]')
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def values(self, column, table="Preview"):
        return [row[column] for row in self.rows(table)]
