import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from rubberneck.registry import REGISTRIES
from tests.support.chain import ITEMS, RULES, interrupted, page
from tests.support.command import read_items
from tests.support.server import Reply, links

ALL, REST = [f"/{n}" for n in range(6)], ["/3", "/4", "/5"]
WITH_VARS = RULES + "vars: {city: Oslo}"
STACK = """
    from rubberneck import Scheduler, register

    @register("stack")
    class Stack(Scheduler):
        def __init__(self):
            self.seen, self.waiting = set(), []

        def enqueue(self, request):
            new = request.url not in self.seen
            self.seen.add(request.url)
            self.waiting += [request] * new
            return new

        def dequeue(self):
            return self.waiting.pop() if self.waiting else None

        def mark_done(self, request): ...
        def mark_failed(self, request, exception): ...
"""


def test_an_interrupted_run_goes_on_and_a_finished_one_starts_anew(quick, web):
    interrupted(quick)
    assert "3 items" in quick.said and "To go on, run the same command." in quick.said
    assert not Path("site.jsonl").exists()
    assert quick.run() == ITEMS and web.targets() == REST and "Going on with run 1" in quick.said
    assert quick.run() == ITEMS and web.targets() == REST + ALL and "run 2" in quick.said


def test_fresh_starts_anew_and_is_not_the_way_to_go_on(quick, web):
    interrupted(quick)
    interrupted(quick, "--fresh")
    assert "run 2" in quick.said and "but without --fresh" in quick.said
    assert quick.run() == ITEMS and web.targets() == REST


@pytest.mark.parametrize(
    ("rules", "args", "why"),
    [
        (WITH_VARS.replace("next: a", "next: 'a[href]'"), [], "the rules changed"),
        (WITH_VARS, ["--var", "city=Rome"], "the vars changed"),
        (WITH_VARS, ["--limit", "50"], "the limits changed"),
        (WITH_VARS, ["--set", "locale=de"], "the setting locale changed"),
        (WITH_VARS, ["--set", "timezone=Europe/Oslo"], "the setting timezone changed"),
        (WITH_VARS, ["--set", "encoding=cp1252"], "the setting encoding changed"),
        (WITH_VARS, ["--set", "headers={X-Shop: b}"], "the setting headers changed"),
        (WITH_VARS, ["--set", "resume_within=0.001"], "longer than resume_within"),
        (WITH_VARS + "\ncomponents: {scheduler: memory}", [], "the scheduler is memory"),
    ],
)
@pytest.mark.parametrize("insists", [False, True])
def test_a_changed_or_old_run_is_resumed_only_when_asked(quick, web, rules, args, why, insists):
    interrupted(quick, rules=WITH_VARS)
    assert quick.crawl(rules, *args, *["--resume"] * insists) == ITEMS
    assert web.targets() == (REST if insists else ALL)
    assert "Going on" in quick.said if insists else "Starting anew" in quick.said and why in quick.said


@pytest.mark.parametrize(("added", "asked"), [("", REST), ("\n", ALL)])
def test_a_changed_file_of_urls_starts_anew_and_a_renewed_token_does_not(quick, web, monkeypatch, added, asked):
    rules = RULES.replace("SITE/0", "{from_file: urls.txt}") + "settings: {headers: {X-Key: '${env.KEY}'}}"
    monkeypatch.setenv("KEY", "first")
    Path("urls.txt").write_text(f"{web.url}/0")
    interrupted(quick, rules=rules)
    monkeypatch.setenv("KEY", "second")
    Path("urls.txt").write_text(f"{web.url}/0{added}")
    assert quick.run() == ITEMS and web.targets() == asked
    assert ("the file urls.txt changed" in quick.said) == bool(added)


def test_comments_settings_and_outputs_are_not_rules(quick, web):
    interrupted(quick)
    assert quick.crawl(f"# a note\n{RULES}settings: {{timeout: 9}}\noutput: x.csv") == ITEMS
    assert web.targets() == REST


def test_runs_with_other_vars_do_not_disturb_an_unfinished_one(quick, web):
    interrupted(quick, rules=WITH_VARS)
    quick.run("--var", "city=Rome")
    web.hits.clear()
    assert quick.run() == ITEMS and web.targets() == REST


