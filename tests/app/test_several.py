"""Folders of definitions, and the one table of several sites."""

import json
import time
from pathlib import Path

import pytest

from declarative.app import scheduled_users, sites_in
from declarative.definition import load
from rubberneck.engine import sharing_pace
from rubberneck.engine.shared_pace import SharedPace
from tests.support.server import Reply

RULES = "pages: {main: {each: li, fields: {name: b}, next: a}}\n"


@pytest.fixture
def command(quick):
    def site(name, more="", page="<li><b>tea</b></li>" * 3):
        quick.web[f"/{name}"] = page
        Path(name).parent.mkdir(exist_ok=True)
        quick.write(f"start_urls: [SITE/{name}]\n{RULES}{more}", f"{name}.yaml")

    quick.site = site
    return quick


def states(text):
    return {entry["file"]: entry["state"] for entry in json.loads(text)}


@pytest.mark.parametrize(
    ("name", "text", "is_site"),
    [
        ("compose.yaml", "services: {web: {extends: {service: db}}}", False),
        ("lint.yaml", "extends: default\nrules: {}", False),
        ("knowledge-base.yaml", RULES, True),
        ("forgetful.yaml", RULES, True),
        ("misspelt.yaml", f"start_url: [http://a.test/]\n{RULES}", True),
        ("base.yaml", f"start_url: [http://a.test/]\n{RULES}", True),
        ("unclosed.yml", "start_urls: [http://a.test/\n", True),
        ("orphan.yaml", "extends: gone.yaml", True),
    ],
)
def test_what_counts_as_a_site_of_a_folder(name, text, is_site):
    Path(name).write_text(text)
    assert sites_in(Path()) == ([Path(name)] if is_site else [])


def test_a_base_is_passed_over_only_if_it_cannot_run_alone():
    Path("north").mkdir()
    Path("shared.yaml").write_text("start_urls: ['${site}/']\n" + RULES)
    Path("whole.yaml").write_text("extends: shared.yaml\nvars: {site: 'http://a.test'}")
    Path("north/copy.yaml").write_text("extends: ../whole.yaml")
    assert sites_in(Path()) == [Path("whole.yaml"), Path("north/copy.yaml")]


@pytest.mark.parametrize(
    ("base", "is_site"),
    [
        ("vars: {site: null}\nstart_urls: ['${site}/']", False),
        ("vars: {site: ''}\nstart_urls: ['${site}/']", False),
        ("start_urls: []", False),
        ("start_urls: [http://a.test/]\nschedule: often", True),
    ],
)
def test_a_site_with_a_mistake_is_not_taken_for_a_base(base, is_site):
    Path("first.yaml").write_text(f"{RULES}{base}")
    Path("second.yaml").write_text("extends: first.yaml\nstart_urls: [http://b.test/]\nschedule: 6h")
    assert (Path("first.yaml") in sites_in(Path())) == is_site


