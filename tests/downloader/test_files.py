"""`save_to` on every downloader."""

import gzip
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rubberneck.downloader.http import errors
from tests.downloader.peers import drip, fault, get
from tests.support.server import Reply, wait_until


def files():
    return [path for path in Path("files").rglob("*") if path.is_file()]


def test_a_file_is_streamed_and_appears_whole(make, web):
    go_on = threading.Event()

    def pieces():
        yield b"a" * 500_000
        go_on.wait(20)
        yield b"z"

    web["/"] = lambda hit: Reply(pieces(), type="image/png")
    with ThreadPoolExecutor() as pool:
        future = pool.submit(get, make(max_bytes=1000), web.url, save_to="files/deep/a.png", text_only=True)
        wait_until(lambda: any(path.stat().st_size > 200_000 for path in files()))  # the rest may be in buffers
        assert not Path("files/deep/a.png").exists()
        go_on.set()
        response = future.result()
    assert (response.saved, response.body) == ("files/deep/a.png", b"")
    assert [path.read_bytes() for path in files()] == [b"a" * 500_000 + b"z"]


def test_a_cut_off_file_leaves_the_old_one(downloader, web):
    web["/whole"], web["/half"] = "whole", Reply("half", length=99)
    get(downloader, f"{web.url}/whole", save_to="files/a.txt")
    assert fault(downloader, f"{web.url}/half", save_to="files/a.txt").id == errors.CUT_OFF
    assert [path.read_text() for path in files()] == ["whole"]


def test_an_error_page_is_not_saved(downloader, web):
    response = get(downloader, web.url, save_to="files/a.png")
    assert (response.status, response.saved, files()) == (404, None, [])


@pytest.mark.parametrize("content", [b"", b"picture"])
def test_the_type_gives_a_missing_extension(downloader, web, content):
    web["/"] = Reply(content, type="image/webp")
    assert get(downloader, web.url, save_to="files/a").saved == "files/a.webp"
    assert Path("files/a.webp").read_bytes() == content


PACKED = gzip.compress(b"a,b\n1,2\n")


@pytest.mark.parametrize(
    ("path", "sent", "kept"),
    [
        ("a.csv", PACKED, b"a,b\n1,2\n"),
        ("a.csv.gz", PACKED, PACKED),
        ("a.TGZ", PACKED, PACKED),
        ("a.csv.gz", gzip.compress(PACKED), PACKED),
    ],
    ids=["in transit", "an archive labelled as a coding", "tgz", "an archive compressed again in transit"],
)
def test_a_file_with_content_encoding_gzip_matches_its_name(downloader, web, path, sent, kept):
    web["/"] = Reply(sent, type="text/csv", headers={"Content-Encoding": "gzip"})
    get(downloader, web.url, save_to=path)
    assert Path(path).read_bytes() == kept


def test_a_file_may_outlast_the_timeout_while_it_keeps_coming(make, web):
    web["/steady"] = lambda hit: Reply(drip(b"x" * 20_000, 25))
    web["/stalled"] = lambda hit: Reply(itertools.chain([b"x" * 20_000], drip()))
    downloader = make(timeout=0.8)
    get(downloader, f"{web.url}/steady", save_to="files/a.bin")
    assert fault(downloader, f"{web.url}/stalled", save_to="files/b.bin").id == errors.TIMEOUT
    assert [path.stat().st_size for path in files()] == [500_000]


def test_a_path_that_cannot_be_written(downloader, web):
    web["/"] = "x"
    Path("files").write_text("in the way")
    error = fault(downloader, web.url, save_to="files/a.txt")
    assert error.id == errors.DISK and "files/a.txt" in error.detail
