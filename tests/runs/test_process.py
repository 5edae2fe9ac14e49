"""What only a real process shows: signals, pipes, a terminal and a full disk."""

import json
import os
import pty
import resource
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pytest

from tests.support.chain import ITEMS, RULES, page
from tests.support.command import COMMAND, read_items
from tests.support.server import Reply, links, wait_until


@pytest.fixture
def held(web):
    """Page 2 is answered only once this is set."""
    release = threading.Event()
    web["*"], web["/2"] = page, lambda hit: release.wait(60) and page(hit)
    yield release
    release.set()


def start_until_held(cli, *args, rules=RULES):
    cli.write(rules)
    process = cli.start("run", "site.yaml", *args)
    wait_until(lambda: "/2" in cli.web.targets())
    return process


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_the_first_signal_finishes_what_is_in_flight(cli, quick, web, held, how):
    process = start_until_held(cli, "--stats", "stats.json")
    process.send_signal(how)
    wait_until(lambda: "finishing the requests in flight" in process.said.read_text())
    held.set()
    assert process.wait(30) == 128 + how and "To go on" in process.said.read_text()
    stats = json.loads(Path("stats.json").read_text())
    assert (stats["state"], stats["items"], stats["pending"]) == ("unfinished", 3, 1)
    assert quick.run() == ITEMS and len(web.targets()) == 6


def test_two_signals_end_a_run_in_which_no_python_can_run(cli, quick, web):
    web["*"] = page
    cli.write(RULES.replace("next: a", "next: a, process: stick") + "python: hooks.py")
    hook = """
        import pathlib, re

        def stick(item, response):
            if not (stuck := pathlib.Path("stuck")).exists():
                stuck.touch()
                re.match(r"(a+)+$", "a" * 90 + "!")
            return item
    """
    cli.write(hook, "hooks.py")
    process = cli.start("run", "site.yaml")
    wait_until(Path("stuck").exists)
    wait_until(lambda: process.send_signal(signal.SIGINT) or process.poll())
    assert process.returncode in (130, -signal.SIGKILL) and quick.run() == ITEMS


def test_a_wait_that_the_site_asked_for_outlasts_a_restart(cli, quick, web):
    web["*"], web["/1"] = page, Reply(status=429, headers={"Retry-After": "86400"})
    quick.crawl(RULES, code=1)
    web.hits.clear()
    cli.run("--retry-failed", code=1)
    assert not web.targets()


