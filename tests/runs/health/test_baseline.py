import json
from pathlib import Path

import pytest

from declarative.runs import finish
from tests.support.command import read_items

LIST = "vars: {day: 1}\nstart_urls: ['SITE/?day=${day}']\npages: {main: {each: li, fields: {name: b, cost: i}}}\n"


def rows(count, priced=None):
    return "".join(f"<li><b>{n}</b>{'<i>1</i>' * (priced is None or n < priced)}</li>" for n in range(count))


def statuses(quick, web, counts, *args):
    found = []
    for count in counts:
        web["/"] = rows(count)
        found.append(quick("run", "site.yaml", *args, code=None))
    return found


def stored():
    return sorted(int(path.stem[4:]) for path in Path(".rubberneck/site").glob("run-*.db"))


@pytest.mark.parametrize("settings", ["{}", "{keep_runs: 1}"])
def test_max_drop_counts_from_the_largest_recent_run(quick, web, settings):
    quick.write(LIST + f"settings: {settings}")
    assert statuses(quick, web, [100, *[60] * 6, 49]) == [0] * 7 + [1]
    assert "51% fewer than a recent healthy run's 100" in quick.said
    assert statuses(quick, web, [60, 49, 29]) == [0, 0, 1]
    assert statuses(quick, web, [29], "--accept") + statuses(quick, web, [15]) == [0, 0]


@pytest.mark.parametrize(
    ("old", "new", "body", "code"),
    [
        ("cost: i", "cost: i, link: a", rows(10), 1),
        ("each:", "blocked: .captcha, each:", rows(10), 1),
        ("name: b", "name: li b", rows(40, 20), 1),
        ("cost: i", "cost: li i", rows(40, 20), 0),
        (", cost: i", "", rows(40), 0),
        ("each: li", "each: body li", rows(10), 0),
        ("each: li", "each: body li", rows(40, 20), 1),
        ("{day: 1}", "{day: 1, unused: 2}", rows(10), 1),
    ],
    ids=range(8),
)
def test_what_an_edit_has_left_alone_is_still_compared(quick, web, old, new, body, code):
    web["/"] = rows(40)
    good = quick.crawl(LIST)
    web["/"] = body
    quick.crawl(LIST.replace(old, new), code=code)
    assert (read_items("out.jsonl") == good) == bool(code)


def test_an_ignored_var_leaves_it_the_same_crawl(quick, web):
    quick.write(LIST + "expect: {ignore_vars: day}\nsettings: {keep_runs: 2}")
    found = [statuses(quick, web, [count], "--var", f"day={day}") for day, count in enumerate([40, 40, 40, 10])]
    assert found == [[0], [0], [0], [1]] and stored() == [3, 4]


def test_a_var_to_ignore_must_exist(quick):
    quick.write(LIST + "expect: {ignore_vars: [dya]}")
    quick("validate", "site.yaml", code=2)
    assert "there is no var 'dya'" in quick.said and "day" in quick.said


def test_keep_runs_keeps_the_baseline_of_each_crawl(quick, web):
    quick.write(LIST + "settings: {keep_runs: 1}")
    statuses(quick, web, [9, 9], "--var", "day=2")
    statuses(quick, web, [9, 0, 9])
    assert stored() == [2, 5]


def test_a_trial_replaces_only_a_smaller_output(quick, web):
    quick.write(LIST)
    assert statuses(quick, web, [40], "--limit", "3") + statuses(quick, web, [40], "--limit", "5") == [0, 0]
    assert len(read_items("site.jsonl")) == 5
    assert statuses(quick, web, [40]) + statuses(quick, web, [40], "--limit", "9") == [0, 0]
    assert (len(read_items("site.jsonl")), len(read_items("site.partial.jsonl"))) == (40, 9)
    assert "site.jsonl has the 40 items of run 3, so --limit left it as it was" in quick.said
    Path("site.jsonl").unlink()
    statuses(quick, web, [40], "--limit", "2")
    assert len(read_items("site.jsonl")) == 2


def test_the_command_that_is_given_brings_a_replaced_output_back(quick, web):
    quick.write(LIST + "settings: {keep_runs: 1}")
    statuses(quick, web, [40])
    quick.write(LIST.replace("each: li", "each: li:first-child") + "settings: {keep_runs: 1}")
    statuses(quick, web, [40])
    quick(*quick.said.partition("To bring them back: rubberneck-yaml ")[2].splitlines()[0].split())
    statuses(quick, web, [40], "--limit", "9")
    assert len(read_items("site.jsonl")) == 40


def test_namesakes_keep_their_own_runs_and_caches_when_they_move(quick, web):
    for folder in ("old/a", "old/b"):
        Path(folder).mkdir(parents=True)
        web["/"] = f"<li><b>{folder}"
        quick.write(LIST + "settings: {cache: 1h}", f"{folder}/site.yaml")
        quick.run(site=f"{folder}/site.yaml")
    Path("old").rename("new")
    for folder in "ba":
        assert quick.run(site=f"new/{folder}/site.yaml")[0]["name"] == f"old/{folder}"
        assert "site, run 2:" in quick.said


def test_the_summary_tells_of_the_cache_of_duplicates_and_of_a_large_state(quick, web, monkeypatch):
    web["/"] = rows(5) + rows(2)
    quick.crawl(LIST + "settings: {cache: 1h}")
    assert "Exact duplicates: 2 items" in quick.said and "cache" not in quick.said and "clean" not in quick.said
    monkeypatch.setattr(finish, "_LARGE_STATE", 1000)
    quick.run("--stats", "stats.json")
    stats = json.loads(Path("stats.json").read_text())
    assert (stats["cached"], stats["duplicates"]) == (1, 2) and stats["cache_age"] < 600
    assert "1 page came from the cache; the oldest was" in quick.said and "rubberneck-yaml clean" in quick.said
