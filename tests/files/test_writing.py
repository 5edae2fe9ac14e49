import os
import subprocess
import sys

import pytest

from rubberneck import files
from rubberneck.errors import OutputError
from rubberneck.system import IS_WINDOWS

posix_only = pytest.mark.skipif(IS_WINDOWS, reason="permissions and links differ there")

KILLED = """
import os, pathlib, sys
from rubberneck.files import Draft

draft = Draft(pathlib.Path(sys.argv[1]))
(draft.scratch_folder() / "rows").touch()
os._exit(1)
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def leave_a_draft(path):
    subprocess.run([sys.executable, "-c", KILLED, path])
    assert len(names(path.parent)) == 2


def test_a_draft_that_is_not_committed_changes_nothing(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with files.Draft(tmp_path / "a") as draft:
        draft.write(b"new")
        draft.scratch_folder()
    assert (names(tmp_path), (tmp_path / "a").read_bytes()) == (["a"], b"old")


def test_two_drafts_of_one_file_stay_apart(tmp_path):
    with files.Draft(tmp_path / "a") as first, files.Draft(tmp_path / "a") as second:
        first.write(b"first")
        second.write(b"second")
        second.commit()
        first.commit()
    assert (names(tmp_path), (tmp_path / "a").read_bytes()) == (["a"], b"first")


def test_a_committed_draft_leaves_the_next_one_alone(tmp_path):
    first = files.Draft(tmp_path / "a")
    first.commit()
    with files.Draft(tmp_path / "a") as second:
        first.discard()
        second.write(b"second")
        second.commit()
    assert (tmp_path / "a").read_bytes() == b"second"


def test_the_next_draft_removes_what_a_killed_writer_left(tmp_path):
    leave_a_draft(tmp_path / "a")
    files.Draft(tmp_path / "a").commit()
    assert names(tmp_path) == ["a"]


def test_writing_another_file_removes_it_too(tmp_path):
    leave_a_draft(tmp_path / "monday.csv")
    for path in tmp_path.iterdir():
        os.utime(path, (1e9, 1e9))
    files.write_bytes(tmp_path / "tuesday.csv", b"")
    assert names(tmp_path) == ["tuesday.csv"]


@posix_only
def test_a_link_in_a_drafts_place_is_not_written_through(tmp_path):
    with files.Draft(tmp_path / "a"):
        (name,) = names(tmp_path)
    (tmp_path / "other").write_bytes(b"kept")
    (tmp_path / name).symlink_to("other")
    files.write_bytes(tmp_path / "a", b"new")
    assert ((tmp_path / "a").read_bytes(), (tmp_path / "other").read_bytes()) == (b"new", b"kept")


@posix_only
def test_a_private_file_is_its_owners_alone(tmp_path):
    with files.replacing([tmp_path / "a"], private=True) as (draft,):
        draft.write(b"secret")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


def test_a_name_that_is_too_long_is_found_beforehand(tmp_path):
    with pytest.raises(OutputError, match="cannot write it"), files.naming_errors("write it"):
        files.check_writable([tmp_path / ("x" * 300)])
