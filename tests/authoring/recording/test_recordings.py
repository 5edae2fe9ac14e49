import html
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from declarative.authoring.recording.folder import read_recordings
from declarative.cli import main
from declarative.definition import load
from tests.support.command import PROJECT
from tests.support.server import Reply, Web, links, redirect

FOLDER = Path("site.recordings")
SHOP = """
    vars: {site: 'https://shop.invalid'}
    start_urls: ['${site}/']
    pages:
      home:
        follow: [{css: a, to: shelf, carry: {shop: h1}}]
      shelf:
        each: li
        fields: {name: b, price: {css: i, type: price}}
        detail: {css: a, to: item}
        next: {css: a.more, attr: data-n, url: '${site}/shelf/${value}'}
      item:
        fields:
          added: {css: p, type: date}
          seen: {value: '${page.fetched_at} ${run.started_at}'}
"""


def command(*args, code=0):
    result = CliRunner().invoke(main, list(map(str, args)))
    assert result.exit_code == code, result.output
    return result.output


def record(*args, code=0):
    return command("record", "site.yaml", "--set", "retries=0", *args, code=code)


def check(code=0):
    return command("test", "site.yaml", code=code)


def contents():
    return {path.name: path.read_bytes() for path in FOLDER.iterdir()}


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def recordings():
    return read_recordings(load("site.yaml"))


@pytest.fixture
def shop(cli, web):
    web["/"] = "<h1>Mugs</h1>\n" + links("/shelf/1")
    for n in range(1, 6):
        rows = (f"<li><b>Mug {n}{m}</b> <i>£{m}</i><a href=/item/{n}{m}></a>\n" for m in range(1, 6))
        web[f"/shelf/{n}"] = f"<ul>{''.join(rows)}</ul><a class=more data-n={n + 1}></a>"
    web["*"] = "<p>2 days ago</p>"
    cli.write(SHOP)
    record("--var", f"site={web.url}", "--pages", "2")
    return ["--var", f"site={web.url}"]


def test_a_few_pages_of_each_type_are_replayed_offline(shop, web, tmp_path):
    found = recordings()
    assert [one.page_type for one in found] == ["home", "shelf", "shelf", "item", "item"] and len(web.targets()) == 5
    assert found[2].items[0] == {"shop": "Mugs", "name": "Mug 21", "price": 1, "added": None, "seen": None}
    assert found[1].links[-1] == {"rule": "next", "to": "shelf", "url": f"{web.url}/shelf/2", "carry": {"shop": "Mugs"}}
    web.hits.clear()
    assert "5 pages as recorded" in check() and web.hits == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["site.recordings", "site.yaml"]


def test_the_clock_is_the_recorded_one(shop):
    item = recordings()[3].items[0]
    for path in FOLDER.glob("*.json"):
        path.write_text(path.read_text().replace(item["added"], "2020-03-08").replace(item["seen"][:10], "2020-03-10"))
    assert recordings()[3].items[0]["added"] == "2020-03-08" and "as recorded" in check()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("name: b", "name: i", 'item 1, name\n    recorded: "Mug 11"\n    now:      "£1"'),
        ("name: b", "name: i", "name: 2 more"),
        ("name: b", "title: b", "item 1, name is gone"),
        ("type: price", "type: text", "item 1, price"),
        (
            "each: li",
            "each: li:not(:nth-child(2))",
            'item 2 is missing\n    recorded: {"shop": "Mugs", "name": "Mug 12"',
        ),
        ("/shelf/${", "/rack/${", "link 6 (next), url"),
        ("shop: h1", "shop: a", "link 1 (follow), carry"),
        ("item", "thing", "there is no page type 'item'"),
    ],
)
def test_a_difference_is_shown_by_field_and_link(shop, old, new, said):
    edit("site.yaml", old, new)
    assert said in check(code=1)


def test_one_missing_item_is_one_difference(shop):
    edit("site.yaml", "each: li", "each: li:not(:first-child)")
    assert check(code=1).count("  item ") == 2


