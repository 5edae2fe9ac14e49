import gzip
import random

import pytest

from rubberneck.errors import RequestError
from rubberneck.web import sitemaps

URLSET = b"""

<?xml version="1.0"?><urlset xmlns="urn:old" xmlns:image="urn:image">
<url><image:image><image:loc>http://h/a.png</image:loc></image:image><loc>
  http://h/a </loc></url><url><loc/></url><url><loc><!-- new --><![CDATA[/b?x&y]]></loc></url></urlset>"""
PAGES = {
    "urlset": URLSET,
    "gzip": gzip.compress(URLSET),
    "gzip twice": gzip.compress(gzip.compress(URLSET)),
    "gzip in parts, and a comment": gzip.compress(URLSET[:99]) + gzip.compress(URLSET[99:]) + b"<!-- cached -->",
    "UTF-16": URLSET.decode().encode("utf-16"),
    "prefix, bare ampersand": b"<s:urlset><s:url><s:loc>/a</s:loc></s:url><url><loc>/b?x&y</loc></url></s:urlset>",
    "text": b"\xef\xbb\xbf# ours\r\nhttp://h/a \r\n\r\nhttp://h/b?x&y",
    "RSS": b"""<rss><channel><link>/</link><item><atom:link href="/self"/><link>/a</link><guid>/no</guid></item>
        <item><guid>/b?x&amp;y</guid></item><item><guid isPermaLink="false">7</guid></item></channel></rss>""",
    "RSS 1.0": b"<rdf:RDF><item><link>/a</link></item><item><link>/b?x&amp;y</link></item></rdf:RDF>",
    "Atom": b"""<feed xmlns="urn:atom"><link href="/"/><entry><link rel="edit" href="/no"/><link href="/a"/></entry>
        <entry><link rel="alternate" href="/b?x&amp;y"/></entry></feed>""",
}
REFUSED = {
    b"<!DOCTYPE html><p>Not found": "not a sitemap: it is an HTML page",
    b"<error>no</error>": "not a sitemap: its root element is <error>",
    b"User-agent: *\nDisallow: /": "no Sitemap line",
    b'{"urls": []}': "neither XML nor a list",
    b"\n": "it is empty",
    URLSET[:-20]: "broken sitemap: not well-formed XML",
    gzip.compress(URLSET, mtime=0)[:-9]: "cut off",
    b"\x1f\x8b" + b"x" * 30: "damaged",
}


def read(body, max_bytes=1_000_000):
    return sitemaps.read(body, "http://h/maps/sitemap", max_bytes)


@pytest.mark.parametrize("case", PAGES)
def test_pages(case):
    assert read(PAGES[case])[:2] == (["http://h/a", "http://h/b?x&y"], [])


@pytest.mark.parametrize(
    "body",
    [
        b"<sitemapindex><sitemap><loc>1.xml</loc></sitemap><sitemap><loc>http://h/2.gz</loc></sitemap></sitemapindex>",
        b"\xef\xbb\xbfSITEMAP: /maps/1.xml # new\nUser-agent: *\nDisallow:\nSitemap:http://h/2.gz",
    ],
)
def test_further_sitemaps(body):
    assert read(body)[:2] == ([], ["http://h/maps/1.xml", "http://h/2.gz"])


def test_an_empty_urlset_is_a_sitemap():
    assert read(b"<urlset/>") == ([], [], {})


def test_a_malformed_url_is_kept_to_be_counted():
    assert read(b"http://[x\nhttp://h/a\nwords").pages == ["http://[x", "http://h/a", "words"]


def test_a_large_gzip_file_is_read_whole():
    rng = random.Random(1)
    pages = [f"http://h/{rng.getrandbits(200):x}" for _ in range(6000)]
    assert read(gzip.compress("\n".join(pages).encode())).pages == pages


@pytest.mark.parametrize("body", REFUSED, ids=REFUSED.values())
def test_what_is_not_a_sitemap(body):
    with pytest.raises(RequestError, match=REFUSED[body]):
        read(body)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: gzip.compress(gzip.compress(data))])
def test_the_limit_holds_after_decompression(pack):
    body = URLSET + b" " * 100_000
    assert read(pack(body), len(body)).pages
    with pytest.raises(RequestError) as caught:
        read(pack(body), len(body) - 1)
    assert caught.value.hint == "max_bytes"
