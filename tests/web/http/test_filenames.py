import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubberneck.web import urls
from rubberneck.web.http.filenames import file_name, mirror_path, with_extension

PIECES = "/ / a A docs .html .php index . %2F %5C %2e%2e%2f %00 %20 ? : * con NUL é e%CC%81 ~ _ - %FF"
TARGETS = st.lists(st.sampled_from([*PIECES.split(), "x" * 300, "茶" * 100]), max_size=8).map("".join)
TRICKY = "docs docs/ docs/a Docs Docs/a docs.html docs.html/a docs_html/a docs/index.html docs//a docs? docs?a docs?A"


def masked(name):
    return re.sub("[0-9a-f]{16}", "#", str(name))


def folded(path):
    return unicodedata.normalize("NFD", str(path)).casefold()


def is_safe(name):
    return (
        re.fullmatch(r'[^\x00-\x20<>:"/\\|?*]{1,100}', name)
        and not name.startswith((".", "-"))
        and not name.endswith(".")
        and not re.match(r"(?i)(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)", name)
        and len(name.encode()) < 255
    )


@pytest.mark.parametrize(
    ("target", "content_type", "name"),
    [
        ("img/Blue%20Mug.JPG?w=9", "image/jpeg", "Blue-Mug-#.jpg"),
        ("茶碗.png", "", "茶碗-#.png"),
        ("photo/7/", "image/webp; q=1", "7-#.webp"),
        ("get.php?id=1", "application/pdf", "get-#.pdf"),
        ("paper/2401.12345", "application/pdf", "2401.12345-#.pdf"),
        ("people/jane.doe", "image/png", "jane.doe-#.png"),
        ("walk.gpx", "application/xml", "walk-#.gpx"),
        ("all.tar.gz", "application/gzip", "all-#.tar.gz"),
        ("..%2F..%2Fsecret", "application/octet-stream", "secret-#"),
        ("con.a.txt", "", "_con.a-#.txt"),
        ("", "text/../x", "file-#.txt"),
    ],
)
def test_file_names(target, content_type, name):
    assert masked(file_name(f"https://h/{target}", content_type)) == name


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("https://shop.test/docs/v1.2/a.html#top", "shop.test/docs/v1.2/a.html"),
        ("https://shop.test/", "shop.test/index~#.html"),
        ("https://shop.test/Docs/a?x=1", "shop.test/Docs/a~#.html"),
        ("https://shop.test/a.html/b.php", "shop.test/a_html/b~#.html"),
        ("http://127.0.0.1:8000/a.html", "127.0.0.1+http+8000/a.html"),
        ("http://[::1]/a.html", "1+http/a~#.html"),
    ],
)
def test_mirror_paths(url, path):
    assert masked(mirror_path(url, "text/html")) == path


@settings(max_examples=200)
@given(st.lists(TARGETS, max_size=10), st.sampled_from(["", "text/html", "application/octet-stream"]))
def test_names_are_safe_and_never_collide(targets, content_type):
    origins = ("https://h.test", "http://h.test", "https://h.test:80", "https://h.test.", "https://con")
    pages = {urls.canonical(f"{origin}/{target}"): f"{origin}/{target}" for origin in origins for target in targets}
    pages |= {f"https://h.test/{target}": f"https://h.test/{target}" for target in TRICKY.split()}
    names = [file_name(url, content_type) for url in pages.values()]
    paths = [mirror_path(url, content_type) for url in pages.values()]
    assert all(map(is_safe, names)) and all(is_safe(part) for path in paths for part in path.parts)
    assert len(set(map(folded, names))) == len(set(map(folded, paths))) == len(pages)
    assert not set(map(folded, paths)) & {folded(parent) for path in paths for parent in path.parents}
    assert max(len(str(path)) for path in paths) <= 210


@pytest.mark.parametrize(
    ("url", "disposition", "ending"),
    [
        ("/get.php?id=7", 'attachment; filename="minutes.PDF"', ".pdf"),
        ("/get.html", "inline; filename=all.tar.gz", ".tar.gz"),
        ("/v1.2", "attachment; filename*=UTF-8''th%C3%A9.xlsx", ".xlsx"),
        ("/get", "filename=a.csv", ".csv"),
        ("/get", 'attachment; filename="../a.b/../c"', ".txt"),
        ("/a.csv", "attachment", ".csv"),
    ],
)
def test_the_server_names_the_extension(url, disposition, ending):
    name = with_extension(file_name(f"http://shop.test{url}"), "text/plain", disposition)
    assert name.endswith(ending) and name.removesuffix(ending)[-17] == "-"
    assert with_extension("mine.bin", "text/plain", disposition) == "mine.bin"