def test_hooks_run(cli, web):
    web["/"], web["/x"] = "<h1>a</h1>", "<h1>b</h1>"
    hook = """
        def read(response):
            yield {"t": response.css("h1::text").get().upper()}
            yield response.follow("/x")
    """
    cli.write(hook, "hooks.py")
    cli.write("start_urls: [SITE/]\npython: hooks.py\npages: {main: {parse: read}}")
    record()
    assert [one.items for one in recordings()] == [[{"t": "A"}], [{"t": "B"}]] and "as recorded" in check()
    edit("hooks.py", "upper", "uper")
    assert "hooks.py:2" in check(code=1)


def test_paging_by_a_posted_parameter_after_a_redirect(cli, web):
    web["/old"] = redirect("/api", 307)
    web["/api"] = lambda hit: {"rows": [{"n": min(json.loads(hit.body)["page"], 2)}]}
    cli.write(
        "start_urls: [{url: SITE/old, body: {page: 1}}]\n"
        "pages: {main: {format: json, each: rows, fields: {n: n}, next: {param: page, in: body}}}"
    )
    assert "differ" not in record()
    assert [one.links[0]["body"] for one in recordings()] == ['{"page":2}', '{"page":3}'] and "as recorded" in check()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_rendered_page_is_replayed_without_the_browser(cli, web):
    web["/"] = "<h1></h1><script>document.querySelector('h1').append('Caf\\u00e9')</script>"
    cli.write("start_urls: [SITE/]\npages: {main: {render: true, fields: {title: h1}}}")
    record()
    edit("site.yaml", "pages:", "settings: {chromium: none}\npages:")
    assert recordings()[0].items == [{"title": "Café"}] and "as recorded" in check()


def test_the_scope_of_a_list_of_urls_lasts_without_the_list(cli, web):
    with Web("127.0.0.2") as other:
        web["/"], other["/"] = links(other.url), "<h1>B</h1>"
        cli.write(f"SITE/\n{other.url}/", "urls.txt")
        cli.write("start_urls: [{from_file: urls.txt}]\npages: {main: {fields: {t: h1}, follow: [a]}}")
        record()
    Path("urls.txt").unlink()
    assert recordings()[0].links[0]["url"] == f"{other.url}/" and "as recorded" in check()


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "shift_jis"])
def test_line_end_conversion_changes_nothing(cli, web, ends, encoding):
    text = f'name,note{ends}本,"a{ends}b"{ends}'
    web["/"] = Reply(text.encode(encoding), type=f"text/csv; charset={encoding}")
    cli.write("start_urls: [SITE/]\npages: {main: {format: csv}}")
    assert "differ" not in record()
    for new in (b"\r\n", b"\n"):
        for name, content in contents().items():
            (FOLDER / name).write_bytes(content.replace(b"\r\n", b"\n").replace(b"\n", new))
        (found,) = recordings()
        assert found.response.text == text and not found.is_edited and "as recorded" in check()


def test_no_secret_is_recorded_and_none_is_needed(cli, web, monkeypatch):
    variables = {"PASSWORD": "hunter2 & co", "KEY": "k3y/with+signs", "ACCOUNT": "4815162342", "BASE": web.url}
    for name, value in (variables | {"ZONE": "Europe/Oslo"}).items():
        monkeypatch.setenv(name, value)
    token, cookie, csrf = "t0ken-abcdef", "c00kie-abcdef", "csrf-0123456789"
    web["/login"] = Reply({"token": token}, headers={"Set-Cookie": f"sid={cookie}"})
    web["/list"] = lambda hit: Reply(
        f"<h1>Mug</h1><p>{html.escape(str(hit.headers))} {html.escape(variables['PASSWORD'])}</p>"
        f"<script id=me>{json.dumps({'account': 4815162342, 'key': hit.query['key']})}</script>"
        f"<form><input type=hidden name=csrf value={csrf}></form>" + ("" if "n" in hit.query else "<a data-n=2></a>"),
        headers={"X-Echo": hit.query["key"], "Set-Cookie": "theme=Mug"},
    )
    cli.write(
        """
        start_urls: ['${env.BASE}/list?key=${env.KEY}&account=${env.ACCOUNT}']
        login:
          url: ${env.BASE}/login
          form: {user: ada, password: '${env.PASSWORD}'}
          fields: {token: {json: token}}
        settings:
          timezone: ${env.ZONE}
          auth: {user: ada, password: written-pass}
          headers: {X-Token: '${login.token}'}
          cookies: {session: given-cookie}
        pages:
          main:
            fields:
              title: h1
              echo: p
              url: {value: '${page.url}'}
              key: {value: '${env.KEY} ${login.token}'}
              account: {css: '#me', json: account}
            next:
              css: a
              attr: data-n
              url: /list?n=${value}
              query: {key: '${env.KEY}', t: '${login.token}', api_key: written-key}
        """
    )
    said = record()
    kept = said + b"".join(contents().values()).decode()
    hidden = ["hunter2", "k3y", "4815162342", web.url, token, cookie, csrf, "written-", "given-cookie", "YWRhOndyaXR0"]
    assert [secret for secret in hidden if secret in kept] == [] and "differ" not in said
    assert [one.items[0]["title"] for one in recordings()] == ["Mug", "Mug"] and "as recorded" in check()
    for name in [*variables, "ZONE"]:
        monkeypatch.delenv(name)
    edit("site.yaml", "title: h1", "title: body h1")
    assert "as recorded" in check()


