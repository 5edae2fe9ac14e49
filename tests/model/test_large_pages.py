import threading
from concurrent.futures import ThreadPoolExecutor

from rubberneck.model import Response, parsing


def page(megabytes):
    return Response("http://a.example/", body=b"<p>" + b" " * int(megabytes * 2**20))


def parse(response, entered):
    with parsing(response):
        entered.set()


def test_a_large_page_waits_for_room_and_a_small_one_does_not():
    large, small = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool, parsing(page(40)):
        pool.submit(parse, page(2), large)
        pool.submit(parse, page(0.5), small)
        assert small.wait(30) and not large.wait(0.1)
    assert large.is_set()


def test_a_large_page_lets_go_of_its_tree():
    for response, is_kept in ((page(0.5), True), (page(2), False)):
        with parsing(response):
            first = response.page
        assert (response.page is first) == is_kept
