"""The key `schedule`, and what keeps it."""

import json
import re
import threading
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest

from declarative.app import AlreadyServed, Schedules, Site, last_standing
from declarative.app.timetable import Timetable
from declarative.definition import check, load
from tests.support.command import PROJECT
from tests.support.server import Reply, Web, wait_until

SITE = "start_urls: [SITE/]\npages: {main: {fields: {name: b}}}\n"
PLAIN = SITE.replace("SITE", "http://a.test")


@pytest.mark.parametrize(
    ("schedule", "now", "due"),
    [
        ("90m", "2027-01-04T10:00+01:00", "2027-01-04T11:30+01:00"),
        ("'30 6 * * MON'", "2027-01-04T06:30+01:00", "2027-01-11T06:30+01:00"),
        ("'@daily'", "2027-01-04T10:00+01:00", "2027-01-05T00:00+01:00"),
        ("30 2 * * *", "2027-03-27T02:30+01:00", "2027-03-28T03:00+02:00"),
        ("30 2 * * *", "2027-10-31T02:30+02:00", "2027-11-01T02:30+01:00"),
        ("30 2 * * *", "2027-10-31T02:10+01:00", "2027-11-01T02:30+01:00"),
        ("${often}\nvars: {often: 2h}", "2027-01-04T10:00+01:00", "2027-01-04T12:00+01:00"),
    ],
)
def test_when_a_schedule_is_due_also_as_the_clocks_change(schedule, now, due):
    rules = load("x.yaml", text=f"{PLAIN}settings: {{timezone: Europe/Oslo}}\nschedule: {schedule}")
    assert rules.schedule.after(datetime.fromisoformat(now).timestamp()) == datetime.fromisoformat(due).timestamp()


@pytest.mark.parametrize(
    "schedule", ["6", "0s", "daily", "'0 0 30 2 *'", "'* * * * * *'", "1.2.3h", "[6h]", "9999999d"]
)
def test_a_schedule_that_is_none_is_one_error_on_its_line(schedule):
    assert [(found.line, found.severity) for found in check("x.yaml", text=f"{PLAIN}schedule: {schedule}")] == [
        (3, "error")
    ]


def test_the_timetable_follows_edits_of_bases_and_tells_of_a_mistake_once():
    mistakes = []
    timetable = Timetable(Site, mistakes.append)
    Path("base.yaml").write_text("schedule: 6h")
    Path("shop.yaml").write_text(f"{PLAIN}extends: base.yaml")
    timetable.refresh()
    Path("base.yaml").write_text("schedule: 30m")
    timetable.refresh()
    assert timetable.entries[Path("shop.yaml")].site.rules.schedule.seconds == 1800
    Path("north").mkdir()
    Path("north/shop.yaml").write_text(f"{PLAIN}schedule: 1h")
    for _ in range(3):
        timetable.refresh()
    assert ["would both write" in mistake.problem for mistake in mistakes] == [True]
    Path("shop.yaml").unlink()
    wait_until(lambda: timetable.refresh() or timetable.entries[Path("north/shop.yaml")].site, every=0.2)


@contextmanager
def serving(**options):
    ended, stopping, ready = [], threading.Event(), threading.Event()
    thread = threading.Thread(target=Schedules(ended.append, **options).keep, args=(stopping, ready.set))
    thread.start()
    try:
        assert ready.wait(60)
        yield ended
    finally:
        stopping.set()
        thread.join()


