"""`run --every`."""

import signal
import subprocess

import pytest

from tests.support.command import COMMAND
from tests.support.server import wait_until

PAGE = "start_urls: [SITE/{}]\npages: {{main: {{fields: {{title: h1}}}}}}\n"


def test_each_definition_is_read_anew_and_a_broken_one_stops_no_other(cli, web):
    web["*"] = "<h1>a</h1>"
    cli.write(PAGE.format("first"))
    cli.write(PAGE.format("other"), "other.yaml")
    process = cli.start("run", "site.yaml", "other.yaml", "--every", "0.1s")
    wait_until(lambda: "/other" in web.targets())
    cli.write("start_urls: [")
    web["/other"] = "<p>No heading, so the run is unhealthy.</p>"
    wait_until(lambda: web.targets()[-3:] == ["/other"] * 3)
    cli.write(PAGE.format("mended"))
    wait_until(lambda: "/mended" in web.targets())
    assert (
        process.poll() is None and "site.yaml:" in process.said.read_text() and "unhealthy" in process.said.read_text()
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_wait(cli, web, number):
    web["/"] = "<h1>a</h1>"
    cli.write(PAGE.format(""))
    process = cli.start("run", "site.yaml", "--every", "1h")
    wait_until(lambda: "The next run is in 60 min" in process.said.read_text())
    process.send_signal(number)
    assert process.wait(30) == 128 + number and web.targets() == ["/"]


def test_it_ends_when_nobody_reads_the_items(cli, web):
    web["/"] = "<h1>a</h1>"
    cli.write(PAGE.format(""))
    with subprocess.Popen([COMMAND, "run", "site.yaml", "-qo-", "--every", "0.1s"], stdout=subprocess.PIPE) as process:
        cli.started.append(process)
        assert b"title" in process.stdout.readline()
        process.stdout.close()
        assert process.wait(30) == 0


@pytest.mark.parametrize("time", ["0", "soon", "-1h"])
def test_a_wrong_time_is_refused(quick, time):
    quick("run", "site.yaml", f"--every={time}", code=2)
    assert "such as 30s" in quick.said
