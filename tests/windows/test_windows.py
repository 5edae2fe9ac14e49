"""What only Windows does. `make test-windows` runs these under Wine."""

import os
import sqlite3
import winreg
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from rubberneck.downloader.http.proxies import Proxies
from tests.support.command import read_items

SITE = "start_urls: [SITE/]\npages: {main: {fields: {title: h1}}}\n"
OUTPUTS = "output: [out.jsonl, out.csv]\nwatch: {key: [], output: changes.csv}\n"
INTERNET_SETTINGS = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"


@pytest.fixture(autouse=True)
def page(web):
    web["/"] = "<h1>old</h1>"


def test_arguments_are_taken_as_typed(cli):
    cli.write(SITE.replace("title: h1", "title: h1, q: {value: '${q}'}") + "vars: {q: a}")
    assert cli.run("--var", "q=%OS% $OS ~ *", site="*.yaml") == [{"title": "old", "q": "%OS% $OS ~ *"}]


@pytest.mark.parametrize("name", ["out.csv", "changes.csv", "stats.json"])
def test_an_open_file_is_named_before_the_first_request(cli, web, name):
    cli.write(SITE + OUTPUTS)
    Path(name).touch()
    with Path(name).open():
        cli("run", "site.yaml", "--stats", "stats.json", code=1)
    assert f"cannot write {name}: another program has it open" in cli.said and web.hits == []


def test_a_file_that_is_opened_meanwhile_holds_back_every_output(cli, web):
    cli.write(SITE + OUTPUTS)
    cli("run", "site.yaml")
    with ExitStack() as stack:
        web["/"] = lambda hit: stack.enter_context(Path("out.csv").open()) and "<h1>new</h1>"
        cli("run", "site.yaml", code=1)
    assert "out.csv: another program" in cli.said and read_items("out.jsonl") == [{"title": "old"}]
    web.hits.clear()
    cli("run", "site.yaml")
    assert read_items("out.jsonl") == [{"title": "new"}] and web.hits == []


def test_a_database_may_stay_open(cli):
    cli.write(SITE + "output: out.db")
    cli("run", "site.yaml")
    with closing(sqlite3.connect("out.db")) as viewer:
        cli("run", "site.yaml")
        assert viewer.execute("SELECT title FROM site").fetchall() == [("old",)]


def test_placeholders_make_legal_names(cli):
    cli.write(SITE + "vars: {folder: a, q: b}\noutput: ${folder}/${q}-${run.started_at}.jsonl")
    cli("run", "site.yaml", "--var", f"folder={cli.folder}", "--var", "q=why?")
    (path,) = cli.folder.glob("why--*T??-??-??+00-00.jsonl")
    assert read_items(path) == [{"title": "old"}]


def test_stores_and_outputs_open_on_a_network_share(cli):
    share = os.environ.get("TEST_SHARE") or pytest.skip(r"needs TEST_SHARE, a folder such as \\server\share")
    folder = Path(share, f"{cli.folder.name}-{os.getpid()} #1")
    cli.write(SITE + "watch: {key: []}")
    options = ["--set", f"state_dir={folder}", "--set", "cache=1h", "-o", folder / "out.db", "-o", folder / "out.jsonl"]
    for _ in range(2):
        cli("run", "site.yaml", *options)
    assert read_items(folder / "out.jsonl") == [{"title": "old"}] and list(folder.glob("site/*.db"))


def test_the_proxy_is_read_from_the_registry():
    if "WINEPREFIX" not in os.environ:
        pytest.skip("changes the registry, so it needs Wine")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, INTERNET_SETTINGS) as key:
        winreg.SetValueEx(key, "ProxyServer", 0, winreg.REG_SZ, "127.0.0.1:3128")
        winreg.SetValueEx(key, "ProxyOverride", 0, winreg.REG_SZ, "*.corp.example;<local>")
        winreg.SetValueEx(key, "ProxyEnable", 0, winreg.REG_DWORD, 1)
        try:
            proxies = Proxies(None)
            assert proxies.choose("https", "shop.example", 443).port == 3128
            assert not any(proxies.choose("http", host, 80) for host in ("wiki.corp.example", "nas", "127.0.0.1"))
        finally:
            winreg.SetValueEx(key, "ProxyEnable", 0, winreg.REG_DWORD, 0)