def test_it_says_when_masking_changed_a_value(cli, web, monkeypatch):
    monkeypatch.setenv("USER_NAME", "author")
    web["/"] = "<h1>Mug</h1><p class=author>Ada</p>"
    cli.write("start_urls: ['SITE/?u=${env.USER_NAME}']\npages: {main: {fields: {title: h1, by: .author}}}")
    assert "differ from the site in: by" in record() and "as recorded" in check()


@pytest.mark.parametrize(
    ("path", "answer", "said"),
    [("/", Reply(status=503), "HTTP 503"), ("*", Reply(status=500), "HTTP 500"), ("*", "<h1>New</h1>", "repair")],
)
def test_a_failed_recording_leaves_the_earlier_one(shop, web, path, answer, said):
    before, web[path] = contents(), answer
    assert said in record(*shop, code=1) and contents() == before


def test_recording_again_replaces_only_its_own_files(shop, tmp_path):
    (FOLDER / "README").write_text("mine")
    record(*shop, "--pages", "1")
    assert len(contents()) == 8 and contents()["README"] == b"mine" and len(list(tmp_path.iterdir())) == 2


def test_recordings_outlive_a_crash_between_the_renames(shop):
    FOLDER.rename(".site.recordings.old")
    assert "as recorded" in check()
    record(*shop)
    assert FOLDER.is_dir() and not Path(".site.recordings.old").exists()


def test_every_site_is_tested_even_after_one_without_recordings(shop):
    shutil.copy("site.yaml", "other.yaml")
    said = command("test", "other.yaml", "site.yaml", code=1)
    assert "other.yaml has no recordings" in said and "site.yaml: 5 pages as recorded" in said


def test_newer_recordings_are_named_and_kept(shop):
    edit(FOLDER / "index.json", '"version": 1', '"version": 2')
    assert "newer" in check(code=1) and "newer" in record(*shop, code=1)


@pytest.mark.parametrize("name", ["index.json", "02-shelf.expected.json", "02-shelf.html"])
@pytest.mark.parametrize("content", [None, b"", b"[]", b'{"version": 1}', b"\xff\x00", b"[" * 100_000], ids=range(6))
def test_a_damaged_file_is_named(shop, name, content):
    (FOLDER / name).unlink()
    if content is not None:
        (FOLDER / name).write_bytes(content)
    assert name in check(code=1)


def test_a_recording_leads_nowhere_outside_its_folder(shop):
    (FOLDER / "01-home.html").rename("01-home.html")
    (FOLDER / "01-home.html").symlink_to("../01-home.html")
    assert "not a plain file" in check(code=1)
    edit(FOLDER / "index.json", "01-home", "../01-home")
    assert "not the name of a recorded page" in check(code=1)


def test_the_books_definition_passes_its_recordings():
    assert "6 pages as recorded, with 3 items" in command("test", PROJECT / "sites/books.yaml")