def test_resume_with_nothing_to_resume_says_so(quick, web):
    web["*"] = page
    assert quick.crawl(RULES, "--resume") == ITEMS and "no unfinished run" in quick.said
    quick("run", "site.yaml", "--resume", "--fresh", code=2)


@pytest.mark.parametrize("limit", ["max_items=4", "max_pages=4"])
def test_a_limit_counts_the_whole_run(quick, web, limit):
    interrupted(quick, "--set", limit)
    assert quick.run("--set", limit) == ITEMS[:4] and web.targets() == ["/3"]
    assert f"Ended at the limit {limit[:-2]}" in quick.said


def test_a_resumed_run_keeps_its_start_time_and_cookies(quick, web):
    web["/0"] = Reply("<h1>0</h1>" + links("/1"), headers={"Set-Cookie": "basket=7"})
    interrupted(quick, rules=RULES.replace("{n:", "{at: {value: '${run.started_at}'}, n:"))
    with closing(sqlite3.connect(".rubberneck/site/run-0001.db")) as store, store:
        store.execute("""UPDATE state SET value = '"then"' WHERE key = '"run.started_at"'""")
    assert [item["at"] for item in quick.run()[3:]] == ["then"] * 3
    assert {hit.headers["Cookie"] for hit in web.hits} == {"basket=7"}


def test_a_pipeline_and_standard_output_get_each_item_once_across_an_interruption(quick):
    interrupted(quick, "-o", "-", rules=RULES + "components: {pipeline: {sqlite: {path: live.db, table: t}}}")
    first = quick.out
    quick("run", "site.yaml", "-o", "-", "-o", "all.jsonl")
    assert list(map(json.loads, (first + quick.out).splitlines())) == read_items("all.jsonl") == ITEMS
    assert "Not printed again: 3 items" in quick.said
    with closing(sqlite3.connect("live.db")) as live:
        assert [{"n": n} for (n,) in live.execute("SELECT n FROM t")] == ITEMS


def test_the_memory_scheduler_says_how_to_go_on(quick):
    interrupted(quick, rules=RULES + "components: {scheduler: memory}")
    assert "but with --resume" in quick.said


def test_a_registered_scheduler_crawls_but_never_resumes(quick, web, monkeypatch):
    monkeypatch.setattr(schedulers := REGISTRIES["scheduler"], "_classes", dict(schedulers._classes))
    quick.write(STACK, "hooks.py")
    plain = RULES + "python: hooks.py\n"
    interrupted(quick, rules=plain)
    quick.write(custom := plain + "components: {scheduler: stack}")
    quick("run", "site.yaml", "--resume", code=1)
    interrupted(quick, rules=custom)
    assert "cannot be resumed" in quick.said
    assert quick.run() == ITEMS and web.targets() == ALL and "Starting anew" in quick.said


def test_an_attempt_that_reads_no_page_does_not_make_a_run_younger(quick, web, monkeypatch):
    web["/login"] = "in"
    interrupted(quick, rules=RULES + "login: {url: SITE/login, form: {a: b}}")
    now = time.time
    web["/login"] = Reply(status=403)
    monkeypatch.setattr(time, "time", lambda: now() + 8 * 3600)
    quick.run(code=1)
    assert "Going on" in quick.said
    web["/login"] = "in"
    monkeypatch.setattr(time, "time", lambda: now() + 16 * 3600)
    assert quick.run() == ITEMS and "longer than resume_within" in quick.said


def test_a_failed_login_leaves_a_run_that_goes_on(quick, web):
    web["*"], web["/login"] = page, "<p>wrong</p>"
    assert quick.crawl(RULES + "login: {url: SITE/login, form: {a: b}, success: nav}", code=1) == []
    assert "login failed" in quick.said and not list(Path().glob("out*"))
    web["/login"] = "<nav>in</nav>"
    assert quick.run() == ITEMS


DETAILS = """
    vars: {city: Oslo}
    start_urls: ['SITE/?city=${city}']
    pages:
      list: {each: li, fields: {name: b}, detail: {css: a, to: more}, next: a.next}
      more: {fields: {text: p, picture: {css: img, type: image}}}
    output: [out.jsonl, {path: all.db, append: true}]
    settings: {retries: 0}
"""


