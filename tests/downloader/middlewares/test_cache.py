import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from rubberneck.downloader.http import errors
from rubberneck.downloader.middlewares.cache import CacheDownloaderMiddleware, Fresh
from rubberneck.errors import StoreError, UsageError
from rubberneck.model import Failure, Note, Render, Request, Response
from tests.downloader.peers import crawl, through
from tests.support.server import Reply, in_turn, redirect

FILE = Path(".rubberneck/cache.db")


@pytest.fixture
def name():
    return "session_pool"


@pytest.fixture
def ask(downloader, web):
    """Fetch one path through a newly opened cache."""

    def fetch(path="/", cache=None, **options):
        (value,) = through(
            CacheDownloaderMiddleware(**cache or {}), downloader.fetch, Request(web.url + path, **options)
        )
        return value

    return fetch


def test_a_young_response_is_reused_whole(ask, web):
    web["/"] = Reply("thé", headers={"X-Two": ["1", "\xe8"]})
    first, second = ask(), ask("/#part")
    for field in ("url", "status", "body", "fetched_at", "private"):
        assert getattr(second, field) == getattr(first, field)
    assert second.headers.pairs == first.headers.pairs and len(web.hits) == 1


@pytest.mark.parametrize(
    ("status", "hits"),
    [*((status, 1) for status in (301, 302, 404, 410)), *((status, 2) for status in (401, 403, 408, 429, 500, 503))],
)
def test_which_statuses_are_kept(ask, web, status, hits):
    web["/"] = Reply(status=status)
    assert (ask().status, ask().status, len(web.hits)) == (status, status, hits)


