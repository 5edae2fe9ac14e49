"""Kills crawls at random moments, resumes them, and compares what they write with an undisturbed crawl.

python -m benchmarks.kills [--kills 100] [--seed 1] [--incremental]
"""

import argparse
import json
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from declarative.runs.storage.folder import reading
from tests.support.command import COMMAND, read_items
from tests.support.server import Reply, Web, links, redirect, wait_until

DEFINITION = """
start_urls: [SITE/list/0]
login: {url: SITE/login, form: {user: ada}, success: a.logout}
pages:
  listing:
    each: li
    fields: {id: {css: b, type: int}, row: i}
    unique: [id]
    detail: {css: a, to: product}
    follow: [{css: nav a, to: notice}]
    next: a.next
  product:
    fields: {title: h1, picture: {css: img, type: image}}
  notice:
    fields: {text: p}
    follow: [a]
settings: {max_depth: 2, retry_wait: 0.01}
output: [out.jsonl, out.csv, out.db, {path: merged.db, merge: [id]}]
watch: {output: changes.jsonl, notify: ['HOOK']}
"""
# The notices have no key, so only the products are collected.
INCREMENTAL = DEFINITION.replace("next: a.next", "next: {css: a.next, until: known}") + "incremental: true\n"
ROWS = 20
_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00"
_WATCH = ".rubberneck/site/watch.db"
_STORE = ".rubberneck/site/run-0001.db"
_MERGED = "merged.db"
_SESSION_LASTS, _FAULT_EVERY = 150, 97


class Shop:
    """Has logins that expire, passing faults, redirects that meet, repeated rows, shared details and files.

    While `is_earlier`, it lacks some products, has others, and has other titles for a few. Only the first
    `changing` pages of its list differ so.
    """

    def __init__(self, web, listings, changing):
        self.web, self.listings, self.is_earlier = web, listings, False
        self._changing = changing
        self._session, self._served, self._faulted = 0, 0, set()
        web["*"], web["/login"] = self._answer, self._log_in

    def _log_in(self, hit):
        self._session, self._served = self._session + 1, 0
        return Reply("<a class=logout>out</a>", headers={"Set-Cookie": f"session={self._session}"})

    def _answer(self, hit):
        time.sleep(0.004)
        self._served += 1
        if hit.headers["Cookie"] != f"session={self._session}" or self._served > _SESSION_LASTS:
            return Reply(status=401)
        # A list page's second look is not retried, so a fault there would put off its `gone` until the next run.
        if self._served % _FAULT_EVERY == 0 and hit.path not in self._faulted and not hit.path.startswith("/list/"):
            self._faulted.add(hit.path)
            return Reply(status=500)
        _, kind, name = hit.path.split("/")
        number = int(name.partition(".")[0])
        if kind == "list":
            return self._listing(number)
        if kind == "picture":
            return Reply(name.encode() * 2000, type="image/png")
        if kind == "notice":
            return f"<p>notice {number}</p>" + links(f"/notice/{number + 1000}")
        if kind == "old" or (kind == "p" and number % 5 == 0):
            return redirect(f"/moved/{number // 10}")
        kind = "earlier" if self.is_earlier and number % 3 == 0 else kind
        return None if number % 53 == 52 else f"<h1>{kind} {number}</h1><img src=/picture/{number // 3}.png>"

    def _listing(self, number):
        # Each begins with the last two products of the one before.
        ids = range(max(number * ROWS - 2, 0), (number + 1) * ROWS)
        ids = [n + 10**6 if self.is_earlier and n % 4 == 1 and n < self._changing * ROWS else n for n in ids]
        rows = "".join(f"<li><b>{n}</b><i>{number}</i>{links(f'/p/{n}' if n % 7 else f'/old/{n}')}</li>" for n in ids)
        following = f"<a class=next href=/list/{number + 1}>next</a>" if number + 1 < self.listings else ""
        return f"<ul>{rows}</ul><nav>{links(f'/notice/{number // 2}')}</nav>{following}"


def dump(path):
    """A database as SQL, or None if it has no tables."""
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump()) if database.execute("SELECT 1 FROM sqlite_master").fetchone() else None


