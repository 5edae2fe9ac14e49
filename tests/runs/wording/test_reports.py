"""`--stats`, `--log`, `--report`, `-q` and `-v`."""

import json
import re
from pathlib import Path

import pytest
from parsel import Selector

from tests.support.chain import RULES, page
from tests.support.command import PROJECT, read_items
from tests.support.server import Reply, links

ACCOUNTS = ["--stats", "stats.json", "--report", "report.html", "--log", "log.jsonl"]
SHOP = "start_urls: [SITE/]\npages: {main: {each: li, fields: {name: b, cost: {css: i, type: int}}, follow: [a]}}\n"


@pytest.fixture
def decayed(quick, web):
    web["/"] = "<li><b>a</b><i>1</i></li>" * 4
    quick.crawl(SHOP)
    web["/"] = "<li><b>&lt;script>x()&lt;/script></b><i>free\x1b[J</i></li>" * 3 + links("/gone", "/bad")
    web["/bad"] = Reply(status=403)
    quick.run(*ACCOUNTS, code=1)


def test_stats(quick, web, decayed):
    stats = json.loads(Path("stats.json").read_text())
    expected = {"version": 1, "run": 2, "state": "unhealthy", "healthy": False, "pages": 1, "items": 3, "failed": 1}
    assert stats.items() >= expected.items() and len(stats["problems"]) == 3
    assert stats["tables"] == {"site": {"items": 3, "filled": {"name": 3, "cost": 0}}}
    assert stats["baseline"] == {"site": {"items": 4, "filled": {"name": 4, "cost": 4}}}
    assert stats["failures"][0]["examples"] == [{"url": f"{web.url}/bad", "detail": ""}]
    assert stats["dead_links"] == [{"url": f"{web.url}/gone", "reason": "HTTP 404", "found_on": f"{web.url}/"}]
    assert stats["outputs"] == ["out.partial.jsonl"] and "\x1b" not in quick.said
    manual = (PROJECT / "docs/runs.md").read_text(encoding="utf-8")
    assert [key for key in stats if f"`{key}`" not in manual] == []


def test_log(quick, web, decayed):
    records = read_items("log.jsonl")
    assert {tuple(record) for record in records} == {("time", "level", "source", "action", "payload")}
    assert (records[0]["action"], records[-1]["action"]) == ("start", "finish")
    assert [record["payload"]["url"] for record in records if record["action"] == "failed"] == [f"{web.url}/bad"]
    quick.run("--log", "log.jsonl", code=1)
    assert len(read_items("log.jsonl")) == 2 * len(records)


def test_report(web, decayed):
    report = Selector(Path("report.html").read_text(encoding="utf-8"))
    assert not report.css("script, link, [src], [href]")
    assert report.css(".verdict b::text").get() == "unhealthy" and report.css("svg polyline")
    assert report.xpath("//tr[td='cost']//span/text()").getall() == ["0%", "100%"]
    assert f"{web.url}/bad" in report.xpath("string(//tr[td/text()='HTTP 403'])").get()
    assert report.css(".samples td::text").getall() == ["<script>x()</script>"] * 3


def test_secrets_are_masked_everywhere_but_in_the_data(quick, web, monkeypatch):
    monkeypatch.setenv("KEY", "s3cr3t &<b>")
    monkeypatch.setenv("PIN", "918273")
    web["/"] = lambda hit: f"<li><b>{hit.target}</b><i>918273</i></li>" + links(f"/bad{hit.target}", f"/x{hit.target}")
    web["/bad/"] = Reply(status=403)
    quick.write(SHOP.replace("SITE/", "'SITE/?key=${env.KEY}&pin=${env.PIN}'") + "output: ${env.PIN}.jsonl")
    shown = []
    for args in (["run", "-v", "--accept", *ACCOUNTS], ["status"], ["status", "--json"], ["explain"]):
        quick(args[0], "site.yaml", *args[1:])
        shown.append(quick.said)
    for text in [*shown, *(Path(name).read_text(encoding="utf-8") for name in ACCOUNTS[1::2])]:
        assert "***" in text and not re.search("s3cr3t|918273", text), text
    assert read_items("918273.jsonl")[0]["cost"] == 918273


def test_quiet_says_nothing_and_verbose_shows_each_request(quick, web):
    web["*"] = page
    quick.crawl(RULES, "-q")
    assert quick.said == ""
    quick.run("-v")
    assert f"done url={web.url}/5" in quick.said and quick.out == ""


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["--stats", "-"], 2),
        (["--stats", "site.yaml"], 2),
        (["--log", "site.jsonl"], 2),
        (["--stats", "a.json", "--report", "./a.json"], 2),
        (["-o", "out.docx"], 2),
        (["-o", "site.yaml/out.csv"], 1),
        (["--report", "site.yaml/r.html"], 1),
        (["--log", "site.yaml/log"], 1),
        (["--set", "state_dir=site.yaml/state"], 1),
    ],
)
def test_what_cannot_be_written_is_refused_before_any_request(quick, web, args, code):
    quick.write(RULES)
    quick("run", "site.yaml", *args, code=code)
    assert args[-1].removeprefix("./").removeprefix("state_dir=") in quick.said and not web.hits


def test_an_output_that_becomes_unwritable_holds_up_no_other_and_loses_nothing(quick, web):
    web["*"], web["/5"] = page, lambda hit: Path("a.csv").mkdir() or page(hit)
    quick.write(RULES + "output: [a.csv, b.jsonl]")
    quick("run", "site.yaml", *ACCOUNTS, code=1)
    assert "cannot write a.csv" in quick.said and "safe in the store" in quick.said and len(read_items("b.jsonl")) == 6
    stats = json.loads(Path("stats.json").read_text())
    assert not stats["healthy"] and "a.csv" in stats["ending"]
    Path("a.csv").rmdir()
    quick("run", "site.yaml")
    assert len(Path("a.csv").read_bytes().split()) == 7 and len(web.targets()) == 6