def test_the_second_signal_does_not_wait_for_a_hung_request(cli, quick, held):
    process = start_until_held(cli, "--set", "timeout=100")
    process.send_signal(signal.SIGINT)
    wait_until(lambda: "Ctrl-C again" in process.said.read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 130 and "Traceback" not in process.said.read_text()
    held.set()
    assert quick.run() == ITEMS


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_outputs_are_written_leaves_a_run_that_writes_them(cli, quick, web, how):
    web["*"] = page
    cli.write(RULES + "python: slow.py")
    cli.write(
        """
        import os, pathlib, sys, time

        def stall(descriptor):
            if list(pathlib.Path().glob(".rubberneck-*.part")):
                pathlib.Path("writing").touch()
                time.sleep(60)

        if sys.argv[0].endswith("rubberneck-yaml"):
            os.fsync = stall
        """,
        "slow.py",
    )
    Path("site.jsonl").write_text("earlier")
    process = cli.start("run", "site.yaml")
    wait_until(Path("writing").exists)
    process.send_signal(how)
    assert process.wait(20) == (-how if how == signal.SIGKILL else 128 + how)
    assert how == signal.SIGKILL or "To go on" in process.said.read_text()
    assert Path("site.jsonl").read_text() == "earlier"
    assert quick.run() == ITEMS and len(web.targets()) == 6
    assert not list(Path().glob(".rubberneck-*"))


def test_one_process_owns_a_run_and_others_may_look(cli, quick, held):
    process = start_until_held(cli)
    for mode in ([], ["--fresh"], ["--retry-failed"], ["--resume", "--limit", "9"]):
        quick("run", "site.yaml", *mode, code=1)
        assert "another process" in quick.said
    wait_until(lambda: quick("export", "site.yaml", "-o", "now.jsonl") or read_items("now.jsonl") == ITEMS[:2])
    quick("status", "site.yaml")
    assert "UTC, running" in quick.out and "1 request to go" in quick.out
    quick("clean", "site.yaml", "--all")
    assert "Removed 0 runs" in quick.said
    for path in [Path(".rubberneck"), *Path(".rubberneck").rglob("*")]:
        assert path.stat().st_mode & 0o077 == 0, path
    held.set()
    assert process.wait(30) == 0 and read_items("site.jsonl") == ITEMS


def test_after_a_kill_a_pipeline_and_standard_output_miss_nothing(cli, quick, held):
    process = start_until_held(cli, "-q", "-o", "-", rules=RULES + "components: {pipeline: {sqlite: {table: t}}}")
    process.kill()
    process.wait()
    held.set()
    quick("run", "site.yaml", "-o", "-")
    printed = read_items(process.said) + list(map(json.loads, quick.out.splitlines()))
    with closing(sqlite3.connect("site.db")) as live:
        assert {item["n"] for item in printed} == {n for (n,) in live.execute("SELECT n FROM t")} == set(range(6))


@pytest.mark.parametrize("damage", [b"", b"x" * 8192])
def test_a_killed_runs_log_is_not_moved_into_a_damaged_store(cli, quick, held, damage):
    process = start_until_held(cli)
    log = Path(".rubberneck/site/run-0001.db-wal")
    wait_until(lambda: log.stat().st_size)
    process.kill()
    process.wait()
    (store := log.with_suffix(".db")).write_bytes(damage)
    before = log.read_bytes()
    quick("run", "site.yaml", code=1)
    assert "run-0001.db is damaged" in quick.said and (store.read_bytes(), log.read_bytes()) == (damage, before)


@pytest.mark.parametrize("most_bytes", [20_000, 70_000, 400_000])
def test_a_full_disk_ends_the_run_and_the_store_resumes(quick, web, most_bytes):
    web["/"], web["*"] = links(*map("/{}".format, range(60))), lambda hit: f"<h1>{hit.path} {'x' * 20_000}</h1>"
    quick.write("start_urls: [SITE/]\npages: {main: {fields: {title: h1}, follow: [a]}}")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    process = subprocess.Popen([COMMAND, "run", "site.yaml"], stderr=subprocess.PIPE, text=True, preexec_fn=limit)
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 1 and "error: cannot write .rubberneck" in said and "disk space" in said, said
    assert "Traceback" not in said and not list(Path().glob("site*.jsonl"))
    assert [item["title"].split()[0] for item in quick.run()] == [f"/{n}" for n in range(60)]


def test_a_reader_that_leaves_ends_an_endless_crawl_quietly(cli, web):
    web["*"] = lambda hit: f"<h1>{hit.path[1:]}</h1>" + links(f"/{int(hit.path[1:]) + 1}")
    cli.write(RULES)
    with subprocess.Popen([COMMAND, "run", "site.yaml", "-q", "-o-"], stdout=-1, stderr=-1) as process:
        assert json.loads(process.stdout.readline()) == {"n": 0}
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_run_does_not_need_standard_error(cli, web, redirection):
    web["*"] = page
    cli.write(RULES)
    assert subprocess.run(["sh", "-c", f'"$0" run site.yaml {redirection}', COMMAND], timeout=60).returncode == 0
    assert read_items("site.jsonl") == ITEMS


def test_progress_is_one_live_line_on_a_terminal(cli, held):
    cli.write(RULES)
    screen, terminal = pty.openpty()
    process = subprocess.Popen([COMMAND, "run", "site.yaml"], stderr=terminal)
    cli.started.append(process)
    os.close(terminal)
    shown = b""
    while b"2 pages, 2 items, 1 to go" not in shown:
        shown += os.read(screen, 1000)
    assert b"\n" not in shown
    held.set()
    with suppress(OSError):
        while more := os.read(screen, 1000):
            shown += more
    os.close(screen)
    assert process.wait(30) == 0 and b" \rsite, run 1: 6 items" in shown
