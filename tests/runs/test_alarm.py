"""Faults on this side, and who hears of them."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

from declarative import compile_site
from declarative.app import RunOptions
from rubberneck.errors import RubberneckError

DEFINITION = """
start_urls: [{from_file: urls.txt}]
pages: {main: {fields: {title: h1}}}
output: out.jsonl
watch: {key: [], notify: '%s'}
"""


@pytest.fixture
def run(web, hook):
    """Runs the site, and gives whether its stats call it healthy, and the events that were sent."""
    web["/"] = "<h1>Tea</h1>"
    Path("urls.txt").write_text(f"{web.url}/")
    Path("site.yaml").write_text(DEFINITION % f"{hook.url}/in")

    def run(**options):
        hook.hits.clear()
        site = compile_site("site.yaml")
        options = RunOptions(stats=Path("stats.json"), **options)
        with suppress(RubberneckError):
            site.check_ready(options)
            site.execute(options)
        is_healthy = json.loads(Path("stats.json").read_bytes())["healthy"]
        return is_healthy, [json.loads(hit.body)["event"] for hit in hook.hits]

    return run


@pytest.mark.parametrize(
    ("name", "is_repeated"), [("urls.txt", False), ("out.jsonl", False), (".rubberneck/site/watch.db", True)]
)
def test_a_fault_is_told_once_if_that_can_be_recorded_and_so_is_its_end(run, name, is_repeated):
    assert run() == (True, [])
    path = Path(name)
    path.rename("whole")
    path.mkdir()
    assert [run(), run()] == [(False, ["unhealthy"]), (False, ["unhealthy"] if is_repeated else [])]
    path.rmdir()
    Path("whole").rename(path)
    assert [run(), run()] == [(True, ["recovered"]), (True, [])]


def test_a_state_folder_that_cannot_be_made_is_told(run):
    Path(".rubberneck").touch()
    assert run() == (False, ["unhealthy"])


def test_a_first_run_and_a_sample_tell_nobody(run):
    Path("urls.txt").rename("whole")
    assert run() == (False, [])
    Path("whole").rename("urls.txt")
    run()
    Path("urls.txt").unlink()
    assert run(limit=1) == (False, [])


def test_stats_are_not_written_over_another_file(run):
    before = Path("site.yaml").read_text()
    with pytest.raises(RubberneckError, match="is read by"):
        compile_site("site.yaml").check_ready(RunOptions(stats=Path("site.yaml")))
    assert Path("site.yaml").read_text() == before


def test_the_report_tells_of_a_fault_but_is_not_written_over_another_page(run):
    run(report=Path("report.html"))
    Path("urls.txt").unlink()
    Path("mine.html").write_text("<h1>Mine</h1>")
    run(report=Path("report.html"))
    run(report=Path("mine.html"))
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<b>unfinished</b>" in page and "urls.txt" in page and "run 0" not in page
    assert Path("mine.html").read_text() == "<h1>Mine</h1>"