def test_what_makes_a_request_another_one(ask, web):
    web["*"] = lambda hit: str(len(web.hits))
    kinds = [{}, {"path": "/?key=hunter2"}, {"method": "POST"}, {"method": "POST", "body": "hunter2"}]
    kinds += [{"render": Render()}, {"render": Render(scroll=1)}, {"render": Render(), "path": "/#route"}]
    for _ in range(2):
        assert [ask(**kind, headers={"X-Key": "hunter2"}).text for kind in kinds] == list("1234567")
    assert b"hunter2" not in FILE.read_bytes()
    assert stat.S_IMODE(FILE.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_an_old_response_is_revalidated(ask, web, validator, condition):
    same = Reply(status=304, headers={"Set-Cookie": "a=new"})
    web["/"] = in_turn(Reply("one", headers={validator: "v1"}), same, Reply(status=503), same, Reply("two"))
    first, second = ask(), ask(cache={"max_age": 0})
    assert (second.status, second.text, second.fetched_at) == (200, "one", first.fetched_at)
    assert second.headers["Set-Cookie"] == "a=new"
    assert [ask(cache={"max_age": 0}).text for _ in range(4)] == ["", "one", "two", "two"]
    assert [hit.headers[condition] for hit in web.hits] == [None, "v1", "v1", "v1", "v1", None]


def test_revalidation_makes_a_response_young_again(ask, web):
    web["/"] = in_turn(Reply("one", headers={"ETag": "v1"}), Reply(status=304))
    ask()
    with closing(sqlite3.connect(FILE)) as connection, connection:
        connection.execute("UPDATE responses SET head = json_set(head, '$.checked_at', 0)")
    assert (ask().text, ask().text, len(web.hits)) == ("one", "one", 2)


def test_a_spiders_own_condition_gets_its_304(ask, web):
    web["/"] = in_turn(Reply("one", headers={"ETag": "v1"}), Reply(status=304))
    ask()
    assert ask(cache={"max_age": 0}, headers={"If-None-Match": "v2"}).status == 304
    assert ask().text == "one"


def test_offline(ask, web):
    web["/"] = "one"
    ask()
    offline = {"offline": True, "max_age": 0}
    assert ask(cache=offline, trail=(Fresh(),)).text == "one"
    assert ask("/other", offline).exception.id == errors.NOT_CACHED and len(web.hits) == 1


def test_a_repeat_overwrites_and_a_login_is_left_out(ask, web):
    web["/"] = in_turn("challenge", "page", "login")
    assert [ask().text, ask(trail=(Fresh(),)).text, ask().text] == ["challenge", "page", "page"]
    assert [ask(trail=(Fresh(secret=True),)).text, ask().text] == ["login", "page"]


def test_an_old_cookie_does_not_replace_a_held_one(ask, web):
    web["/"] = Reply(headers={"Set-Cookie": ["session=old; Path=/", "theme=dark"]})
    ask()
    assert ask(headers={"Cookie": "a=1; session=new"}).headers.get_all("Set-Cookie") == ["theme=dark"]


def test_a_cookie_gate_ends_at_each_page(web):
    web["/gate"] = lambda hit: redirect([seen for seen in web.targets() if seen != "/gate"][-1], cookie="seen=1")
    web["*"] = lambda hit: hit.path if hit.headers["Cookie"] else redirect("/gate")
    for path in ("/a", "/b"):
        assert crawl(web.url + path, downloader_middlewares=["cache"]) == [path]
        hits = len(web.hits)
        for offline in (False, True):
            cache = CacheDownloaderMiddleware(offline=offline)
            assert crawl(web.url + path, downloader_middlewares=[cache]) == [path] and len(web.hits) == hits


def test_a_file_is_reused_while_it_is_there(ask, web):
    web["/"] = Reply(b"picture", type="image/png", headers={"ETag": "v1"})
    assert ask(save_to="a").saved == ask(save_to="a").saved == "a.png" and len(web.hits) == 1
    Path("a.png").unlink()
    assert ask(cache={"offline": True}, save_to="a").exception.id == errors.NOT_CACHED
    ask(cache={"max_age": 0}, save_to="a")
    assert Path("a.png").read_bytes() == ask().body == b"picture" and "If-None-Match" not in web.hits[1].headers


def test_an_unread_body_is_not_taken_for_an_empty_one(ask, web):
    web["/"] = Reply(b"picture", type="image/png")
    assert [ask(text_only=True).body, ask(text_only=True).body, ask().body] == [b"", b"", b"picture"]
    assert len(web.hits) == 2


def test_the_cache_is_no_way_round_the_guard(ask, web):
    ask()
    assert ask(public_only=True).exception.id == errors.PRIVATE


def test_a_new_encoding_applies_to_cached_pages(ask, web):
    web["/"] = "Чай".encode("cp1251")
    ask()
    assert ask(cache={"encoding": "windows-1251"}).text == "Чай" and len(web.hits) == 1


def test_other_values_pass():
    request = Request("custom:page")
    values = [Note(kind="notice", reason="hello"), Failure(request, ValueError()), Response("custom:other", body="é")]
    assert through(CacheDownloaderMiddleware(), lambda _: values, request) == values
    (again,) = through(CacheDownloaderMiddleware(), None, request)
    assert (again.url, again.text, again.forced_encoding) == ("custom:other", "é", "utf-8")


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("PRAGMA user_version = 3", "newer"),
        ("PRAGMA application_id = 0", "not a Rubberneck cache"),
        (None, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left(ask, sql, message):
    ask()
    if sql:
        with closing(sqlite3.connect(FILE)) as connection:
            connection.execute(sql)
    else:
        FILE.write_bytes(b"junk" * 1000)
    before = FILE.read_bytes()
    with pytest.raises(StoreError, match=f"cache.db.*{message}"):
        ask()
    assert FILE.read_bytes() == before


@pytest.mark.parametrize("change", ["body = x'00'", "head = '[]'"])
def test_a_damaged_entry_is_not_replayed(ask, change):
    ask()
    with closing(sqlite3.connect(FILE)) as connection, connection:
        connection.execute(f"UPDATE responses SET {change}")
    assert "cache.db is damaged" in str(ask().exception)


def test_a_bad_age():
    with pytest.raises(UsageError, match="max_age"):
        CacheDownloaderMiddleware(max_age="1h")


WRITER = """
import sys
from concurrent.futures import ThreadPoolExecutor
from rubberneck.downloader.middlewares.cache import Fresh, CacheDownloaderMiddleware
from rubberneck.model import Request, Response

def store(number):
    url = f"http://shop.test/{sys.argv[1]}/{number}"
    list(cache.process_output(cache.process_input(Request(url)), [Response(url, body=url)]))

cache = CacheDownloaderMiddleware()
cache.open()
list(ThreadPoolExecutor(4).map(store, range(50)))
"""


def test_several_processes_and_threads_share_one_file():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: subprocess.run([sys.executable, "-c", WRITER, name], check=True), "abcd"))
    for url in (f"http://shop.test/{name}/{number}" for name in "abcd" for number in range(50)):
        assert through(CacheDownloaderMiddleware(offline=True), None, Request(url))[0].text == url


def test_an_entry_serves_only_the_identity_that_fetched_it(ask, web):
    web["/"] = in_turn("ada's", "bob's", "anyone's")
    texts = [ask(cache={"identity": lambda _, who=who: who}).text for who in ("ada", "bob", "", "ada", "bob", "")]
    assert texts == ["ada's", "bob's", "anyone's"] * 2
    assert isinstance(ask(cache={"identity": lambda _: "eve", "offline": True}), Failure)


def test_two_files_share_no_key(ask, web):
    web["/"] = "tea"
    first, second = (ask(cache={"path": path, "identity": lambda _: "ada"}) for path in ("a.db", "b.db"))
    assert first.facts["cache_keys"] != second.facts["cache_keys"]
