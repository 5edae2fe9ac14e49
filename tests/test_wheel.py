"""The sdist, and the wheel that is built from it, work outside the checkout."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import requests

from tests.studio.driver import Studio
from tests.support.command import PROJECT


def test_the_image_and_the_extra_all_have_every_extra():
    extras = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    in_all = set(re.findall(r"\w+", extras["all"][0])) - {"rubberneck"}
    installs = re.findall(r"/source\[(.*?)\]", (PROJECT / "Dockerfile").read_text(encoding="utf-8"))
    assert set(",".join(installs).split(",")) == in_all == extras.keys() - {"all", "test", "dev", "bench", "threads"}


def test_the_commands_need_nothing_from_the_checkout(tmp_path):
    # Without --wheel, the wheel is built from the sdist, as an installer would.
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", ".", PROJECT], check=True, capture_output=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    install = ["-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", "installed", wheel]
    subprocess.run([sys.executable, *install], check=True, capture_output=True)
    # With -S the editable install, a .pth file, is not read; the dependencies are put on the path by hand.
    start = [sys.executable, "-S", "installed/bin/rubberneck-yaml"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])}

    def command(*args):
        done = subprocess.run([*start, *args], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    command("demo")
    assert len(Path("books.csv").read_text(encoding="utf-8").splitlines()) == 121
    assert command("validate", "books.yaml") == "books.yaml: valid\n"
    packaged = Path("installed/declarative/definition/site.schema.json")
    assert json.loads(command("schema")) == json.loads(packaged.read_bytes())
    with Studio(tmp_path, env=env, command=start) as studio:
        assert "main.js" in requests.get(studio.url).text
        assert [site["file"] for site in studio.call("sites")["sites"]] == ["books.yaml"]
    scripts = [path.relative_to(PROJECT) for path in PROJECT.glob("[dr]*/**/*.js")]
    assert scripts and [path for path in scripts if not Path("installed", path).exists()] == []
