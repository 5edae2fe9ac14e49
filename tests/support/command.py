"""Runs the installed command in a folder of its own."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sys.executable).with_name("rubberneck-yaml"))
# The installation under Wine has no scripts.
_START = [sys.executable, "-m", "declarative"] if sys.platform == "win32" else [COMMAND]


def read_items(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


class Cli:
    """In the files it writes, SITE stands for the server's URL. `out` is standard output; `said` is both streams."""

    def __init__(self, folder, web):
        self.folder, self.web, self.started = folder, web, []

    def write(self, text, name="site.yaml"):
        text = textwrap.dedent(text).lstrip("\n").replace("SITE", self.web.url)
        (self.folder / name).write_text(text, encoding="utf-8")

    def __call__(self, *args, code=0):
        done = subprocess.run(
            [*_START, *map(str, args)], cwd=self.folder, capture_output=True, encoding="utf-8", timeout=150
        )
        self.out, self.said = done.stdout, done.stdout + done.stderr
        assert "Traceback" not in self.said or "-v" in args, self.said
        assert code is None or done.returncode == code, self.said
        return done.returncode

    def start(self, *args):
        """Start the command without waiting; what it says goes to the file `process.said`."""
        said = self.folder / f"said-{len(self.started)}.txt"
        with said.open("wb") as file:
            process = subprocess.Popen([*_START, *map(str, args)], cwd=self.folder, stdout=file, stderr=file)
        process.said = said
        self.started.append(process)
        return process

    def run(self, *args, site="site.yaml", code=0):
        """The items written: the output of a healthy run, else the partial one."""
        status = self("run", site, "-o", "out.jsonl", "--set", "retry_wait=0.02", *args, code=code)
        path = self.folder / ("out.partial.jsonl" if status else "out.jsonl")
        return read_items(path) if path.exists() else []

    def crawl(self, text, *args, code=0):
        self.write(text)
        return self.run(*args, code=code)

    def page(self, body, rules, *args, code=0):
        """Crawl one start URL with one page type."""
        self.web["/"] = body
        rules = textwrap.indent(textwrap.dedent(rules).strip("\n"), "    ")
        return self.crawl(f"start_urls: [SITE/]\npages:\n  main:\n{rules}\n", *args, code=code)

    def headings(self, *args, code=0):
        """Follow every link from / and give the h1 of each page that has one."""
        self.write("start_urls: [SITE/]\npages: {main: {fields: {title: h1}, follow: [a]}}")
        return [item["title"] for item in self.run(*args, code=code)]
