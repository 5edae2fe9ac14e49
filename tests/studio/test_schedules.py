"""Schedules and alerts in the studio, by real keys and clicks."""

import json
from pathlib import Path
from unittest.mock import ANY

import pytest
import yaml

from declarative import compile_site
from tests.studio.pages import cards
from tests.support.server import Web, wait_until

SITE = "# Teas\nstart_urls: [SITE/]\npages: {main: {each: li.tea, fields: {title: h2, url: {css: a, attr: href}}}}\n"


@pytest.fixture
def hook():
    with Web() as server:
        yield server


def choose(person, label, words):
    """Tabs to a box, and types there."""
    box = person.tab.get_by_label(label, exact=True)
    box.wait_for()
    for _ in range(30):
        if box.evaluate("box => box === document.activeElement"):
            break
        person.tab.keyboard.press("Tab")
    else:
        pytest.fail(f"the Tab key does not reach {label}")
    person.tab.keyboard.type(words)


def test_a_person_sets_a_schedule_and_alerts_and_the_studio_runs_it(person, cli, web, hook):
    web["/"] = cards()
    cli.write(SITE)
    person.go("results/site.yaml")
    person.press("Schedule")
    person.see("only while it is open")
    choose(person, "Run", "Every week")
    choose(person, "Day", "Fri")
    choose(person, "Time", "0745A")
    person.press("Send a test")
    person.see("Paste an address first")
    hook["*"] = "ok"
    person.type_in(person.tab.get_by_label("Tell me at"), hook.url)
    person.tab.get_by_label("Rows that are back").click()
    person.press("Send a test")
    person.see("The test was sent")
    assert [json.loads(hit.body)["event"] for hit in hook.hits] == ["test"]
    assert "schedule" not in Path("site.yaml").read_text()
    person.answer("Save")
    person.see("It runs while the studio is open")
    text = Path("site.yaml").read_text()
    written = yaml.safe_load(text)
    assert text.startswith("# Teas") and written["schedule"] == "45 7 * * fri"
    assert written["watch"] == {"key": ["url"], "events": ["new", "changed", "gone"], "notify": [ANY]}
    assert hook.url not in text
    assert [delivery.fault for delivery in compile_site("site.yaml").test_notify()] == [None] and len(hook.hits) == 2

    wait_until(lambda: Path("site.jsonl").exists() and compile_site("site.yaml").status().healthy, every=0.3)
    person.see("6 rows")
    compile_site("site.yaml").run()
    person.go()
    person.see("Next run: Fri")
    person.see("The studio runs these schedules while it is open")
    person.tab.get_by_role("img", name="Rows of the last 2 runs: 6, 6").wait_for()

    person.go("results/site.yaml")
    person.press("Schedule")
    assert person.tab.get_by_label("Time", exact=True).input_value() == "07:45"
    choose(person, "Run", "Only")
    person.answer("Save")
    person.see("Saved")
    assert yaml.safe_load(Path("site.yaml").read_text()) == {key: written[key] for key in written.keys() - {"schedule"}}


@pytest.mark.parametrize(("words", "time", "written"), [("Every h", "", "1h"), ("Every d", "0905P", "5 21 * * *")])
def test_each_hour_or_day_with_a_chosen_key_and_no_address(person, cli, web, words, time, written):
    web["/"] = cards()
    cli.write(SITE)
    person.go("results/site.yaml")
    person.press("Schedule")
    choose(person, "Run", words)
    if time:
        choose(person, "Time", time)
    choose(person, "Tell rows apart by", "title")
    person.answer("Save")
    person.see("It runs while the studio is open")
    rules = yaml.safe_load(Path("site.yaml").read_text())
    assert (rules["schedule"], rules["watch"]) == (written, {"key": ["title"]})


def test_home_says_why_a_scheduled_run_could_not_begin(person, cli):
    Path("rows.csv").mkdir()
    cli.write(SITE + "schedule: 6h\noutput: rows.csv")
    person.go()
    person.see("rows.csv")
    person.see("Needs a look")


def test_a_schedule_runs_no_code_that_was_not_allowed(studio, cli, web):
    cli.write("open('ran', 'w')", "hooks.py")
    cli.write(SITE + "python: hooks.py\nschedule: 1h")

    def obstacle():
        return studio.call("sites")["sites"][0]["schedule"]["obstacle"]

    wait_until(obstacle, every=0.3)
    assert "run it once by hand" in obstacle() and not (web.hits or Path("ran").exists())


def test_a_wrong_address_is_refused_and_a_bases_schedule_can_be_switched_off(studio, cli):
    cli.write("schedule: 6h", "base.yaml")
    text = SITE.replace("SITE", cli.web.url) + "extends: base.yaml\n"
    alerts = studio.call("alerts", file="site.yaml", text=text)["alerts"]
    wrong = alerts | {"key": ["url"], "addresses": ["me at home"]}
    assert "not an address" in studio.post("with_alerts", file="site.yaml", text=text, alerts=wrong).json()["error"]
    text = studio.call("with_alerts", file="site.yaml", text=text, alerts=alerts | {"schedule": ""})
    assert (alerts["schedule"], studio.call("alerts", file="site.yaml", text=text)["alerts"]["schedule"]) == ("6h", "")


def test_a_pasted_address_stays_out_of_the_definition_and_outlasts_the_next(studio, cli, hook):
    def pasted(address):
        alerts = {"schedule": "", "addresses": [address], "key": ["url"], "events": ["new"]}
        return studio.call("with_alerts", file="site.yaml", text=SITE.replace("SITE", cli.web.url), alerts=alerts)

    hook["*"] = "ok"
    first = pasted(f"{hook.url}/hush?a=1&b=%20")
    assert "hush" not in first and pasted(f"{hook.url}/other") != first == pasted(f"{hook.url}/hush?a=1&b=%20")
    assert "${env.MY_URL}" in pasted("${env.MY_URL}")
    Path("copy.yaml").write_text(first)
    compile_site("copy.yaml").test_notify()
    assert hook.targets() == ["/hush?a=1&b=%20"]
