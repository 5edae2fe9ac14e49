"""The application layer, as Python, the commands and the studio use it."""

import json
import os
import threading
from pathlib import Path

import pytest

from declarative import compile_site
from declarative.app import Site
from rubberneck.errors import StoreError, UsageError
from tests.downloader.peers import closed_port
from tests.support.command import read_items
from tests.support.server import Reply

SHELVES = """
start_urls: [{url: 'SITE/list/${n}', for: {n: 0..3}}]
pages: {main: {each: li, fields: {name: b, cost: {css: i, type: int}}}}
output: out.jsonl
"""
TWO_TYPES = """
start_urls: [{url: SITE/tea, to: tea}, {url: SITE/pot, to: pot}]
pages: {tea: {item_type: tea, fields: {name: h1}}, pot: {item_type: pot, fields: {size: h1}}}
output: out.jsonl
"""
ROWS = [{"name": f"n{n}", "cost": n} for n in range(20)]


@pytest.fixture
def shelves(quick, web):
    for page in range(4):
        web[f"/list/{page}"] = "".join(f"<li><b>n{n}</b><i>{n}</i>" for n in range(5 * page, 5 * page + 5))
    quick.write(SHELVES)


def test_rows_come_from_the_store_wherever_the_program_goes(shelves):
    result = compile_site("site.yaml").run()
    assert read_items("out.jsonl") == ROWS
    Path("out.jsonl").unlink()
    os.chdir("..")
    assert list(result.rows()) == list(result.rows("site")) == ROWS


def test_rows_of_several_types_are_as_in_json_lines(quick, web):
    web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
    quick.write(TWO_TYPES)
    result = compile_site("site.yaml").run()
    assert list(result.rows()) == read_items("out.jsonl")
    assert list(result.rows("pot")) == [{"size": "/pot"}]
    with pytest.raises(UsageError, match="did you mean 'pot'"):
        list(result.rows("pots"))


def test_a_removed_run_does_not_give_the_rows_of_the_next(shelves):
    site = compile_site("site.yaml")
    first = site.run()
    site.clean(everything=True)
    assert site.run().run == first.run
    with pytest.raises(StoreError, match="has been removed"):
        list(first.rows())


def test_a_mapping_keeps_its_state_in_the_working_folder(web):
    web["/"] = "<h1>no</h1>"
    definition = {"start_urls": [web.url], "pages": {"main": {"fields": {"answer": "h1"}}}}
    results = [compile_site(definition).run(output=[]) for _ in range(2)]
    assert [(result.name, result.run, result.outputs) for result in results] == [("site", 1, []), ("site", 2, [])]
    assert list(results[1].rows()) == [{"answer": "no"}]
    assert [path.name for path in Path().iterdir()] == [".rubberneck"]


def test_a_limit_holds_for_one_run_and_spares_the_full_output(shelves):
    site = compile_site("site.yaml", settings={"concurrency": 1})
    site.run()
    sample = site.run(limit=7)
    assert (list(sample.rows()), sample.ending, sample.outputs) == (ROWS[:7], "max_items", ["out.partial.jsonl"])
    assert [remark["id"] for remark in sample.remarks] == ["output-spared"]
    assert read_items("out.jsonl") == ROWS
    assert site.run().items == 20
    with pytest.raises(UsageError, match="whole number"):
        site.run(limit=0)


def test_each_problem_is_a_finding_with_its_facts(shelves, web):
    compile_site("site.yaml").run()
    for page in range(4):
        web[f"/list/{page}"] = "<li><b>a</b>" * 5
    web["/list/2"] = Reply(status=403)
    result = compile_site("site.yaml").run()
    findings = {finding["id"]: finding for finding in result.findings}
    assert [finding["message"] for finding in result.findings] == result.problems
    assert findings["gaps"]["url"] == f"{web.url}/list/2"
    assert findings["field-emptied"]["field"] == "cost"
    assert all(finding["hint"] for finding in result.findings)
    assert Site(Path("site.yaml")).status().findings == result.findings


def test_a_site_that_cannot_be_reached_is_one_problem(shelves, quick):
    quick.run()
    with closed_port() as port:
        quick.run("--set", f"proxy=http://127.0.0.1:{port}", "--set", "retries=0", code=1)
    assert [finding["id"] for finding in Site(Path("site.yaml")).status().findings] == ["unreachable"]
    assert "max_gaps" not in quick.said


def test_a_secret_that_is_one_of_our_words_changes_no_result(shelves, quick, monkeypatch):
    monkeypatch.setenv("KIND", "items")
    quick.write(SHELVES + "settings: {max_items: 7, headers: {X-Kind: '${env.KIND}'}}")
    quick.run("--stats", "stats.json")
    assert json.loads(Path("stats.json").read_text())["ending"] == "max_items"
    assert "--retry-failed" not in quick.said


def test_a_finding_keeps_its_secret_after_the_environment_has_changed(quick, web, monkeypatch):
    web["*"] = Reply(status=403)
    monkeypatch.setenv("KEY", "s3cret-value")
    quick.write("start_urls: ['SITE/?key=${env.KEY}']\npages: {main: {each: li, fields: {name: b}}}")
    quick.run(code=1)
    monkeypatch.setenv("KEY", "another")
    quick("status", "site.yaml", "--json")
    assert "key=***" in quick.out and "s3cret" not in quick.out


def test_a_child_process_gives_progress_stops_and_goes_on(shelves, web):
    released = threading.Event()
    last = web.routes["/list/3"]
    web["/list/3"] = lambda hit: released.wait(60) and last
    process = Site(Path("site.yaml")).start()
    while process.progress().get("items") != 15:
        assert process.result() is None
        process.wait(0.05)
    process.stop()
    process.wait(0.5)
    released.set()
    process.wait()
    assert (process.result()["exit_status"], process.result()["stats"]["ending_id"]) == (143, "interrupted")

    process = Site(Path("site.yaml")).start()
    process.wait()
    assert (process.result()["stats"]["run"], read_items("out.jsonl")) == (1, ROWS)


def test_a_child_process_runs_the_text_that_it_was_given_and_tells_of_an_error(shelves):
    Path("file").touch()
    text = Path("site.yaml").read_text().replace("out.jsonl", "file/out.jsonl")
    process = Site(Path("site.yaml"), text=text).start()
    process.wait()
    result = process.result()
    assert (result["exit_status"], result["stats"], result["error"]["id"]) == (1, None, "output-failed")