def test_a_run_without_progress_is_stopped_and_told_as_unhealthy(cli, web):
    release = threading.Event()
    with Web() as hook:
        hook["*"], web["/"] = "ok", "<b>tea</b>"
        cli.write(f"{SITE}schedule: 1s\nwatch: {{key: [name], notify: [{hook.url}]}}\nsettings: {{timeout: 9m}}")
        site = Site(Path("site.yaml"))
        site.run()
        web["/"] = lambda hit: release.wait(150) and "<b>tea</b>"
        web.hits.clear()

        def start_and_wait(site):
            process = site.start()
            wait_until(web.targets)
            cli.write(SITE)
            return process

        with serving(patience=1, start=start_and_wait) as ended:
            wait_until(lambda: ended)
        release.set()
        assert [json.loads(hit.body)["event"] for hit in hook.hits] == ["unhealthy"]
    assert ended[0].state == "unhealthy" and "no progress" in ended[0].problem
    standing = last_standing(site)
    assert standing.state == "unhealthy" and standing.is_bad and "no progress" in standing.to_json()["ending"]


def test_a_site_that_always_fails_keeps_no_more_runs_than_a_healthy_one(cli, web):
    web["/"] = Reply(status=403)
    cli.write(f"{SITE}schedule: 1s\nsettings: {{keep_runs: 2}}")
    site = Site(Path("site.yaml"))
    for _ in range(4):
        site.run()
    with serving() as ended:
        wait_until(lambda: ended)
        with pytest.raises(AlreadyServed):
            Schedules(ended.append).keep(threading.Event())
    assert ended[0].state == "unhealthy" and len(site.runs()) == 2


def test_a_run_that_cannot_begin_shows_in_the_status_and_is_made_once_it_is_mended(cli, web):
    web["/"] = "<b>tea</b>"
    cli.write(SITE + "schedule: 6h\nsettings: {headers: {X-Key: '${env.NEVER_SET}'}}")
    with serving() as ended:
        wait_until(lambda: ended)
        standing = last_standing(Site(Path("site.yaml")))
        assert standing.state == "unhealthy" and "NEVER_SET" in standing.problem
        cli.write(SITE + "schedule: 6h")
        wait_until(lambda: ended[-1].state == "healthy")
    assert last_standing(Site(Path("site.yaml"))).state == "healthy" and web.targets() == ["/"]


def test_a_site_that_its_front_end_is_running_waits_and_is_not_missed(cli, web):
    web["/"] = "<b>tea</b>"
    cli.write(SITE + "schedule: 6h")
    answers = iter([True, True])
    with serving(is_busy=lambda path: next(answers, False)) as ended:
        wait_until(lambda: ended)
    assert [standing.state for standing in ended] == ["healthy"] and list(answers) == []


def test_a_run_by_hand_counts_and_an_interrupted_one_goes_on_at_the_next_start(cli, web):
    hurry = threading.Event()

    def chain(hit):
        hurry.wait(0.3)
        page = int(hit.query.get("page", 1))
        return f"<b>{page}</b>" + (f"<a href=?page={page + 1}>on</a>" if page < 100 else "")

    web["/"], web["/rested"] = chain, "<b>tea</b>"
    cli.write(SITE.replace("fields", "next: a, fields") + "schedule: 6h")
    cli.write(SITE.replace("SITE/", "SITE/rested") + "schedule: 6h", "rested.yaml")
    Site(Path("rested.yaml")).run()
    with serving() as ended:
        wait_until(lambda: "/?page=3" in web.targets())
    assert [standing.state for standing in ended] == ["unfinished"]
    hurry.set()
    with serving() as ended:
        wait_until(lambda: ended)
    assert [(standing.result.run, standing.result.items) for standing in ended] == [(1, 100)]
    assert (web.targets().count("/"), web.targets().count("/rested")) == (1, 1)


def test_the_examples_of_the_manual(cli):
    page = (PROJECT / "docs/schedules.md").read_text(encoding="utf-8")
    base, shop = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    Path("base.yaml").write_text(base)
    Path("north.yaml").write_text(shop)
    rules = load("north.yaml")
    assert (rules.schedule.text, rules.outputs[0].path.render_text({})) == ("30 6 * * *", "rows/north.csv")
    for written in re.findall(r"^\| `schedule: (.*?)`", page, re.MULTILINE):
        assert check("x.yaml", text=f"{PLAIN}schedule: {written}") == []
