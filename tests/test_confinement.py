"""Each limit holds where a request is made or a file is opened, without the checks that come before a run."""

import json
import sqlite3
import subprocess
import sys
from base64 import b64encode
from pathlib import Path

import pytest

from declarative import compile_site
from rubberneck import confinement
from rubberneck.errors import RubberneckError
from tests.downloader.conftest import PUBLIC
from tests.support.in_process import dns, other, site  # noqa: F401
from tests.support.server import Reply, Web, redirect

KEY = "s3cret/k&y+1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    monkeypatch.setenv("KEY", KEY)
    (tmp_path / "codes.csv").write_text("code,name\nhush,hush\n")
    Path("door").symlink_to(tmp_path)


def confined(**options):
    return confinement.confining(Path(), **{"allows_private": True, **options})


def test_a_private_address_is_refused_however_it_is_reached(site, web, dns):  # noqa: F811
    dns.update({"shop.test": [PUBLIC], "inner.test": ["127.0.0.1"]})
    inner = f"http://inner.test:{web.server_port}/"
    with Web(PUBLIC) as public, confined(allows_private=False):
        public["/"] = f"<h1>open</h1><a href=/away>a</a><a href={inner}linked>b</a>"
        public["/away"] = redirect(inner)
        start = f"http://shop.test:{public.server_port}/"
        assert site.headings(start, "settings: {allowed_domains: [inner.test]}") == ["open"]
        assert list(site.failures) == ["private address"]
        for written in (inner, "SITE/"):
            assert site.headings(written) == []
            assert list(site.failures) == ["private address"]
    assert web.hits == []


def test_the_machines_proxy_is_not_asked_for_a_private_address(site, web, dns, monkeypatch):  # noqa: F811
    dns["inner.test"] = ["127.0.0.5"]
    monkeypatch.setenv("http_proxy", web.url)
    with confined(allows_private=False):
        assert site.headings("http://inner.test/") == []
    assert web.hits == [] and list(site.failures) == ["private address"]


@pytest.mark.parametrize(
    "more",
    [
        "extends: door/absent.yaml",
        "lookups: {codes: {from_file: door/codes.csv}}",
        "lookups: {codes: {from_file: '${to}/codes.csv', for: {to: [.., .]}}}",
        "settings: {cookies: ../codes.csv}",
        "settings: {verify_tls: ../codes.csv}",
        "settings: {state_dir: door/state}",
        "settings: {proxy: 'SITE'}",
        "components: {downloader: {urllib: {proxy: 'SITE'}}}",
        "components: {downloader_middlewares: [{archive: {path: ../pages}}]}",
        "components: {pipeline: {sqlite: {path: ../items.db}}}",
        "output: door/rows.sqlite",
        "python: hooks.py",
    ],
)
def test_a_definition_gets_nothing_from_outside_and_puts_nothing_there(site, web, tmp_path, more):  # noqa: F811
    web["/"] = "<h1>hush</h1>"
    Path("hooks.py").write_text("open('ran', 'w')")
    site.write(f"start_urls: [SITE/]\npages: {{main: {{fields: {{name: h1}}}}}}\n{more}")
    with confined(), pytest.raises((RubberneckError, PermissionError), match=r"an agent may|Permission denied"):
        compile_site("site.yaml").run()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["codes.csv", "home"]
    assert not web.hits and not Path("ran").exists()


def test_a_child_is_confined_too_and_writes_no_definition():
    code = "import sys, rubberneck.confinement; open(sys.argv[1], 'w')"
    with confined():
        done = [
            subprocess.run([sys.executable, "-c", code, name], capture_output=True)
            for name in ("a.csv", "a.YAML", "../a")
        ]
        with pytest.raises(PermissionError):
            sqlite3.connect("file:..%2Fa.db?mode=rwc", uri=True)
    assert [b"an agent" in child.stderr for child in done] == [False, True, True]


def test_a_variable_is_filled_in_only_on_the_wire(site, web):  # noqa: F811
    web["*"] = lambda hit: f"<h1>{hit.headers['X-Key']}</h1>"
    starts = "{url: 'SITE/?k=${env.KEY}'}\n  - {url: SITE/form, form: {k: '${env.KEY}'}}"
    starts += "\n  - {url: SITE/json, body: {k: '${env.KEY}'}}"
    top = "settings: {headers: {X-Key: '${env.KEY}'}, auth: {user: me, password: '${env.KEY}'}}"
    rules = "fields: {echo: {css: h1, regex: '^.{6}'}, own: {value: '${env.KEY}', regex: '^.{6}'}}"
    with confined(variables={"KEY": ["127.0.0.1"]}):
        items = site.page(rules, starts, top)
    hits = {hit.path: hit for hit in web.hits}
    assert [hits["/"].query["k"], hits["/form"].form["k"], json.loads(hits["/json"].body)["k"]] == [KEY] * 3
    assert hits["/"].headers["Authorization"] == f"Basic {b64encode(f'me:{KEY}'.encode()).decode()}"
    assert len(items) == 3 and "s3cret" not in json.dumps(items)
    assert not [path for path in Path(".rubberneck").rglob("*.db*") if b"s3cret" in path.read_bytes()]


def test_a_variable_goes_to_no_other_host(site, web, other):  # noqa: F811
    web["/"] = lambda hit: redirect(f"{other.url}/?k={hit.headers['X-Key']}")
    top = "settings: {headers: {X-Key: '${env.KEY}'}, allowed_domains: any, trusted_hosts: [127.0.0.2]}"
    with confined(variables={"KEY": ["127.0.0.1"]}):
        assert site.headings(top=top) == []
    assert list(site.failures) == ["a variable is not for this host"] and other.hits == []


@pytest.mark.parametrize(
    "top",
    [
        "settings: {robots: false}",
        "settings: {user_agent: Friend}",
        "login: {url: SITE/closed, form: {user: me}, success: h1}",
    ],
)
def test_robots_txt_holds(site, web, top):  # noqa: F811
    rules = "User-agent: Friend\nAllow: /\n\nUser-agent: *\nDisallow: /closed\n"
    web["/robots.txt"], web["*"] = Reply(rules, type="text/plain"), "<h1>open</h1><a href=/closed>on</a>"
    with confined():
        site.headings(top=top)
    assert "/closed" not in web.targets() and "robots.txt" in site.said