def undated(content, earlier):
    """With one word in place of each time that is later than the `earlier` crawl's start."""
    if isinstance(content, bytes):
        return undated(content.decode("latin-1"), earlier).encode("latin-1")
    if isinstance(content, list):
        return [undated(entry, earlier) for entry in content]
    if isinstance(content, str):
        return re.sub(_TIME, lambda time: time[0] if time[0] == earlier else "today", content)
    return content


def results(folder, earlier):
    """Each output and saved file that exists, by name."""
    paths = [*folder.glob("out.*"), *folder.glob("files/**/*")]
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}
    if found.pop("out.db", None) is not None:
        found.pop("out.db-journal", None)
        if statements := dump(folder / "out.db"):
            found["out.db"] = statements
    found[_MERGED] = dump(folder / _MERGED)
    if (folder / "changes.jsonl").exists():
        changes = read_items(folder / "changes.jsonl")
        found["changes.jsonl"] = [change | {"id": None, "at": None} for change in changes]
    return {name: undated(content, earlier) for name, content in found.items()}


def has_finished(folder):
    with reading(folder / _STORE) as reader:
        return bool((reader.facts().get("verdict") or {}).get("healthy"))


class Trial:
    """`landed` counts the kills that met a live process, by what it was doing."""

    def __init__(self, web, hook, folder, *, listings, seed, is_incremental=False):
        shop = Shop(web, listings, listings * 2 // 3 if is_incremental else listings)
        self._definition = INCREMENTAL if is_incremental else DEFINITION
        self._web, self._hook, self._folder, self._random = web, hook, folder, random.Random(seed)
        self.landed, self.crawls = Counter(), 0
        hook["*"] = lambda hit: time.sleep(0.05) or "ok"
        # Every crawl is compared with this one by `watch`.
        shop.is_earlier, earlier = True, self._new_folder("earlier")
        assert self._start(earlier).wait() == 0, (earlier / "said.txt").read_text()
        self._earlier = read_items(earlier / "out.jsonl")[0].get("_first_seen")
        # So that no later crawl begins in the same second.
        wait_until(lambda: time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime()) != self._earlier)
        # And every crawl merges into this one's table, which has a column of the user's.
        with closing(sqlite3.connect(earlier / _MERGED)) as database:
            database.executescript("ALTER TABLE listing ADD remark; UPDATE listing SET remark = 'mine ' || id")
        self._unmerged = dump(earlier / _MERGED)
        shop.is_earlier = False
        web.hits.clear()
        began, undisturbed = time.monotonic(), self._new_folder("undisturbed")
        assert self._start(undisturbed).wait() == 0, (undisturbed / "said.txt").read_text()
        self._start_up, self._requests = web.hits[0].at - began, len(web.hits)
        self.right = results(undisturbed, self._earlier)

    def crawl(self, kills):
        """One crawl, killed so many times unless it finishes first. Raises if anything written is not right."""
        self.crawls += 1
        folder = self._new_folder(f"crawl-{self.crawls}")
        self._hook.hits.clear()
        for left in range(kills, -1, -1):
            self._web.hits.clear()
            process = self._start(folder)
            try:
                phase = self._await_moment(process, folder, left, kills) if left else process.wait(120)
            finally:
                process.kill()
            if process.wait() >= 0:
                break
            self.landed[phase] += 1
            for name, content in results(folder, self._earlier).items():
                is_whole = content == self.right.get(name) or (name == _MERGED and content == self._unmerged)
                assert name.startswith("files/") or is_whole, f"a kill left a wrong {name}"
            # It was killed on its way out, and another start would be the next day's run.
            if phase == "watching" and has_finished(folder):
                break
        assert process.returncode == 0 or has_finished(folder), (folder / "said.txt").read_text()
        found = results(folder, self._earlier)
        wrong = [name for name in self.right | found if found.get(name) != self.right.get(name)]
        assert not wrong, f"crawl {self.crawls} differs from the undisturbed one in {wrong}"
        # A kill may cut a message short, which its Content-Length shows.
        whole = [hit for hit in self._hook.hits if len(hit.body) == int(hit.headers["Content-Length"])]
        told = {change["id"]: change for hit in whole for change in json.loads(hit.body)["changes"]}
        assert list(told.values()) == read_items(folder / "changes.jsonl"), "other changes were sent than were kept"

    def _await_moment(self, process, folder, left, kills):
        hits, began = self._web.hits, time.time()
        if left <= 2:
            wait_until(lambda: process.poll() is not None or self._is_watching(folder, began))
            # The first of the two is aimed at the comparison, and the second at what follows it.
            time.sleep(self._random.uniform(0, 0.05 if left == 2 else 0.2))
            return "watching"
        if left == 3:
            # The merge follows out.db, and has a journal while it changes the table.
            wait_until(lambda: process.poll() is not None or self._is_merging(folder, began), every=0.0002)
            time.sleep(self._random.uniform(0, 0.002))
            return "merging" if (folder / f"{_MERGED}-journal").exists() else "writing"
        if left == 4:
            wait_until(lambda: process.poll() is not None or (hits and self._is_writing(folder)))
            time.sleep(self._random.uniform(0, 0.01))
        elif self._random.random() < 0.25:
            # The first part of start-up is only imports.
            time.sleep(self._start_up * self._random.uniform(0.7, 1))
        else:
            goal = self._random.randint(1, 2 * self._requests // kills)
            wait_until(lambda: process.poll() is not None or len(hits) >= goal)
            time.sleep(self._random.uniform(0, 0.02))
        return "writing" if hits and self._is_writing(folder) else "crawling" if hits else "starting"

    def _is_writing(self, folder):
        return any(folder.glob(".rubberneck-*.part")) or any(folder.glob("out.*"))

    def _is_merging(self, folder, began):
        has_begun = (folder / f"{_MERGED}-journal").exists() or (folder / _MERGED).stat().st_mtime > began
        return has_begun or self._is_watching(folder, began)

    def _is_watching(self, folder, began):
        # The file is also opened at start-up, to be checked.
        output = folder / "out.jsonl"
        return output.exists() and output.stat().st_mtime > began and (folder / f"{_WATCH}-wal").exists()

    def _new_folder(self, name):
        (folder := self._folder / name).mkdir()
        (folder / "site.yaml").write_text(
            self._definition.replace("SITE", self._web.url).replace("HOOK", self._hook.url)
        )
        if (known := self._folder / "earlier" / _WATCH).exists():
            (folder / _WATCH).parent.mkdir(parents=True)
            shutil.copy(known, folder / _WATCH)
            shutil.copy2(self._folder / "earlier" / _MERGED, folder / _MERGED)
            if self._definition == INCREMENTAL:
                shutil.copytree(self._folder / "earlier" / "files", folder / "files")
        return folder

    def _start(self, folder):
        with (folder / "said.txt").open("wb") as said:
            return subprocess.Popen([COMMAND, "run", "site.yaml", "--set", "proxy="], cwd=folder, stderr=said)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--incremental", action="store_true", help="each crawl is day 2 of an incremental one")
    arguments = parser.parse_args()
    with Web() as web, Web() as hook, tempfile.TemporaryDirectory() as folder:
        trial = Trial(web, hook, Path(folder), listings=40, seed=arguments.seed, is_incremental=arguments.incremental)
        while left := arguments.kills - trial.landed.total():
            trial.crawl(min(left, 10))
            print(f"crawl {trial.crawls}: right after {trial.landed.total()} kills in all", file=sys.stderr)
    items = len(trial.right["out.jsonl"].splitlines())
    files = sum(name.startswith("files/") for name in trial.right)
    phases = ", ".join(f"{count} while {phase}" for phase, count in trial.landed.most_common())
    print(f"{trial.landed.total()} kills ({phases}) in {trial.crawls} crawls of {items} items and {files} files.")
    kinds = Counter(change["change"] for change in trial.right["changes.jsonl"])
    print(f"Each found and sent {', '.join(f'{count} {kind}' for kind, count in kinds.items())}.")
    print("Every output, change and file equals the undisturbed crawl's: nothing lost, nothing twice.")


if __name__ == "__main__":
    main()
