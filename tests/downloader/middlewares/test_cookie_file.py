from pathlib import Path

import pytest

from rubberneck import ComponentSpec, Request
from rubberneck.downloader import read_cookie_file
from rubberneck.errors import UsageError
from rubberneck.web.http.cookies import Cookie
from tests.support.server import Reply, links

EXPORT = (
    "# Netscape HTTP Cookie File\n\n"
    ".Shop.test\tTRUE\t/\tTRUE\t4102444800\tname\tÅse B\n"
    "#HttpOnly_bücher.test\tFALSE\t/in\tFALSE\t0\tempty\t\n"
)


def read(content):
    Path("cookies.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cookie_file(Path("cookies.txt"))


@pytest.mark.parametrize(
    "content",
    [
        EXPORT,
        EXPORT.encode("utf-16"),
        EXPORT.replace("\n", "\r\n").encode("utf-8-sig"),
        EXPORT.replace("\t", "    "),
        EXPORT.replace("TRUE", "true").replace("\t0\t", "\t\t").replace("800", "800.0"),
        EXPORT.replace("\t0\t", "\t-1\t").partition("\n")[2].strip(),
    ],
    ids=["clean", "UTF-16", "Notepad", "pasted", "other spellings", "no heading"],
)
def test_an_export_is_read(content):
    assert read(content) == [
        Cookie("name", "Åse B".encode().decode("latin-1"), "shop.test", "/", False, True, False, 4102444800),
        Cookie("empty", "", "xn--bcher-kva.test", "/in", True, False, True, None),
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('[{"name": "sid", "value": "hunter2"}]', "line 1 is not"),
        (EXPORT + "shop.test\tFALSE\t/\tsid\thunter2", "line 5 is not"),
        ("shop.test\tFALSE\t/\tFALSE\t0\tsid\thunter2; admin=1", "line 1 is not"),
        ("# Netscape HTTP Cookie File\n", "has no cookies"),
        (b"SQLite format 3\0\x81\x8d", "Netscape format"),
    ],
)
def test_another_file_is_refused_without_quoting_it(content, words):
    with pytest.raises(UsageError, match=words) as caught:
        read(content)
    assert "hunter2" not in str(caught.value)


def with_file(value):
    Path("cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t{value}\n")
    return [ComponentSpec("cookies", {"file": "cookies.txt"})]


def test_each_jar_begins_with_the_file(visit, web):
    web["/out"] = Reply(links("/after"), headers={"Set-Cookie": "sid=; Max-Age=0"})
    web["*"] = lambda hit: hit.headers["Cookie"] or ""
    pages = visit(Request("/out", jar="a"), Request("/b", jar="b"), middlewares=with_file("1")).pages
    assert (pages["/after"], pages["/b"]) == ("", "sid=1")


def test_a_resume_keeps_the_sites_cookie_until_the_file_changes(visit, web):
    web["/"], web["/later"] = Reply(links("/later"), headers={"Set-Cookie": "sid=site"}), Reply(status=500)
    sent = []
    for value in ("first", "first", "second"):
        visit("/", middlewares=with_file(value), scheduler=ComponentSpec("sqlite", {"path": "queue.db"}))
        sent.append(web.hits[-1].headers["Cookie"])
    assert sent == ["sid=site", "sid=site", "sid=second"]
