"""A file for each item: its name, its content, and which files may be overwritten or removed."""

import json
import sys
from pathlib import Path

import pytest
import yaml

from declarative.definition.item_paths import ItemPath
from declarative.definition.template import Template
from declarative.runs.outputs.item_files import ItemFiles
from declarative.runs.outputs.markdown import document
from rubberneck.files import Draft
from tests.export.outputs import things

STATE = Path(".rubberneck/site")


def output(path="docs/${item.title}.json"):
    return ItemFiles(ItemPath.of(Template.parse(path), {}))


def publish(*titles, path="docs/${item.title}.json", prunes=True, **options):
    items = things(*({"title": title, "n": n} for n, title in enumerate(titles)))
    return output(path).write(items, STATE, prunes=prunes, **options)


def files(folder="docs"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def number(name):
    return json.loads(Path("docs", name).read_bytes())["n"]


@pytest.mark.parametrize(
    "path", ["docs/${item.title}.json", "docs/${item.title}/index.json", "docs/.${item.title}/a.json"]
)
def test_no_value_leaves_the_folder_or_takes_anothers_file(path):
    titles = ["../up", "..", ".", "/root", "C:\\x", "~", ".git", "a/b", "a_b", "A_B", "é" * 300, "é" * 301, "\0\n\x1b"]
    titles += [None, "", " ", "untitled", "\ud83d", ["a"], {"a": "../b"}, 1.5, "${env.HOME}", "end.", "end"]
    for _ in range(2):
        publish(*titles, path=path)
        assert sorted(map(number, files())) == list(range(len(titles)))
    assert sorted(path.name for path in Path().iterdir()) == [".rubberneck", "docs"]
    assert len({name.casefold() for name in files()}) == len(titles)
    assert all(name.isprintable() and name.count("/") == path.count("/") - 1 for name in files())


def test_a_name_that_needs_no_change_goes_first():
    tally = publish("twin", "twin", "a/b", "twin_2", "a_b", None, None)
    names = ["twin", "twin_3", "a_b_2", "twin_2", "a_b", "untitled", "untitled_2"]
    assert [number(f"{name}.json") for name in names] == list(range(7)) and tally.renamed == 4


def test_a_date_takes_a_format_and_folders_go_when_they_are_empty():
    path = "docs/${item.title:%Y}/${item.title}.json"
    publish("2025-01-02", "2026-03-04", "2026-03-05", path=path)
    publish("2026-03-04", path=path)
    assert files() == ["2026/2026-03-04.json"] and not Path("docs/2025").exists()


def test_the_users_files_are_neither_overwritten_nor_removed():
    publish("gone", "edited", "deleted")
    Path("docs/deleted.json").unlink()
    for name in ("mine", "edited"):
        Path(f"docs/{name}.json").write_text("notes")
    Path("docs/folder.json").mkdir()
    tally = publish("mine", "folder", "all", reserved=["docs/all.json"])
    assert files() == ["all_2.json", "edited.json", "folder_2.json", "mine.json", "mine_2.json"]
    assert (tally.removed, tally.kept) == (1, 1)
    Path("docs/deleted.json").write_text("notes")
    publish("edited", "deleted")
    publish()
    assert [Path("docs", name).read_text() for name in files()] == ["notes"] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="links need a special right")
def test_no_link_is_followed_out_of_the_folder():
    path = "docs/${item.title}/a.json"
    publish("moved", path=path)
    Path("docs/moved").rename("outside")
    Path("docs/moved").symlink_to("../outside")
    Path("docs/dangling").mkdir()
    Path("docs/dangling/a.json").symlink_to("../../outside/b.json")
    publish("dangling", "moved", path=path)
    assert files("outside") == ["a.json"] and json.loads(Path("outside/a.json").read_bytes())["n"] == 0
    assert (number("dangling/a_2.json"), number("moved_2/a.json")) == (0, 1)


def test_an_unchanged_file_is_not_written_again():
    publish("a")
    before = Path("docs/a.json").stat()
    publish("a", "b")
    assert Path("docs/a.json").stat().st_ino == before.st_ino


def test_files_are_still_ours_when_another_field_names_them():
    publish("a", "b")
    publish("a", "b", path="docs/${item.n}.json")
    assert files() == ["0.json", "1.json"]


def test_after_a_write_that_broke_off_just_the_written_files_are_ours(monkeypatch):
    commit = Draft.commit

    def commit_two(draft):
        if len(list(Path("docs").glob("*.json"))) == 2:
            raise KeyboardInterrupt
        commit(draft)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Draft, "commit", commit_two)
        publish("a", "b", "c")
    Path("docs/c.json").write_text("notes")
    publish("a", "c")
    assert files() == ["a.json", "c.json", "c_2.json"] and Path("docs/c.json").read_text() == "notes"


@pytest.mark.parametrize(
    ("folder", "partial"), [("out/docs/", "out/docs.partial/"), ("", "partial/"), ("../", "../partial/")]
)
def test_partial_files_have_a_folder_of_their_own(folder, partial):
    assert output(folder + "n-${item.a}/b.md").partial().path.text == partial + "n-${item.a}/b.md"


def test_front_matter_reads_back_as_it_was():
    odd = ["no", "007", "1e3", "a: b", "one\n---\ntwo", "\x85\u2028", "\ud83d", "2026-03-04", "", None, {"y": 1.5}]
    _, front, text = document({"odd": odd, "text": "# Thé\n\n---"}, "text").decode().split("---\n", 2)
    assert (yaml.safe_load(front), text) == ({"odd": odd}, "# Thé\n\n---\n")
    assert '"1e3"' in front
