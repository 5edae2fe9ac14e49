"""The examples in docs/downloaders.md."""

import re
from pathlib import Path

from rubberneck.web.http.filenames import mirror_path
from tests.downloader.peers import crawl
from tests.support.command import PROJECT

MANUAL = (PROJECT / "docs/downloaders.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_the_first_example_is_valid(cli):
    cli.write("start_urls: [SITE/]\npages: {main: {fields: {title: h1}}}\n" + examples("yaml")[0])
    assert cli("validate", "site.yaml") == 0


def test_the_session_example(web):
    web["/"], names = "page", {}
    exec("".join(examples("python")), names)
    assert crawl(web.url, **names["components"]) == ["page"]
    assert web.hits[-1].headers["Authorization"] == "Basic cmVhZGVyOnNlY3JldA=="


def test_the_python_example(web):
    web["/a.html"], names = "page", {}
    exec(examples("python")[0], names)
    for _ in range(2):
        assert crawl(f"{web.url}/a.html", **names["components"]) == ["page"]
    assert web.targets() == ["/a.html"] and next(Path("pages").glob("*/a.html")).read_text() == "page"


def test_the_archives_paths():
    rows = re.findall(r"^\| `(http\S+)` \| `pages/(\S+)` \|$", MANUAL, re.MULTILINE)
    assert len(rows) == 5
    for url, path in rows:
        assert re.sub(r"~\w+", "~HASH", str(mirror_path(url, "text/html"))) == path
