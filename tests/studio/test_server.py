"""The studio's server, without a browser: whom it answers, what it touches, and how it ends."""

import json
import signal
import socket
from pathlib import Path

import pytest
import requests

from rubberneck.system import IS_WINDOWS
from tests.studio.driver import Studio
from tests.support.server import Reply, redirect, wait_until

RULES = "start_urls: [SITE/]\npages: {main: {fields: {name: h1}}}\n"


def view(studio, file="site.yaml", **values):
    text = Path(file).read_text(encoding="utf-8")
    return studio.post("view", file=file, text=text, place={"id": ""}, **values).json()


def start(studio):
    read = studio.call("read", file="site.yaml")
    return studio.post("run", file="site.yaml", text=read["text"], version=read["version"], mode="full").json()


def finished(studio):
    start(studio)
    wait_until(lambda: not studio.call("status", file="site.yaml")["isGoing"], 120)
    return studio.call("status", file="site.yaml"), studio.call("report", file="site.yaml", number=1)


def test_it_answers_only_its_own_host_and_origin_with_the_token(studio):
    def status(path="/api/sites", **headers):
        send = requests.post if path.startswith("/api") else requests.get
        return send(studio.origin + path, json={}, headers={"X-Token": studio.token} | headers).status_code

    assert len(studio.token) >= 16 and status() == status("/") == status(Origin=studio.origin) == 200
    for path in ("/", "/api/sites"):
        for wrong in ({"X-Token": ""}, {"X-Token": "é"}, {"Host": "studio.invalid"}, {"Origin": "null"}):
            assert status(path, **wrong) == status(path, Origin="http://127.0.0.1:1") == 403
    assert status("/api/_act") == status("/api/session") == status("/page/guess/") == status("/static/../api.py") == 404


def test_it_touches_nothing_outside_its_folder(tmp_path, cli, web):
    (inner := tmp_path / "inner").mkdir()
    cli.write(RULES, "outer.yaml")
    cli.write("url\nSITE/private", "outer.csv")
    with Studio(inner) as studio:
        for file in ("../outer.yaml", str(tmp_path / "outer.yaml"), "notes.txt"):
            assert "error" in studio.post("read", file=file).json()
            assert "error" in studio.post("save", file=file, text="", version="", overwrite=True).json()
        for text in (
            "extends: ../outer.yaml",
            RULES.replace("[SITE/]", "[{from_file: ../outer.csv}]"),
            RULES + "output: ../written.csv",
            RULES + "settings: {state_dir: ..}",
            RULES + "watch: {key: [name], output: ../written.csv}",
        ):
            cli.write(text, "inner/site.yaml")
            assert "outside the working folder" in start(studio)["error"]
    assert {path.name for path in tmp_path.iterdir()} == {"inner", "outer.yaml", "outer.csv"} and not web.hits


@pytest.mark.skipif(IS_WINDOWS, reason="a link needs a privilege there")
def test_a_link_out_of_the_folder_is_not_followed(tmp_path, cli):
    (inner := tmp_path / "inner").mkdir()
    cli.write(RULES, "outer.yaml")
    (inner / "link.yaml").symlink_to(tmp_path / "outer.yaml")
    with Studio(inner) as studio:
        assert (
            studio.call("sites")["sites"] == [] and "outside" in studio.post("read", file="link.yaml").json()["error"]
        )


def test_a_secret_of_the_environment_is_used_and_never_shown(studio, cli, web):
    web["/"] = lambda hit: f"<h1 title={hit.query['key']}>Hello {hit.query['key']}</h1>"
    cli.write(RULES.replace("SITE/", "'SITE/?key=${env.SHOP_KEY}', 'SITE/gone?key=${env.SHOP_KEY}'"))
    page = view(studio)["value"]["page"]
    shown = [page, requests.get(f"{studio.origin}/page/{page['id']}/").text, finished(studio), studio.call("sites")]
    shown += [studio.call("rows", file="site.yaml", number=1, table="site", view={"start": 0})]
    assert web.hits[-1].query == {"key": "k3y-of-the-shop"} and page["rows"][0][0].startswith("Hello ")
    assert "k3y-of-the-shop" not in json.dumps(shown) and shown[-1]["rows"][0] == page["rows"][0]


def test_pages_are_fetched_with_the_definitions_login_and_by_robots_txt(studio, cli, web):
    web["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", type="text/plain")
    web["/in"], web["/hello"] = redirect("/hello", cookie="seat=7"), "Hello"
    web["/"] = lambda hit: f"<h1>{hit.headers['Cookie']}</h1>"
    cli.write(RULES + "login: {url: SITE/in}")
    assert view(studio)["value"]["page"]["rows"] == [["seat=7"]]
    cli.write(RULES.replace("SITE/", "SITE/private"))
    assert "robots.txt" in view(studio)["error"] and "/private" not in web.targets()


def test_a_file_keeps_its_encoding_and_its_line_ends(studio):
    Path("site.yaml").write_bytes("# Thé\r\nname: a\r\n".encode("utf-8-sig"))
    read = studio.call("read", file="site.yaml")
    studio.call("save", file="site.yaml", text=read["text"].replace(": a", ": b"), version=read["version"])
    assert Path("site.yaml").read_bytes() == "# Thé\r\nname: b\r\n".encode("utf-8-sig")


def test_a_draft_that_is_damaged_is_passed_over_and_one_of_a_later_release_is_left_alone(studio):
    studio.call("keep", file="site.yaml", text="name: a", version="", revision=0)
    (draft,) = Path(".rubberneck/studio.drafts").glob("*.json")
    draft.write_text('{"version": 2}', encoding="utf-8")
    assert (
        "newer Rubberneck" in studio.post("keep", file="site.yaml", text="b", version="", revision=None).json()["error"]
    )
    draft.write_text('{"vers', encoding="utf-8")
    assert studio.call("read", file="site.yaml")["text"] == ""


def test_a_run_is_the_real_command(studio, cli, web):
    web["/"] = "<h1>Thé</h1>"
    cli.write(RULES + "output: out.csv")
    assert finished(studio)[1]["state"] == "healthy"
    assert (
        studio.post("download", file="site.yaml", number=1, table="site", extension="csv").content
        == Path("out.csv").read_bytes()
    )
    cli("status", "site.yaml", "--json")
    assert json.loads(cli.out)["items"] == 1


@pytest.mark.skipif(IS_WINDOWS, reason="Ctrl-C goes only to a whole console there")
def test_ctrl_c_ends_it_with_a_connection_open(tmp_path):
    with Studio(tmp_path) as studio, requests.Session() as tab:
        assert tab.get(studio.url).ok
        studio.process.send_signal(signal.SIGINT)
        assert studio.process.wait(20) in (0, 130)


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cli("studio", "--no-open", "--port", taken.getsockname()[1], code=1)
    assert "choose another --port" in cli.said
