"""Outputs, through the installed command."""

import json
import subprocess
from pathlib import Path

from tests.export.outputs import DATABASES, formats, read
from tests.support.command import COMMAND
from tests.support.postgres import PASSWORD
from tests.support.server import Reply, links


@formats(*DATABASES)
def test_history_has_each_runs_rows_once(cli, web, target):
    web["/"], web["/a"], web["/b"] = links("/a", "/b"), Reply(status=500), "<h1>b</h1>"
    cli.write(f"""
        name: things
        start_urls: [SITE/]
        pages: {{main: {{fields: {{title: h1}}, follow: [a]}}}}
        settings: {{retries: 0}}
        output: {{path: '{target}', append: true}}
    """)
    cli("run", "site.yaml", code=1)
    assert "partial" in cli.said and PASSWORD not in cli.said
    web["/a"] = "<h1>a</h1>"
    cli("run", "site.yaml", "--retry-failed")
    cli("export", "site.yaml", "-o", target)
    cli("run", "site.yaml")
    rows = read(target)
    assert [row["title"] for row in rows] == ["a", "b", "a", "b"]
    assert len({row["_run"] for row in rows}) == 2 and PASSWORD not in cli.said


def test_a_stream_that_cannot_be_written_ends_the_run_and_loses_nothing(cli, web):
    web["/"] = "<h1>a</h1>"
    cli.write("start_urls: [SITE/]\npages: {main: {fields: {title: h1}}}")
    with Path("site.yaml").open("rb") as read_only:
        done = subprocess.run([COMMAND, "run", "site.yaml", "-o", "-"], stdout=read_only, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write to standard output" in done.stderr
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr
    cli("run", "site.yaml", "-o", "-")
    assert json.loads(cli.out) == {"title": "a"}
