import gzip

import pytest

from rubberneck.web.http import media


@pytest.mark.parametrize(
    ("content_type", "body", "kind"),
    [
        ("text/html", b"<p>", "html"),
        ("application/xhtml+xml", b"<?xml version='1.0'?><html/>", "html"),
        ("application/octet-stream", b"<p>", "html"),
        ("application/vnd.ms-excel", b"a,b\n", "html"),
        ("", "a,b\n1,2".encode("utf-16"), "html"),
        ("text/html", b"<p>" + b"\0" * 99, "html"),
        ("", b"", "html"),
        ("Application/RSS+XML; charset=utf-8", b"<rss/>", "xml"),
        ("text/xml", b"<a/>", "xml"),
        ("image/svg+xml", b"<svg/>", "binary"),
        ("text/html", b"%PDF-1.7", "binary"),
        ("text/plain", gzip.compress(b"a", mtime=0), "binary"),
        ("", bytes(range(256)), "binary"),
    ],
)
def test_kind(content_type, body, kind):
    assert media.kind(content_type, body) == kind
