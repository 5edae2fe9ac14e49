"""What differs between systems and installers, as far as it can be tried on any of them."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from declarative.app import installation
from declarative.cli import main
from rubberneck import system
from rubberneck.downloader.http import proxies


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)


@pytest.mark.parametrize(
    ("path", "legal"),
    [
        ("out-2026-01-02T03:04:05+00:00.csv", "out-2026-01-02T03-04-05+00-00.csv"),
        (r"C:\data\a|b?.csv", r"C:\data\a-b-.csv"),
        ("c:sharp.csv", "c-sharp.csv"),
        ("nul.csv", "_nul.csv"),
        ("Con/contact.csv", "_Con/contact.csv"),
        ("Smith Inc./out.csv", "Smith Inc/out.csv"),
        *((path, path) for path in (r"\\nas\share\a.csv", r"\\?\D:\a.csv", "../a/./b.csv", "~/null.csv", "-", ".")),
    ],
)
def test_a_path_is_made_legal_on_windows(windows, path, legal):
    assert system.legal_path(path) == legal


def test_words_are_quoted_for_the_shell_of_the_system(monkeypatch):
    words = [r"C:\sites\a.yaml", "Ann's shop.yaml", "a&b"]
    monkeypatch.setattr(system, "IS_WINDOWS", True)
    assert [*map(system.shell_word, words)] == [words[0], '"Ann\'s shop.yaml"', '"a&b"']
    monkeypatch.setattr(system, "IS_WINDOWS", False)
    assert system.shell_word("a&b") == "'a&b'" and system.legal_path("a:b") == "a:b"


def test_the_settings_of_the_system_give_the_proxy_and_its_exceptions(monkeypatch):
    """These two functions of urllib are what reads them on Windows and macOS."""
    monkeypatch.setattr(proxies, "getproxies", lambda: {"https": "http://127.0.0.1:3128"})
    monkeypatch.setattr(proxies, "proxy_bypass", lambda host: host.endswith(".local"))
    chosen = proxies.Proxies(None)
    assert chosen.choose("https", "shop.example", 443).port == 3128
    assert not any(chosen.choose("https", host, 443) for host in ("nas.local", "localhost", "127.0.0.2", "::1"))
    assert proxies.Proxies("").choose("https", "shop.example", 443) is None


def test_patterns_of_definitions_are_expanded(cli):
    for name in ("b.yaml", "a.yaml", "[a].yml"):
        cli.write("start_urls: [SITE/]\npages: {main: {fields: {title: h1}}}", name)
    cli("validate", "*.yaml", "[a].yml")
    assert cli.out.splitlines() == ["a.yaml: valid", "b.yaml: valid", "[a].yml: valid"]
    cli("validate", "none*.yaml", code=2)
    assert "none*.yaml" in cli.said


def test_the_package_is_the_command_too():
    said = subprocess.run([sys.executable, "-m", "declarative", "--help"], capture_output=True, text=True, check=True)
    assert said.stdout.startswith("Usage: rubberneck-yaml")


@pytest.mark.parametrize(
    ("args", "unneeded"),
    [(["--help"], {"yaml", "jsonschema", "lxml"}), (["schema"], {"requests", "filelock", "sqlite3", "flask", "babel"})],
)
def test_a_command_imports_no_library_that_it_does_not_use(args, unneeded):
    command = [sys.executable, "-X", "importtime", "-m", "declarative", *args]
    imported = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "click" in imported and not imported & unneeded


@pytest.mark.parametrize(
    ("receipt", "command"),
    [("pyvenv.cfg", "-m pip install"), ("pipx_metadata.json", "pipx inject"), ("uv-receipt.toml", "uv pip install")],
)
def test_doctor_says_what_is_there_and_how_to_add_the_rest(monkeypatch, tmp_path, receipt, command):
    def version(package):
        if package == "redis":
            raise installation.PackageNotFoundError
        return "9.9"

    Path(receipt).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(installation, "version", version)
    rows = {line[:16].strip(): line[16:] for line in CliRunner().invoke(main, ["doctor"]).output.splitlines()}
    assert rows["Extra postgres"] == "psycopg 9.9" and sys.executable in rows["Python"] and rows["Browser"]
    assert all(word in rows["Extra cluster"] for word in ("missing", command, "pika>=", "redis>="))
    assert "Extra dev" not in rows


@pytest.mark.parametrize(("is_free_threaded", "package"), [(0, "psycopg[binary]>="), (1, "psycopg>=")])
def test_the_command_for_postgres_names_what_this_python_can_install(monkeypatch, is_free_threaded, package):
    monkeypatch.setattr(system.sysconfig, "get_config_var", {"Py_GIL_DISABLED": is_free_threaded}.get)
    assert package in system.install_command("postgres")