def test_a_base_is_known_by_a_path_from_home(monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("shared.yaml").write_text(RULES)
    Path("shop.yaml").write_text("extends: ~/shared.yaml\nstart_urls: [http://a.test/]\nschedule: 6h")
    Path("odd.yaml").write_text('extends: "a\\0.yaml"')
    assert sites_in(Path()) == [Path("odd.yaml"), Path("shop.yaml")]
    assert scheduled_users(Path("shared.yaml")) == [Path("shop.yaml")]


def test_links_and_capitals_count_and_a_file_that_cannot_be_read_is_reported(command):
    command.site("store/alder")
    command.site("on/birch")
    Path("on/birch.yaml").rename("on/BIRCH.YML")
    Path("on/alder.yaml").symlink_to("../store/alder.yaml")
    Path("on/cedar.yaml").symlink_to("../store/gone.yaml")
    Path("on/.#alder.yaml").symlink_to("an editor's lock")
    Path("on/folder.yaml").mkdir()
    command("status", "on", "--json", code=1)
    assert states(command.out) == {"on/BIRCH.YML": "new", "on/alder.yaml": "new", "on/cedar.yaml": "invalid"}


def test_the_sites_name_is_a_placeholder_wherever_a_var_is():
    text = "name: elm\nvars: {to: '${run.name}s'}\nstart_urls: [http://a.test/]\noutput: ${to}/${run.name}.csv\n"
    rules = load("x.yaml", text=text + RULES + "settings: {files_dir: 'files/${run.name}'}")
    assert (rules.outputs[0].path.render_text({}), rules.settings.files_dir) == ("elms/elm.csv", "files/elm")


def test_a_folder_ends_with_its_table_the_worst_first(command):
    command.site("alder")
    command.site("birch", "expect: {min_items: 9}")
    command.site("cedar", "feilds: 1")
    command("run", ".", "alder.yaml", "--stats", "all.json", "--report", "all.html", code=2)
    *_, heading, first, second, third, tally = command.said.splitlines()
    assert heading.split() == ["Site", "State", "Items", "Problem"]
    assert [line.split()[:2] for line in (first, second, third)] == [
        ["cedar", "invalid"],
        ["birch", "unhealthy"],
        ["alder", "healthy"],
    ]
    assert "line 3" in first and tally == "3 sites: 1 invalid, 1 unhealthy, 1 healthy."
    assert len(states(Path("all.json").read_text())) == 3 and "feilds" in Path("all.html").read_text()
    assert command.web.targets().count("/alder") == 1


def test_a_named_mistake_runs_nothing_and_leaves_no_stale_stats(command):
    command.site("alder")
    command.site("birch")
    command("run", "alder.yaml", "birch.yaml", "--stats", "all.json", "-q")
    assert command.said == ""
    command.web.hits.clear()
    command.site("birch", "feilds: 1")
    command("run", "alder.yaml", "birch.yaml", "--stats", "all.json", code=2)
    assert states(Path("all.json").read_text()) == {"alder.yaml": "skipped", "birch.yaml": "invalid"}
    assert not command.web.hits


def test_the_stats_replace_no_file_of_a_site(command):
    command.site("alder", "output: alder.json")
    command.site("birch", "feilds: 1")
    for taken in ("alder.json", "birch.yaml"):
        command("run", ".", "--stats", taken, code=2)
    assert not command.web.hits and "feilds" in Path("birch.yaml").read_text()


def test_namesakes_do_not_replace_each_others_output(command):
    command.site("north/shop")
    command.site("south/shop")
    command("run", ".", code=2)
    assert "would both write" in command.said and command.web.targets() == ["/north/shop"]


def test_status_has_the_age_and_the_next_run(command):
    command.site("alder", "schedule: 6h")
    command("run", "alder.yaml")
    command.site("birch", "schedule: 6h")
    command("status", ".")
    _, birch, alder, _ = command.out.splitlines()
    assert "new" in birch and "due now" in birch and " ago" in alder and "in 6 h" in alder
    command("run", "birch.yaml", "--limit", "1")
    command("status", ".", "--json")
    due = {entry["name"]: entry["next_run"] for entry in json.loads(command.out)}
    assert due["birch"] < due["alder"], "a sample is not the scheduled run"


def test_status_finds_the_runs_that_were_made_in_the_folder_as_serve_makes_them(command, monkeypatch):
    command.site("all/alder")
    command("run", "all")
    command.web["/all/alder"] = Reply(status=403)
    with monkeypatch.context() as inside:
        inside.chdir("all")
        command("run", ".", code=1)
    command("status", "all", "--json", code=1)
    assert states(command.out) == {"all/alder.yaml": "unhealthy"}
    command.site("all/alder")
    command("run", "all")
    assert "kept apart" in command.said
    command("status", "all")


def test_an_empty_folder_is_an_error(command):
    command("run", ".", code=2)
    assert "no definition" in command.said


def test_sites_in_parallel_keep_one_pace_and_survive_a_crash(command):
    def chain(hit):
        page = int(hit.query.get("page", 1))
        return f"<li><b>{page}</b></li>" + (f"<a href=?page={page + 1}>on</a>" if page < 8 else "")

    times = []
    for name in ("alder", "birch"):
        command.site(name, "settings: {rate: 5}", lambda hit: times.append(time.monotonic()) or chain(hit))
    command.site("cedar", "python: crash.py", Reply(status=200))
    Path("crash.py").write_text("import os, sys\nif sys.argv[0].endswith('child.py'): os._exit(9)")
    command("run", ".", "--parallel", "3", "--stats", "all.json", code=1)
    assert [*states(Path("all.json").read_text()).values()] == ["healthy", "healthy", "unhealthy"]
    assert len(times) == 16 and times[-1] - times[0] > 0.85 * 15 / 5


def test_turns_are_booked_by_the_slower_neighbour_and_can_be_given_back():
    assert [SharedPace().book("a.test", 100) for _ in range(2)] == [0, 0]
    with sharing_pace():
        pace = SharedPace()
        waits = [pace.book("a.test", 1000), pace.book("a.test", 100), pace.book("b.test", 100)]
        pace.give_back("b.test", 100)
        waits.append(pace.book("b.test", 100))
    assert waits == pytest.approx([0, 1000, 0, 0], abs=30)
