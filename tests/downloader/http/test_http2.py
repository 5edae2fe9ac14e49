"""The `curl` downloader against nghttpd, which speaks nothing but HTTP/2."""

import gzip
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rubberneck.downloader.http import errors
from tests.downloader.peers import closed_port, fault, get
from tests.support.server import wait_until

NGHTTPD = shutil.which("nghttpd", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))
PAGE = b"<h1>two</h1>" * 20_000

pytestmark = pytest.mark.skipif(not NGHTTPD, reason="needs nghttpd (Debian: nghttp2-server)")


@pytest.fixture
def name():
    return "curl"


@pytest.fixture
def site(authority):
    Path("www").mkdir()
    Path("www/a.html").write_bytes(PAGE)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path("server.pem")
    with closed_port() as port:
        options = ["--address=127.0.0.1", "--htdocs=www", "--echo-upload", "--trailer=x-late: 1"]

    def listens():
        with socket.socket() as sock:
            return sock.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([NGHTTPD, *options, str(port), "server.pem", "server.pem"]) as server:
        try:
            wait_until(listens, 20)
            yield f"https://127.0.0.1:{port}"
        finally:
            server.kill()


def test_pages_uploads_and_files(make, site, ca_file):
    downloader = make(verify_tls=ca_file)
    response = get(downloader, f"{site}/a.html?x=%")
    assert (response.status, response.body) == (200, PAGE) and "nghttp2" in response.headers["Server"]
    assert "x-late" not in response.headers
    assert get(downloader, f"{site}/missing").status == 404
    assert get(downloader, f"{site}/a.html", "HEAD").body == b""
    assert get(downloader, site, "POST", {"Connection": "keep-alive"}, gzip.compress(PAGE)).body[:2] == b"\x1f\x8b"
    assert Path(get(downloader, f"{site}/a.html", save_to="a.html").saved).read_bytes() == PAGE
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: get(downloader, f"{site}/a.html").body, range(40))) == {PAGE}


def test_max_bytes(make, site, ca_file):
    downloader = make(verify_tls=ca_file, max_bytes=1000)
    assert fault(downloader, f"{site}/a.html").id == errors.TOO_LARGE
    assert get(downloader, f"{site}/missing").status == 404
