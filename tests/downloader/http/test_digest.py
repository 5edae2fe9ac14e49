"""Digest authentication, on every downloader."""

import pytest

from rubberneck.downloader import AwaitsChallenge
from rubberneck.downloader.http.headers import basic
from tests.downloader.peers import behind_digest, get
from tests.support.server import Reply

LOGIN = {"Authorization": basic("ada", "pä:ss")}


def echo(hit):
    return hit.target + hit.body.decode()


@pytest.mark.parametrize(
    ("algorithm", "qop"),
    [("MD5", ""), ("MD5-sess", "auth"), ("SHA-256", "auth-int, auth"), ("SHA-512-256", "auth-int")],
)
def test_one_challenge_serves_later_requests(downloader, web, algorithm, qop):
    web["*"] = behind_digest(echo, algorithm, qop)
    assert get(downloader, f"{web.url}/a%20b?c=1,2", "POST", LOGIN, "!").text == "/a%20b?c=1,2!"
    assert get(downloader, f"{web.url}/d", headers=LOGIN).text == "/d"
    assert web.hits[2].headers["Authorization"].startswith("Digest") and len(web.hits) == (3 if qop else 4)


def test_a_nonce_that_is_good_only_once(downloader, web):
    web["*"] = behind_digest(echo, user="shop\\ada", once=True)
    url = web.url.replace("//", "//shop%5Cada:p%C3%A4%3Ass@")
    assert [get(downloader, f"{url}/{n}").text for n in range(3)] == ["/0", "/1", "/2"]


def test_a_wrong_password_is_tried_once_and_none_not_at_all(downloader, web):
    web["*"] = behind_digest(echo)
    assert get(downloader, web.url, headers={"Authorization": basic("ada", "no")}).status == 401 and len(web.hits) == 2
    assert get(downloader, web.url, headers=LOGIN).ok
    assert get(downloader, web.url).status == 401 and "Authorization" not in web.hits[-1].headers


def test_the_challenges_cookie_is_sent_and_passed_on(downloader, web):
    web["*"] = behind_digest(lambda hit: hit.headers["Cookie"])
    response = get(downloader, web.url, headers=LOGIN | {"Cookie": "gate=0; own=1"})
    assert (response.text, response.headers["Set-Cookie"]) == ("gate=1; own=1", "gate=1")


def test_one_server_may_want_basic_elsewhere(downloader, web):
    web["/digest"] = behind_digest(echo)
    web["/basic"] = lambda hit: Reply(status=200 if hit.headers["Authorization"] == LOGIN["Authorization"] else 401)
    assert get(downloader, f"{web.url}/digest", headers=LOGIN).ok
    assert get(downloader, f"{web.url}/basic", headers=LOGIN).ok


@pytest.mark.parametrize("in_url", [True, False])
@pytest.mark.parametrize(
    ("challenge", "expected"),
    [
        ("Basic realm=a", [None, "Basic", "Basic"]),
        ("Basic realm=a, Digest realm=a, nonce=n", [None, "Digest", "Digest"]),
        ("Digest realm=a, nonce=n, algorithm=unknown", [None, None]),
        ("Bearer", [None, None]),
    ],
)
def test_over_plain_http_to_another_machine_a_password_waits(downloader, web, dns, in_url, challenge, expected):
    dns["shop.test"] = ["127.0.0.1"]
    web["*"] = lambda hit: (
        "in" if hit.headers["Authorization"] else Reply("", 401, headers={"WWW-Authenticate": challenge})
    )
    for _ in range(2):
        if in_url:
            get(downloader, f"http://ada:pw@shop.test:{web.server_port}/")
        else:
            get(downloader, f"http://shop.test:{web.server_port}/", headers=LOGIN, trail=(AwaitsChallenge(),))
    sent = [hit.headers["Authorization"] for hit in web.hits]
    assert [header and header.split()[0] for header in sent] == expected


def test_a_header_that_was_given_by_hand_does_not_wait(downloader, web, dns):
    dns["shop.test"] = ["127.0.0.1"]
    get(downloader, f"http://shop.test:{web.server_port}/", headers=LOGIN)
    assert [hit.headers["Authorization"] for hit in web.hits] == [LOGIN["Authorization"]]
