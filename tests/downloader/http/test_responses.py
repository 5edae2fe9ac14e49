"""How every downloader reads what comes back."""

import gzip
import itertools
import sys
import time
import tracemalloc
import zlib

import brotlicffi
import pytest

from rubberneck.downloader.http import errors
from tests.downloader.peers import Raw, drip, fault, get
from tests.support.server import Reply

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PAGE = str(list(range(90_000))).encode()
OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
CODINGS = {
    "gzip": ("gzip", gzip.compress),
    "deflate": ("deflate", zlib.compress),
    "raw deflate": ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    "brotli": ("br", lambda data: brotlicffi.compress(data, quality=1)),
    "zstd": ("zstd", zstd.compress),
    "stacked": ("gzip, BR", lambda data: brotlicffi.compress(gzip.compress(data, 1), quality=1)),
    "two gzip members": ("gzip", lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:], 1)),
    "two zstd frames": ("zstd", lambda data: zstd.compress(data[:9]) + zstd.compress(data[9:])),
}


@pytest.mark.parametrize("case", CODINGS)
def test_codings(make, web, case):
    label, compress = CODINGS[case]
    downloader, headers, packed = make(max_bytes=len(PAGE)), {"Content-Encoding": label}, compress(PAGE)
    for content in (PAGE, b"<p>tiny</p>", b""):
        web["/"] = Reply(compress(content), headers=headers)
        assert get(downloader, web.url).body == content

    web["/"] = Reply(packed[: len(packed) // 2], headers=headers)
    error = fault(downloader, web.url)
    assert (error.id, error.transient) == (errors.CUT_OFF, True)

    web["/"] = Reply(compress(PAGE + b"!"), headers=headers)
    error = fault(downloader, web.url)
    assert (error.id, error.hint, error.transient) == (errors.TOO_LARGE, "max_bytes", False)


@pytest.mark.parametrize("case", ["gzip", "brotli", "zstd"])
def test_a_bomb_is_not_inflated(make, web, case):
    label, compress = CODINGS[case]
    web["/"] = Reply(compress(bytes(30_000_000)), headers={"Content-Encoding": label})
    downloader = make(max_bytes=100_000)
    tracemalloc.start()
    try:
        assert fault(downloader, web.url).id == errors.TOO_LARGE
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("label", ["gzip", "br", "deflate", "zstd", "utf-8", "identity"])
def test_a_coding_that_was_not_applied(downloader, web, label):
    web["/"] = Reply("<h1>plain</h1>", headers={"Content-Encoding": label})
    assert get(downloader, web.url).text == "<h1>plain</h1>"


def test_damaged_compression(downloader, web):
    web["/"] = Reply(gzip.compress(PAGE, 1)[:-8] + bytes(8), headers={"Content-Encoding": "gzip"})
    assert fault(downloader, web.url).id == errors.BAD_COMPRESSION


READABLE = {
    "until the close": b"HTTP/1.0 200 OK\r\nX-A: b c\r\n\r\nhello",
    "chunks": OK + b"X-A: b c\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\nX-A: late\r\n\r\n",
    "early hints": b"HTTP/1.1 103 Hints\r\nX-A: no\r\n\r\n" + OK + b"X-A: b c\r\nContent-Length: 5\r\n\r\nhello",
    "bare line feeds": b"HTTP/1.1 200\nX-A: b c\nContent-Length: 5\n\nhello",
    "a folded header": OK + b"X-A: b\r\n c\r\nContent-Length: 5\r\n\r\nhello",
    "the length twice": OK + b"X-A: b c\r\nContent-Length: 5\r\nContent-Length: 5\r\n\r\nhello",
    "more than promised": OK + b"X-A: b c\r\nContent-Length: 5\r\n\r\nhello there",
    "many headers": OK + b"X-B: 1\r\n" * 300 + b"X-A: b c\r\nContent-Length: 5\r\n\r\nhello",
}


@pytest.mark.parametrize("case", READABLE)
def test_framing(downloader, case):
    with Raw(READABLE[case]) as server:
        for _ in range(2):
            response = get(downloader, server.url)
            assert (response.status, response.body, response.headers["X-A"]) == (200, b"hello", "b c")


@pytest.mark.parametrize("status", [204, 304])
def test_statuses_with_no_body(downloader, status):
    with Raw(b"HTTP/1.1 %d X\r\nContent-Encoding: gzip\r\n\r\n" % status, keep=True) as server:
        assert [get(downloader, server.url).status for _ in range(2)] == [status, status]


BROKEN = {
    "short body": (OK + b"Content-Length: 500\r\n\r\n<h1>half", errors.CUT_OFF),
    "no body": (OK + b"Content-Length: 500\r\n\r\n", errors.CUT_OFF),
    "no last chunk": (CHUNKED + b"2\r\nhe\r\n", errors.CUT_OFF),
    "half a chunk": (CHUNKED + b"20\r\nhe", errors.CUT_OFF),
    "bad chunk size": (CHUNKED + b"2\r\nhe\r\nzz\r\n", errors.CUT_OFF),
    "silence": (b"", errors.DROPPED),
    "half the headers": (OK + b"Content-Type: text/html\r\n", errors.DROPPED),
    "not HTTP": (b"SSH-2.0-Server\r\n", errors.BAD_RESPONSE),
    "two lengths": (OK + b"Content-Length: 2\r\nContent-Length: 5\r\n\r\nhello", errors.BAD_RESPONSE),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_response_is_worth_another_try(downloader, case):
    answer, error_id = BROKEN[case]
    with Raw(answer) as server:
        error = fault(downloader, server.url)
    assert (error.id, error.transient) == (error_id, True)


def test_endless_headers(downloader):
    with Raw(lambda: itertools.chain([OK], itertools.repeat(b"X-A: " + b"b" * 999 + b"\r\n"))) as server:
        assert fault(downloader, server.url).id == errors.BAD_RESPONSE


@pytest.mark.parametrize(
    "start",
    [b"", OK + b"X-Slow: ", OK + b"\r\n", OK + b"Content-Length: 999\r\n\r\n", CHUNKED + b"fff\r\n"],
    ids=["silence", "headers", "open body", "sized body", "chunk"],
)
def test_timeout_is_a_deadline_for_the_whole_response(make, start):
    with Raw(lambda: itertools.chain([start], drip(b"x" if start else b""))) as server:
        began = time.monotonic()
        error = fault(make(timeout=0.3), server.url)
    assert (error.id, error.hint, error.transient) == (errors.TIMEOUT, "timeout", True)
    assert 0.29 < time.monotonic() - began < 5


def test_max_bytes_ends_a_flood_and_believes_a_length(make, web):
    web["/flood"] = lambda hit: Reply(itertools.repeat(b"x" * 50_000))
    web["/declared"] = Reply("x", length=10**9)
    for path in ("/flood", "/declared"):
        assert fault(make(max_bytes=100_000), web.url + path).id == errors.TOO_LARGE
    assert get(make(max_bytes=100_000), f"{web.url}/declared", "HEAD").status == 200


def test_text_only_leaves_a_binary_unread(downloader, web):
    web["/film"] = lambda hit: Reply(itertools.repeat(b"x" * 50_000), type="video/mp4")
    web["/icon"], web["/page"] = Reply(b"icon", type="image/png"), Reply(b"text", type="application/octet-stream")
    for path, body in [("/film", b""), ("/icon", b""), ("/page", b"text")]:
        response = get(downloader, web.url + path, text_only=True)
        assert (response.status, response.body, response.private) == (200, body, True)
    assert get(downloader, f"{web.url}/icon").body == b"icon"


def test_encoding_overrules_the_page(make, web):
    web["/"] = "Чай".encode("cp1251")
    assert get(make(encoding="windows-1251"), web.url).text == "Чай"
