"""Paths, and what the file system can do to a write."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rubberneck.errors import OutputError, UsageError
from rubberneck.export import check_target, discard, partial_target, prepare, shown, write
from tests.export.outputs import APPEND, FILES, formats, listing, mixed, read, things

OLD = [{"name": "old"}]
# Writes rows of 1,000 characters that do not compress.
WRITER = """
import os, random, resource, sys
from rubberneck.errors import OutputError
from rubberneck.export.dataset import Dataset, Table
from rubberneck.export import write

def rows():
    for n in range({rows}):
        yield "things", {{"name": random.randbytes(500).hex()}}
    {at_the_end}

{at_the_start}
try:
    write(sys.argv[1], Dataset({{"things": Table("things", {{"name": {{"text"}}}})}}, rows, "run"))
except OutputError as error:
    sys.exit(str(error))
"""


def write_apart(target, rows, at_the_start="", at_the_end=""):
    script = WRITER.format(rows=rows, at_the_start=at_the_start, at_the_end=at_the_end)
    return subprocess.run([sys.executable, "-B", "-c", script, target], capture_output=True, text=True)


@pytest.mark.parametrize("name", ["out.docx", "out", "csv", "out.csv/", "mysql://ada:secret@host/db", "", "a\0.csv"])
def test_an_unknown_format_is_refused(name):
    with pytest.raises(UsageError, match=r"choose from: .*\.xlsx|NUL") as refusal:
        check_target(name)
    assert "secret" not in str(refusal.value)


def test_only_a_database_appends():
    check_target("out.sqlite", APPEND)
    with pytest.raises(UsageError, match=r"out\.csv.*only a database"):
        check_target("out.csv", APPEND)


@pytest.mark.parametrize(
    ("name", "partial"), [("out.csv", "out.partial.csv"), ("a.b/c.d.JSON", "a.b/c.d.partial.JSON"), ("-", None)]
)
def test_the_name_of_a_partial_output(name, partial):
    assert partial_target(name) == partial


@pytest.mark.parametrize(
    "url",
    ["postgresql://ada:secret@host/db", "postgres://ada:p@secret/x@host/db", "postgres://host/db?password=secret"],
)
def test_a_password_is_not_shown(url):
    assert "secret" not in shown(url) and "host/db" in shown(url)


@formats(*FILES)
def test_missing_folders_are_made(target):
    path = f"new [1]/dépôt ?#/{target.upper()}"
    write(path, things(*OLD))
    Path(path).rename(target)
    assert read(target) == OLD


@formats(*FILES)
@pytest.mark.parametrize(
    ("folder", "cause"), [("taken", "'taken' is a file"), ("folders", "is a folder"), ("x" * 300, "too long")]
)
def test_a_path_that_cannot_be_written_is_refused_by_name(target, folder, cause):
    Path("taken").touch()
    Path("folders", target).mkdir(parents=True)
    with pytest.raises(OutputError, match=f"cannot write {folder}/{target}: .*{cause}"):
        prepare(f"{folder}/{target}", {"things": ["name"]})


def test_the_file_of_each_item_type_is_checked():
    Path("out.mug.csv").mkdir()
    with pytest.raises(OutputError, match=r"out\.mug\.csv"):
        prepare("out.csv", {"shop": ["name"], "mug": ["size"]})


def test_a_pipe_is_not_replaced():
    os.mkfifo("out.csv")
    with pytest.raises(OutputError, match="not an ordinary file"):
        write("out.csv", things(*OLD))


def test_a_link_and_permissions_outlive_a_write():
    Path("real.csv").touch(0o640)
    Path("out.csv").symlink_to("real.csv")
    write("out.csv", things(*OLD))
    assert read("real.csv") == OLD and Path("real.csv").stat().st_mode & 0o777 == 0o640


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write("~/out.csv", things(*OLD))
    assert read("home/out.csv") == OLD


@formats("csv", "parquet")
def test_the_partial_file_of_each_item_type_is_discarded(target):
    write(partial_target(target), mixed([("shop", {"a": 1}), ("mug", {"b": 2})]))
    assert len(listing()) == 2
    discard(target, ["shop", "mug"])
    assert listing() == []


@formats(*FILES)
@pytest.mark.parametrize(("rows", "room"), [(3000, 100_000), (5, 1000)])
def test_running_out_of_room_gives_one_line_and_keeps_the_earlier_output(target, rows, room):
    write(target, things(*OLD))
    done = write_apart(target, rows, at_the_start=f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))")
    assert done.stderr.startswith(f"cannot write {target}: ") and done.stderr.count("\n") == 1, done.stderr
    assert (read(target), listing()) == (OLD, [target])


@formats("jsonl", "db")
def test_a_killed_write_keeps_the_earlier_output_and_the_next_tidies_up(target):
    write(target, things(*OLD))
    assert write_apart(target, 6000, at_the_end="os.kill(os.getpid(), 9)").returncode == -9
    assert len(listing()) > 1 and read(target) == OLD
    write(target, things(*OLD))
    assert listing() == [target]


def test_two_writers_in_one_folder_leave_each_other_alone():
    outer = things(*OLD)

    def rows():
        write("inner.csv", things(*OLD))
        return outer.rows()

    write("outer.csv", type(outer)(outer.tables, rows, outer.run))
    assert read("inner.csv") == read("outer.csv") == OLD
