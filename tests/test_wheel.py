"""The wheel works outside the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.support.command import PROJECT


def test_demo_validate_and_schema_need_nothing_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, PROJECT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("installed")
    # With -S the editable install, a .pth file, is not read; the dependencies are put on the path by hand.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])}

    def command(*args):
        code = "from declarative.cli import main; main()"
        done = subprocess.run([sys.executable, "-S", "-c", code, *args], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    command("demo")
    assert len(Path("books.csv").read_text(encoding="utf-8").splitlines()) == 121
    assert command("validate", "books.yaml") == "books.yaml: valid\n"
    packaged = Path("installed/declarative/definition/site.schema.json")
    assert json.loads(command("schema")) == json.loads(packaged.read_bytes())