@pytest.fixture
def broken(quick, web):
    """A finished run in which a detail page, a file and the next page failed."""
    web["/"] = "<li><b>a</b><a href=/a></a></li><li><b>b</b><a href=/b></a></li><a class=next href=/2></a>"
    web["/b"], web["*"] = "<p>B</p><img src=/b.png>", Reply(status=500)
    quick.write(DETAILS)
    quick("run", "site.yaml", code=1)
    assert [item["text"] for item in read_items("out.partial.jsonl")] == [None, "B"]
    assert "same command with --retry-failed" in quick.said and "selector" not in quick.said
    web["/a"], web["/2"], web["/b.png"] = "<p>A</p>", "<li><b>c</b><a href=/a></a></li>", Reply(b"x", type="image/png")
    web.hits.clear()


def test_retry_failed_completes_items_and_repeats_none(quick, web, broken):
    for _ in range(2):
        quick("run", "site.yaml", "--retry-failed")
        items = read_items("out.jsonl")
        assert [(item["name"], item["text"]) for item in items] == [("a", "A"), ("b", "B"), ("c", "A")]
        assert Path(items[1]["picture"]).read_bytes() == b"x"
        assert sorted(web.targets()) == ["/2", "/a", "/b.png"]
        assert not list(Path().glob("*.partial.*")) and "Failed" not in quick.said
        with closing(sqlite3.connect("all.db")) as database:
            assert database.execute("SELECT count(*) FROM site").fetchone() == (3,)


def test_retry_failed_takes_mended_rules(quick, broken):
    quick.write(DETAILS.replace("text: p", "text: 'body p'"))
    quick("run", "site.yaml", "--retry-failed")
    assert "though the rules changed" in quick.said and len(read_items("out.jsonl")) == 3


@pytest.mark.parametrize("other", [["--var", "city=Rome"], ["--limit", "9"]])
def test_retry_failed_does_not_mix_two_crawls(quick, web, broken, other):
    quick("run", "site.yaml", "--retry-failed", *other, code=1)
    assert "the same --var" in quick.said and not web.hits


def test_an_accepted_run_stays_accepted_when_it_is_retried(quick, web, broken):
    web["/a"] = Reply(status=500)
    quick("run", "site.yaml", "--retry-failed", "--accept")
    quick("run", "site.yaml", "--retry-failed")
    assert "Accepted, though" in quick.said


def test_a_run_at_its_limit_is_not_retried_into_health(quick, broken):
    quick.web["/a"] = Reply(status=500)
    quick("run", "site.yaml", "--limit", "3", code=1)
    assert "--retry-failed" not in quick.said
    quick("run", "site.yaml", "--limit", "3", "--retry-failed", code=1)
    assert "has reached max_items" in quick.said and not Path("out.jsonl").exists()


@pytest.mark.parametrize("is_mended", [True, False])
def test_files_that_cannot_be_saved_leave_the_run_unfinished(quick, web, is_mended):
    web["/"] = lambda hit: Path("files").touch() or "<h1>a</h1><img src=/a.png>"
    web["/a.png"] = Reply(b"x", type="image/png")
    quick.page(web.routes["/"], "fields: {title: h1, picture: {css: img, type: image}}", code=1)
    assert "files could not be saved" in quick.said and not list(Path().glob("out*"))
    if is_mended:
        Path("files").unlink()
    (item,) = quick.run(*[] if is_mended else ["--accept"])
    assert bool(item["picture"]) == is_mended and web.targets().count("/") == 1


def test_retry_failed_needs_a_run(quick):
    assert quick.crawl(RULES, "--retry-failed", code=1) == [] and "no run yet" in quick.said


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        (RULES + "settings: {auth: {user: '${env.WHO}', password: secret}}", "the setting auth"),
        (RULES + "login: {url: SITE/0, form: {user: '${env.WHO}'}}", "the login"),
        (RULES.replace("SITE/0", "'SITE/0?key=${env.WHO}'"), "a start URL"),
    ],
)
@pytest.mark.parametrize("later", ["ada", "bob"])
def test_a_run_does_not_go_on_under_another_account(quick, monkeypatch, rules, name, later):
    monkeypatch.setenv("WHO", "ada")
    interrupted(quick, rules=rules)
    monkeypatch.setenv("WHO", later)
    quick.run()
    assert ("Going on with run 1" if later == "ada" else f"is unfinished: {name} changed") in quick.said
