"""What a script learns from the stats, from `status --json` and from a result."""

import json
from pathlib import Path

import pytest

from declarative import compile_site
from rubberneck.errors import UsageError
from tests.support.command import read_items
from tests.support.server import Reply

RULES = "start_urls: [SITE/]\npages: {main: {each: li, fields: {name: b}}}\n"
SECRET = "settings: {headers: {X-User: '${env.WHO}'}}\n"
LOGIN = "login: {url: SITE/login, submit: form, form: {password: wrong-one}, success: .in}\n"
ROWS = [{"name": "a"}, {"name": "b"}, {"name": "c"}]


@pytest.fixture(autouse=True)
def names(web):
    web["/"] = "<li><b>a</b><li><b>b</b><li><b>c</b>"


def stats():
    return json.loads(Path("stats.json").read_text())


def status(quick):
    quick("status", "site.yaml", "--json")
    return json.loads(quick.out)


@pytest.mark.parametrize("edit", ["password: hunter-two", SECRET])
def test_a_run_that_cannot_begin_leaves_no_earlier_stats(quick, monkeypatch, edit):
    monkeypatch.delenv("WHO", raising=False)
    quick.crawl(RULES, "--stats", "stats.json")
    quick.crawl(RULES + edit, "--stats", "stats.json", code=2)
    assert (stats()["healthy"], stats()["ending_id"]) == (False, "could_not_run") and "hunter" not in str(stats())


def test_a_mistake_replaces_no_file_but_stats(quick):
    quick.write(RULES + "pagse: 1")
    before = Path("site.yaml").read_bytes()
    quick.run("--stats", "site.yaml", code=2)
    assert Path("site.yaml").read_bytes() == before


def test_a_refused_login_has_its_id_until_the_run_goes_on(quick, web):
    web["/login"] = "<form method=post><input name=password></form>"
    quick.crawl(RULES + LOGIN, "--stats", "stats.json", code=1)
    for told in (stats(), status(quick)):
        assert (told["state"], told["ending_id"], told["ending_cause"]) == ("unfinished", "aborted", "login-refused")
    web["/login"] = "<form method=post><input name=password></form><p class=in>Hello"
    assert quick.run() == ROWS
    assert (status(quick)["run"], status(quick)["ending_cause"]) == (1, None)


def test_status_gives_what_the_stats_gave(quick):
    quick.write(RULES + "output: out.jsonl")
    for options in ([], ["--limit", "1"]):
        quick("run", "site.yaml", "--stats", "stats.json", *options)
        assert status(quick) | {"seconds": 0} == stats() | {"seconds": 0}
    assert (stats()["outputs"], stats()["remarks"][0]["id"]) == (["out.partial.jsonl"], "output-spared")


def test_a_secret_that_is_a_word_in_an_outputs_name_does_not_hide_the_file(quick, monkeypatch):
    monkeypatch.setenv("WHO", "admin")
    quick.write(RULES + SECRET + "output: admin.jsonl")
    site = compile_site("site.yaml")
    assert site.run().outputs == status(quick)["outputs"] == ["admin.jsonl"]
    assert site.run(limit=1).remarks[0]["path"] == "admin.jsonl"


@pytest.mark.parametrize("output", ["output: '${env.WHO}.jsonl'", "vars: {who: admin}\noutput: '${who}.jsonl'"])
def test_a_secret_that_is_put_into_an_outputs_name_is_masked(quick, monkeypatch, output):
    monkeypatch.setenv("WHO", "admin")
    quick.write(RULES + SECRET + output)
    assert compile_site("site.yaml").run().outputs == ["***.jsonl"]
    monkeypatch.setenv("WHO", "another")
    assert status(quick)["outputs"] == ["***.jsonl"]


def test_export_writes_where_it_is_told_and_the_earlier_run_can_be_brought_back(quick, web):
    quick.crawl(RULES)
    web["/"] = Reply(status=403)
    quick.run(code=1)
    quick("export", "site.yaml", "-o", "out.jsonl")
    assert "unhealthy" in quick.said and read_items("out.jsonl") == []
    quick("export", "site.yaml", "-o", "out.jsonl", "--run", "1")
    assert read_items("out.jsonl") == ROWS


def test_a_slip_in_python_is_named_and_begins_no_run(quick):
    quick.write(RULES)
    site = compile_site("site.yaml")
    with pytest.raises(UsageError, match="output="):
        site.run("out.csv")
    with pytest.raises(UsageError, match=r"run\(SiteSpider\(\)\)"):
        site.run(site.spider_class)
    with pytest.raises(UsageError, match="not YAML text"):
        compile_site(RULES)
    assert site.runs() == []


def test_a_setting_that_can_only_be_switched_off_does_not_advise_true(quick):
    quick.write(RULES)
    with pytest.raises(UsageError, match="number of seconds") as refusal:
        compile_site("site.yaml", settings={"cache": True})
    assert "write true" not in str(refusal.value)
