import os
from pathlib import Path

import pytest

from rubberneck.downloader.http import errors
from rubberneck.downloader.middlewares.archive import ArchiveDownloaderMiddleware
from rubberneck.errors import UsageError
from rubberneck.model import Request, Response
from tests.downloader.peers import crawl, through


def archive(url="https://shop.test/a.html", content=b"page", status=200, kind="text/html", **options):
    response = Response(url, status, content, {"Content-Type": kind})
    return through(ArchiveDownloaderMiddleware(), lambda _: [response], Request(url, **options))[0]


def saved():
    return {path: path.read_bytes() for path in Path("pages").rglob("*") if path.is_file()}


def test_a_page_is_saved_as_it_came_and_only_when_it_changed():
    path = Path("pages/shop.test/a.html")
    assert archive(content=b"th\xe9").ok and saved() == {path: b"th\xe9"}
    os.utime(path, (1, 1))
    archive(content=b"th\xe9")
    assert path.stat().st_mtime == 1
    archive(content=b"tea")
    assert saved() == {path: b"tea"}


def test_pages_do_not_collide_or_escape():
    targets = ["/", "/docs", "/docs/", "/docs/a", "/Docs", "/docs?x=1", "/..%2F..%2Fup", "/" + "n" * 999]
    for target in targets:
        archive(f"https://shop.test{target}", target.encode())
    for form in ("page=1", "page=2"):
        archive("https://shop.test/docs", form.encode(), method="POST", body=form)
    assert sorted(saved().values()) == sorted(text.encode() for text in [*targets, "page=1", "page=2"])


@pytest.mark.parametrize(
    "options",
    [
        {"status": 404},
        {"status": 302},
        {"is_prerequisite": True},
        {"save_to": "a.png"},
        {"method": "HEAD"},
        {"text_only": True, "kind": "image/png", "content": b""},
    ],
)
def test_what_is_not_a_page(options):
    assert isinstance(archive(**options), Response) and saved() == {}


def test_a_page_that_cannot_be_saved_fails():
    Path("pages/shop.test/a.html").mkdir(parents=True)
    assert archive().exception.id == errors.DISK and saved() == {}


def test_a_folder_that_cannot_be_made():
    Path("pages").touch()
    with pytest.raises(UsageError, match="pages"):
        archive()


def test_a_deleted_page_comes_back_from_the_cache(web):
    web["/"] = "home"
    for _ in range(2):
        crawl(f"{web.url}/", downloader_middlewares=["cache", "archive"])
        ((path, content),) = saved().items()
        assert content == b"home" and web.targets() == ["/"]
        path.unlink()
